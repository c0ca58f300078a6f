import { hasCode, type Connection } from '@mcp-ssh/ssh-core';
import { RemoteError } from '../../errors.js';
import { lines, sh } from '../../shell/script.js';
import { fromHome, spellCommand } from '../../shell/spell-command.js';
import { awaitStart, ShellGoneError } from '../await-start.js';
import { readKillReport } from '../kill-result.js';
import { excerpt, newMarker } from '../preamble.js';
import { RawDialect } from '../raw-dialect.js';
import { Elevators } from '../sudo/elevators.js';
import type { Dialect, Elevation, KillResult, Launched, LaunchRequest } from '../types.js';
import { encodeCommand, forEval } from './bash/waiting-shell.js';
import { killTree, markProcesses } from './kill-tree.js';
import { scriptEnvironment, type PosixFacts } from './login.js';
import { DUMB_TERMINAL, variablesOf } from './pagers.js';
import { encodeScript, RETURN_TO_START } from './reader.js';
import type { Reader, Readers } from './readers.js';
import { currentUmask } from './umask.js';

/** Runs commands through readers, on any host that has a POSIX `sh`. */
export class PosixDialect implements Dialect {
  readonly facts: PosixFacts;
  readonly #connection: Connection;
  readonly #readers: Readers;
  readonly #elevators: Elevators;
  readonly #marker = newMarker();

  constructor(connection: Connection, readers: Readers, facts: PosixFacts) {
    this.facts = facts;
    this.#connection = connection;
    this.#readers = readers;
    this.#elevators = new Elevators(readers);
  }

  async launch(request: LaunchRequest): Promise<Launched> {
    const { signal, pty, urgent } = request;
    const text = forEval(request);
    const reader = await (text === undefined
      ? this.#readers.take({ signal, pty, urgent })
      : this.#readers.takeForText({ signal, urgent }));
    if ('said' in reader) {
      const reason = `its shell did not start sh${pty ? ' on a terminal' : ''}: ${excerpt(reader.said)}`;
      return new RawDialect(this.#connection, reason).launch(request);
    }
    return this.#send(reader, request, text);
  }

  noteJob(id: string, isRunning: boolean): void {
    this.#readers.noteJob(id, isRunning);
  }

  /** `text` is the command as a waiting shell takes it, if one can. */
  async #send(
    reader: Reader & { waits?: true },
    request: LaunchRequest,
    text?: string,
  ): Promise<Launched> {
    const { pty, urgent, command, cwd, env = {} } = request;
    const elevation = this.#alreadyIs(request.elevation) ? undefined : request.elevation;
    const elevated = elevation && (await this.#elevators.elevate(reader, elevation, request));
    const { channel, pid } = elevated ?? reader;

    const marker = this.#marker;
    const { login } = reader;
    const environment = typeof command === 'string' ? login.environment : scriptEnvironment(login);
    const direct = elevated?.direct;
    const { enter, run } = direct
      ? spellCommand(
          direct,
          { cwd: request.cwd, env: request.unattended && pty ? DUMB_TERMINAL : {} },
          this.facts,
        )
      : spellCommand(command, { ...request, env: variablesOf(request) }, this.facts);
    const mark = newMarker();
    const script = lines(
      elevated ? login.restoreLocale : environment,
      !elevated && currentUmask(login, request, false),
      !elevated && !leavesStart(request) && RETURN_TO_START,
      sh`kill -0 -${pid} 2>/dev/null || ${markProcesses(mark)}`,
      enter,
      sh`echo ${marker}-go >&2`,
      run,
    );
    const line = encodeScript(script, pty !== undefined);
    if (reader.waits && text !== undefined) {
      const folder = cwd === undefined ? undefined : fromHome(cwd, this.facts.home);
      channel.stdin.write(encodeCommand({ text, folder, env, startLine: `${marker}-go` }, line));
    } else channel.stdin.write(line);
    // A reader starts in the home, so it would be in the way of a command that unmounts it.
    const mayUnmount = typeof command === 'string' && request.elevation && request.cwd;
    this.#readers.replace(
      { channel, login },
      {
        isText: text !== undefined,
        waited: reader.waits === true,
        onTerminal: pty !== undefined,
        urgent,
        afterItsEnd: Boolean(mayUnmount),
      },
    );

    const started = async (): Promise<void> => {
      await elevated?.ready;
      await awaitStart(channel, new RegExp(`${marker}-go\\r*\\n`), { ...request, elevation });
    };
    return {
      channel,
      started: started().catch((error: unknown) => {
        // What ended this reader, such as the loss of its folder, may await the others too.
        if (error instanceof ShellGoneError) this.#readers.discardStandby();
        throw direct ? asLoginsFolder(error) : error;
      }),
      kill: (deadline) =>
        direct
          ? this.#killThroughSudo(reader, { pid, mark }, deadline)
          : this.#kill(reader, { pid, mark }, elevation, deadline),
    };
  }

  #alreadyIs(elevation: Elevation | undefined): boolean {
    return this.facts.uid === 0 && (elevation?.user ?? 'root') === 'root';
  }

  async #kill(
    victim: Reader,
    tree: { pid: number; mark: string; survivors?: number[] },
    elevation: Elevation | undefined,
    signal: AbortSignal,
  ): Promise<KillResult> {
    const reader = await this.#readerBeside(victim, signal);
    const command = killTree(tree.pid, tree);
    const killer = await this.#send(reader, {
      command,
      elevation,
      signal,
      cwd: '/',
      urgent: true,
      purpose: `kill process ${tree.pid} and its children`,
    });
    const { result, survivors } = await readKillReport(killer, signal);
    if (!survivors.some((id) => id > 0) || elevation || this.facts.uid === 0) return result;
    // What survived belongs to another user, so the command used sudo itself.
    try {
      const asRoot = await this.#kill(victim, { ...tree, survivors }, {}, signal);
      return asRoot === 'unconfirmed' ? 'unconfirmed' : 'killed';
    } catch (error) {
      if (hasCode(error, 'ENOSUDO')) return 'unconfirmed';
      throw error;
    }
  }

  /** With no shell as the other user, only sudo can be signalled. It passes TERM on, and the rest is watching. */
  async #killThroughSudo(
    victim: Reader,
    tree: { pid: number; mark: string },
    signal: AbortSignal,
  ): Promise<KillResult> {
    const reader = await this.#readerBeside(victim, signal);
    const command = killTree(tree.pid, { ...tree, ofOthers: true });
    const killer = await this.#send(reader, { command, signal, cwd: '/', urgent: true });
    return (await readKillReport(killer, signal)).result;
  }

  /** A new login may reach another machine of that name, or this one after a restart. There the PID is a stranger's. */
  async #readerBeside({ channel, login }: Reader, signal: AbortSignal): Promise<Reader> {
    const reader = await this.#readers.take({ signal, urgent: true });
    if ('said' in reader) throw new RemoteError('ECONN', 'The shell no longer starts sh');
    if (reader.channel.link === channel.link || reader.login.boot === login.boot) return reader;
    reader.channel.close();
    throw new RemoteError('ECONN', 'The host has restarted, or its name leads to another machine');
  }
}

/** Where sudoers allows no shell, it is the login that enters `cwd`, so sudo is no way out. */
function asLoginsFolder(error: unknown): unknown {
  if (!hasCode(error, 'EFS')) return error;
  return new RemoteError('EFS', error.message, {
    hint: 'Nothing ran. sudoers allows no shell, so cwd must be a folder that the login can enter.',
  });
}

/** Whether a command has no use for the folder that its login started in. Text has: its rc files run there. */
function leavesStart({ command, cwd }: LaunchRequest): boolean {
  return cwd !== undefined && typeof command !== 'string';
}
