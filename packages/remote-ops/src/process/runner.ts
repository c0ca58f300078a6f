import { Readable } from 'node:stream';
import { withDeadline, type Abortable, type Connection } from '@mcp-ssh/ssh-core';
import { RemoteError } from '../errors.js';
import { shareBudget } from '../output/capture.js';
import { encodingOf } from '../output/encodings.js';
import { ShellGoneError } from './await-start.js';
import { collectOutput, type Collected } from './collect-output.js';
import { doubtLinkIfAborted } from './giving-up.js';
import type { Launcher } from './launcher.js';
import { NewGroups } from './new-groups.js';
import { notFoundNote } from './not-found.js';
import { streamProcess, type RemoteProcess } from './remote-process.js';
import { resultOf, statusOf } from './result.js';
import { RulesChangedError } from './sudo/refusal.js';
import type {
  Command,
  Elevation,
  Errand,
  ExecOptions,
  ExecResult,
  HostFacts,
  Launched,
  Outcome,
  StartOptions,
} from './types.js';

const DEFAULT_MAX_BYTES = 16 * 1024 * 1024;
const DEFAULT_TERMINAL = { cols: 120, rows: 40 };
const NOT_FOUND = 127;

type Captured = Collected & { durationMs: number; doubt: string | undefined };

/** The one way to run a command, as the login's own user or, if elevated, as another. */
export class Runner {
  readonly elevation: Elevation | undefined;
  /** Lists of globs for the paths that no file operation may touch. Commands are not bound. */
  readonly denied: readonly (readonly string[])[];
  readonly #launcher: Launcher;
  readonly #shared: Map<unknown, unknown>;

  constructor(
    launcher: Launcher,
    elevation?: Elevation,
    shared = new Map<unknown, unknown>(),
    denied: Runner['denied'] = [],
  ) {
    this.denied = denied;
    this.elevation = elevation;
    this.#launcher = launcher;
    this.#shared = shared;
  }

  get connection(): Connection {
    return this.#launcher.connection;
  }

  /** The same host as another user, or with `undefined` as the login's own. */
  as(elevation: Elevation | undefined): Runner {
    return new Runner(this.#launcher, elevation, this.#shared, this.denied);
  }

  /** The same host, with one more list of denied paths. */
  denying(globs: readonly string[]): Runner {
    return new Runner(this.#launcher, this.elevation, this.#shared, [...this.denied, [...globs]]);
  }

  /** One instance of `State` for this host, whoever it runs as: a cache, or a table of locks. */
  shared<T>(State: new () => T): T {
    if (!this.#shared.has(State)) this.#shared.set(State, new State());
    return this.#shared.get(State) as T;
  }

  /** Costs nothing after the first command. */
  async facts({ signal }: Abortable = {}): Promise<HostFacts> {
    return (await this.#launcher.dialect(signal)).facts;
  }

  /** Runs a command to its end. A timeout, a cancel and a lost link throw, with the output so far. */
  async exec(command: Command, options: ExecOptions & Errand = {}): Promise<ExecResult> {
    const captured = await this.#capture(command, this.#asConfigured(command, options));
    const result = resultOf(outcomeOf(captured, options));
    if (captured.leftOpen) {
      result.note =
        'A background process still holds the output open. What it prints is not shown.';
    } else if (result.code === NOT_FOUND && typeof command === 'string') {
      const note = notFoundNote(await this.facts(), options);
      if (note) result.note = note;
    } else if (result.code === 0 && captured.doubt) result.note = captured.doubt;
    else if (typeof command === 'string') {
      const note = await this.shared(NewGroups).note(this, command, result, options);
      if (note) result.note = note;
    }
    return result;
  }

  /** As `exec`, but every way that a started command can end is a value. */
  async run(command: Command, options: ExecOptions & Errand = {}): Promise<Outcome> {
    return outcomeOf(await this.#capture(command, this.#asConfigured(command, options)), options);
  }

  /** As `exec`, for output that a program will parse: stdout is whole bytes, or the call is `ELIMIT`. */
  async execBytes(
    command: Command,
    options: ExecOptions & Errand = {},
  ): Promise<{ code: number; stdout: Buffer; stderr: string }> {
    const { maxBytes = DEFAULT_MAX_BYTES } = options;
    const { end, stdout, stderr } = await this.#capture(command, options);
    const { code } = statusOf(end);
    if (stdout.size > maxBytes) {
      throw new RemoteError(
        'ELIMIT',
        `The host sent ${stdout.size} bytes, over the limit of ${maxBytes}`,
      );
    }
    return { code, stdout: stdout.head(), stderr: stderr.text() };
  }

  /** Starts a command and streams it. The signal covers its whole life. Turn `ended` into a code with `statusOf`. */
  start(command: Command, options: StartOptions & Errand = {}): Promise<RemoteProcess> {
    return retryIfShellGone(options, async () =>
      streamProcess(this.connection, await this.#launch(command, options), options),
    );
  }

  /** While a job may be changing the host, no command takes rc files that have run ahead of it. */
  noteJob(id: string, isRunning: boolean): void {
    this.#launcher.noteJob(id, isRunning);
  }

  /** Applies `RequestTTY force` to a user's command, unless it has input, which a terminal would alter. */
  #asConfigured(command: Command, options: ExecOptions): ExecOptions {
    const isOpen = options.pty === undefined && options.stdin === undefined;
    const isForced = typeof command === 'string' && this.connection.forcesTerminal;
    return isOpen && isForced ? { ...options, pty: true } : options;
  }

  #capture(command: Command, options: ExecOptions): Promise<Captured> {
    const attributes = { 'server.address': this.connection.endpoint.hostname };
    return this.connection.tracer.span('ssh.command', attributes, () =>
      withDeadline(options, (signal) =>
        retryIfShellGone(options, () => this.#captureOnce(command, { ...options, signal })),
      ),
    );
  }

  async #captureOnce(command: Command, options: ExecOptions): Promise<Captured> {
    const startedAt = performance.now();
    const { maxBytes = DEFAULT_MAX_BYTES } = options;
    const encoding = options.encoding === undefined ? 'utf-8' : encodingOf(options.encoding);
    const launched = await this.#launch(command, options, options.stdin === undefined);
    const collected = await collectOutput(this.connection, launched, {
      ...options,
      maxBytes,
      encoding,
    });
    const durationMs = Math.round(performance.now() - startedAt);
    return { ...collected, durationMs, doubt: launched.doubt };
  }

  #launch(command: Command, options: StartOptions & Errand, unattended = false): Promise<Launched> {
    const { cwd, env, login, signal, pty, purpose, direct, makesFiles } = options;
    if (this.elevation) this.shared(NewGroups).noteElevation();
    const terminal = pty === true ? DEFAULT_TERMINAL : pty || undefined;
    const request = {
      command,
      cwd,
      env,
      login,
      signal,
      purpose,
      direct,
      makesFiles,
      unattended,
      elevation: this.elevation,
      pty: terminal,
    };
    return doubtLinkIfAborted(this.connection, signal, this.#launcher.launch(request));
  }
}

/** A standby shell can end just as it is taken, and sudo's rules can change. Nothing ran then, but a stream cannot be sent twice. */
function retryIfShellGone<T>({ stdin }: StartOptions, attempt: () => Promise<T>): Promise<T> {
  return attempt().catch((error: unknown) => {
    const ranNothing = error instanceof ShellGoneError || error instanceof RulesChangedError;
    if (!ranNothing || stdin instanceof Readable) throw error;
    return attempt();
  });
}

function outcomeOf(
  { end, stdout, stderr, lossy, durationMs }: Captured,
  { maxBytes = DEFAULT_MAX_BYTES }: ExecOptions,
): Outcome {
  const isLossy = lossy || stdout.isLossy() || stderr.isLossy();
  return {
    ...end,
    ...shareBudget(stdout, stderr, maxBytes),
    ...(isLossy && { lossy: true }),
    durationMs,
  };
}
