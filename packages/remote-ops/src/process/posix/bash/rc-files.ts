import type { Channel } from '@mcp-ssh/ssh-core';
import { lines } from '../../../shell/script.js';
import { newMarker } from '../../preamble.js';
import { within } from '../../within.js';
import type { Login } from '../login.js';
import { encodeScript, RETURN_TO_START } from '../reader.js';
import { pathsInTrace, rcFilesOf } from './rc-paths.js';
import traceRc from './trace-rc.sh.js';
import waitInert from './wait-inert.sh.js';
import waitWatching from './wait-watching.sh.js';
import { waitingCommand } from './waiting-shell.js';

const LONGEST_TRACE_MS = 20_000;
const LONGEST_TRACE_BYTES = 1024 * 1024;
/** A file's time lags the clock by up to a tick, so two edits may share one. */
const TICK_SECONDS = { fine: 0.02, coarse: 2 };

/** `inert` rc files do nothing. `watched` ones have run, and what they depend on is as it was. */
export type RcState = 'inert' | 'watched';

/** How to start the next waiting shell, and the reading of what it then prints. */
export interface RcCheck {
  command: string;
  input?: string;
  stateOf(verdict: string): RcState | undefined;
}

interface Watch {
  paths: string[];
  tracedAt: number;
  stamp?: string;
}

/** What is known of one login's bash and its rc files, which decides whether that shell may wait for a command. */
export class RcFiles {
  readonly #login: Login;
  readonly #marker: string;
  readonly #inert: RcCheck;
  #knowledge: 'presumed-inert' | 'unknown' | 'tracing' | Watch = 'presumed-inert';
  /** Doubles with each trace that is in vain, since a trace runs the rc files too. */
  #patience = 1;
  #commandsWaited = 0;

  constructor(login: Login, marker: string) {
    this.#marker = marker;
    this.#login = login;
    this.#inert = {
      command: waitingCommand(waitInert({ _mcp_home: login.facts.home }), marker),
      stateOf: (verdict) => {
        if (verdict === 'inert') return verdict;
        // A trace would not help an old bash, nor one with such options.
        if (verdict.endsWith('unfit')) this.#patience = Infinity;
        if (verdict !== 'unsettled') this.#forget('presumed-inert');
        return undefined;
      },
    };
  }

  get areWatched(): boolean {
    return typeof this.#knowledge === 'object';
  }

  /** Undefined while a reader must do. */
  get check(): RcCheck | undefined {
    const watch = this.#knowledge;
    if (typeof watch === 'string') return watch === 'presumed-inert' ? this.#inert : undefined;
    return {
      command: waitingCommand(waitWatching({ _mcp_home: this.#login.facts.home }), this.#marker),
      input: `${watch.paths.join('\n')}\0`,
      stateOf: (verdict) => {
        if (watch.stamp === undefined && isSettled(verdict, watch.tracedAt)) watch.stamp = verdict;
        if (verdict !== watch.stamp) {
          this.#forget(watch);
          return undefined;
        }
        this.#patience = 1;
        return 'watched';
      },
    };
  }

  /** Call it when a command has ended. Once it is time, this traces the rc files on a reader from `open`. */
  async learn(open: () => Promise<Channel | undefined>): Promise<boolean> {
    if (this.#knowledge !== 'unknown' || ++this.#commandsWaited < this.#patience) return false;
    this.#knowledge = 'tracing';
    this.#commandsWaited = 0;
    this.#patience *= 2;
    const channel = await open();
    const watch = channel && (await within(LONGEST_TRACE_MS, this.#trace(channel)));
    channel?.close();
    this.#knowledge = watch ?? 'unknown';
    return watch !== undefined;
  }

  #forget(disproved: Watch | 'presumed-inert'): void {
    if (this.#knowledge === disproved) this.#knowledge = 'unknown';
  }

  async #trace(channel: Channel): Promise<Watch | undefined> {
    const { environment, facts } = this.#login;
    const last = newMarker();
    const _mcp_files = rcFilesOf(facts.home).join('\n');
    const script = traceRc({ _mcp_shell: facts.shell, _mcp_last: last, _mcp_files });
    channel.stdin.end(encodeScript(lines(environment, RETURN_TO_START, script), false));
    const chunks: Buffer[] = [];
    let size = 0;
    channel.stderr.resume();
    channel.stdout.resume().on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > LONGEST_TRACE_BYTES) channel.close();
      else chunks.push(chunk);
    });
    await channel.closed;
    const trace = Buffer.concat(chunks).toString();
    const paths = trace.endsWith(`+ : ${last}\n`) && pathsInTrace(trace, facts.home);
    return paths ? { paths, tracedAt: Number.parseFloat(trace) } : undefined;
  }
}

/** Whether every path last changed before the trace, so that it is true of them, and any later edit shows. */
function isSettled(verdict: string, tracedAt: number): boolean {
  const [kind, ...rest] = verdict.split('\n');
  const times = rest.slice(0, -1).map((line) => /^\d+ \d+ (\d+) [\d-]+ [\d:]+(\.\d+)/.exec(line));
  return (
    kind === 'stamp' &&
    times.length > 0 &&
    times.every((time) => {
      const fraction = Number(time?.[2]);
      const tick = fraction > 0 ? TICK_SECONDS.fine : TICK_SECONDS.coarse;
      return Number(time?.[1]) + fraction + tick < tracedAt;
    })
  );
}
