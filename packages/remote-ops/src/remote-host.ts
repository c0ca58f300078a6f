import { Secret, type Connection } from '@mcp-ssh/ssh-core';
import { Changes } from './changes/index.js';
import { GUARD_OPTIONS } from './changes/options.js';
import { checkArgument, checkInteger, checkOptions } from './check-options.js';
import { RemoteFiles } from './files/index.js';
import { inspect, type Inspection, type InspectOptions } from './inspect/inspect.js';
import type { TopicName } from './inspect/topics/index.js';
import { Logs } from './inspect/logs/index.js';
import { Jobs } from './jobs/index.js';
import { OperatingSystem } from './os/index.js';
import { Packages } from './packages/index.js';
import { checkDenyPaths } from './paths/deny-list.js';
import type { DialectOptions } from './process/detect-dialect.js';
import { checkExec, START_OPTIONS } from './process/exec-options.js';
import { Launcher } from './process/launcher.js';
import type { RemoteProcess } from './process/remote-process.js';
import { requireSuccess } from './process/result.js';
import { Runner } from './process/runner.js';
import type { Command, ExecOptions, ExecResult, Outcome, StartOptions } from './process/types.js';
import type { Services } from './services/index.js';
import { applySet, execTracked, guardedChanger } from './sets/apply.js';
import { GuardedServices } from './sets/guarded-services.js';
import type {
  ApplyOptions,
  ApplyResult,
  SetStep,
  TrackOptions,
  TrackResult,
} from './sets/types.js';
import { Terminals } from './terminals/index.js';
import { Transfers } from './transfer/index.js';

/** How a `RemoteHost` sends its commands. */
export type RemoteHostOptions = DialectOptions;

/** Whom to become, and with what password. */
export interface SudoOptions {
  /** Goes only to sudo's own prompt, and only if it asks. */
  password?: string | Secret | undefined;
  /** Root by default. */
  user?: string | undefined;
}

/** Everything that can be done on one host. Keep one for each connection: it remembers what it learns. */
export class RemoteHost {
  readonly connection: Connection;
  readonly #runner: Runner;

  constructor(connection: Connection, options?: RemoteHostOptions);
  /** @internal */
  constructor(connection: Connection, runner: Runner);
  constructor(connection: Connection, from: RemoteHostOptions | Runner = {}) {
    if (!(from instanceof Runner)) {
      checkArgument('connection', connection, 'connection');
      checkOptions(from, { plain: 'boolean', standby: 'number' });
      checkInteger('standby', from.standby, 0);
    }
    this.connection = connection;
    this.#runner = from instanceof Runner ? from : new Runner(new Launcher(connection, from));
  }

  /** The same host, with everything done as root or another user. Root itself needs no sudo. */
  sudo(options: SudoOptions = {}): RemoteHost {
    checkOptions(options, { password: ['string', 'secret'], user: 'string' });
    const { password, user } = options;
    const secret = password === undefined ? undefined : new Secret(password);
    return new RemoteHost(this.connection, this.#runner.as({ password: secret, user }));
  }

  /**
   * The same host, where no file, change, transfer or log call may touch a path that these globs
   * match, by any link. A `!glob` lifts those before it in the same list. Commands are not bound.
   *
   * @example host.denying([...SECRET_PATHS, '/srv/billing', '.env', '!/etc/ssl/public.pem'])
   */
  denying(globs: readonly string[]): RemoteHost {
    checkArgument('globs', globs, 'strings');
    checkDenyPaths(globs);
    return new RemoteHost(this.connection, this.#runner.denying(globs));
  }

  /**
   * Runs a command to its end. A non-zero exit is a result. A timeout, a cancel and a lost link
   * throw, with the output so far in the error's `details`.
   */
  exec(command: Command, options?: ExecOptions): Promise<ExecResult>;
  /** As without `track`, but it saves those paths first, and what the command changes there can be undone. */
  exec(
    command: Command,
    options: TrackOptions & { track: readonly string[] },
  ): Promise<TrackResult>;
  exec(command: Command, options: TrackOptions): Promise<ExecResult & Partial<TrackResult>>;
  async exec(command: Command, options: TrackOptions = {}): Promise<ExecResult> {
    checkExec(command, options, { ...GUARD_OPTIONS, track: 'strings' });
    const { track = [], guard, loginAs } = options;
    const isPlain = track.length === 0 && guard !== true && loginAs === undefined;
    return isPlain
      ? this.#runner.exec(command, { ...options, makesFiles: true })
      : execTracked(this.#runner, command, options);
  }

  /** As `exec`, but a non-zero exit throws `EEXIT`, with `exitCode`, `stdout` and `stderr` in its `details`. */
  execOrThrow(command: Command, options?: ExecOptions): Promise<ExecResult>;
  /** With `track`, the error also has the `changeId` that undoes what the command had changed. */
  execOrThrow(
    command: Command,
    options: TrackOptions & { track: readonly string[] },
  ): Promise<TrackResult>;
  async execOrThrow(command: Command, options: TrackOptions = {}): Promise<ExecResult> {
    return requireSuccess(await this.exec(command, options));
  }

  /**
   * Makes many changes as one: all of them stand, or the host is put back. One id undoes it.
   *
   * @example host.apply([({ files }) => files.write(path, text)], { validate: 'nginx -t' })
   */
  async apply<const Steps extends readonly SetStep[]>(
    steps: Steps,
    options: ApplyOptions = {},
  ): Promise<ApplyResult<Steps>> {
    return (await applySet(this.#runner, steps, options)) as ApplyResult<Steps>;
  }

  /** As `exec`, but every way that a started command can end is a value to switch on. */
  async run(command: Command, options: ExecOptions = {}): Promise<Outcome> {
    checkExec(command, options);
    return this.#runner.run(command, { ...options, makesFiles: true });
  }

  /** Starts a command and hands over its streams. */
  async start(command: Command, options: StartOptions = {}): Promise<RemoteProcess> {
    checkOptions(options, START_OPTIONS);
    return this.#runner.start(command, { ...options, makesFiles: true });
  }

  /**
   * Says how the host is doing and what looks wrong, and changes nothing. It becomes root if that asks nobody.
   *
   * @example const { findings, disk } = await host.inspect({ topics: ['disk'], path: '/var' })
   */
  async inspect<Name extends TopicName = TopicName, Steady extends boolean = false>(
    options: InspectOptions<Name, Steady> = {},
  ): Promise<Inspection<Name, Steady>> {
    return (await inspect(this.#runner, options)) as Inspection<Name, Steady>;
  }

  /** Reads, lists, searches, writes and edits files. */
  get files(): RemoteFiles {
    return new RemoteFiles(this.#runner, guardedChanger(this.#runner));
  }

  /** Lists and undoes earlier writes and edits. */
  get changes(): Changes {
    return new Changes(this.#runner, guardedChanger(this.#runner));
  }

  /** Uploads and downloads files and folders. */
  get transfers(): Transfers {
    return new Transfers(this.#runner, guardedChanger(this.#runner));
  }

  /** Says what kind of system this is. */
  get os(): OperatingSystem {
    return new OperatingSystem(this.#runner);
  }

  /** Reads and summarises logs. */
  get logs(): Logs {
    return new Logs(this.#runner);
  }

  /** Installs and removes packages. */
  get packages(): Packages {
    return new Packages(this.#runner);
  }

  /** Starts, stops and enables services. */
  get services(): Services {
    return new GuardedServices(this.#runner);
  }

  /** Runs commands that outlive the connection. */
  get jobs(): Jobs {
    return new Jobs(this.#runner);
  }

  /** Runs interactive programs. */
  get terminals(): Terminals {
    return new Terminals(this.#runner);
  }
}
