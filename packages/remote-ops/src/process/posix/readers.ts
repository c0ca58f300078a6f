import {
  unlessAborted,
  type Channel,
  type ChannelOptions,
  type Connection,
  type LinkInfo,
} from '@mcp-ssh/ssh-core';
import { linkLostBeforeSending, rethrowAsNotSent } from '../not-sent.js';
import { newMarker } from '../preamble.js';
import { within } from '../within.js';
import { currentLull, endLull, noteUnseenWork } from './bash/lulls.js';
import { RcFiles, type RcCheck, type RcState } from './bash/rc-files.js';
import { BECOME_READER } from './bash/waiting-shell.js';
import { DropbearGuard } from './dropbear.js';
import { parseProbe, probeCommand, type Login } from './login.js';
import { readerCommand, readGreeting } from './reader.js';
import { limitSilence, type OnSilence } from './silence.js';
import { Standby } from './standby.js';

const LONGEST_HOLD_MS = 1000;
/** A quick command on a near host is over by then, and has not shared the CPU with its successor's start. */
const HEAD_START_MS = 10;
/** A call that comes sooner after the last is one of a series, which would outdate a waiting shell as it starts. */
const PAUSE_MS = 30;

/** A channel whose reader waits for a script. */
export interface Reader {
  channel: Channel;
  pid: number;
  login: Login;
}

interface Spare extends Reader {
  /** Set while it is still the login's bash. `lull` is the one in which it started. */
  waiting?: { rc: RcState | undefined; lull: symbol | undefined } | undefined;
}

/** What a reader was given. */
interface Use {
  /** Whether it is a command that a waiting shell could have taken. */
  isText: boolean;
  waited: boolean;
  onTerminal: boolean;
  urgent: boolean | undefined;
  afterItsEnd: boolean;
}

/** What a host said in place of the reader's greeting. */
export interface NoReader {
  said: string;
  login: Login | undefined;
}

/** Hands out readers, and keeps a few standing by so that a command costs one round trip. */
export class Readers {
  readonly #connection: Connection;
  readonly #starter: Pick<Connection, 'exec' | 'execSpare'>;
  readonly #guard: DropbearGuard | undefined;
  readonly #standbyCount: number;
  readonly #marker = newMarker();
  readonly #standby = new Standby<Spare>();
  readonly #logins = new WeakMap<LinkInfo, Login>();
  readonly #rcFiles = new WeakMap<LinkInfo, RcFiles>();
  #latestLogin: Login | undefined;
  #pause: NodeJS.Timeout | undefined;

  constructor(connection: Connection, standbyCount: number) {
    this.#connection = connection;
    this.#guard = connection.link.closesEarly ? new DropbearGuard(connection) : undefined;
    this.#starter = this.#guard ?? connection;
    this.#standbyCount = standbyCount;
    connection.onClose(() => this.#standby.clear());
  }

  async take(options: ChannelOptions): Promise<Reader | NoReader> {
    const spare = options.pty ? undefined : await this.#standby.take(options.signal);
    return this.#asReader(spare, options);
  }

  /** As `take`, for a command that a waiting shell can run. It `waits` if it is one, and still up to date. */
  async takeForText(options: ChannelOptions): Promise<(Reader & { waits?: true }) | NoReader> {
    const isCurrent = ({ waiting, login }: Spare): boolean =>
      waiting?.rc === 'inert' ||
      (waiting?.rc === 'watched' &&
        waiting.lull !== undefined &&
        waiting.lull === currentLull(login));
    const spare = this.#standby.takeReady(isCurrent) ?? (await this.#standby.take(options.signal));
    return spare && isCurrent(spare) ? { ...spare, waits: true } : this.#asReader(spare, options);
  }

  async #asReader(spare: Spare | undefined, options: ChannelOptions): Promise<Reader | NoReader> {
    if (spare?.waiting) spare.channel.stdin.write(BECOME_READER);
    const reader = spare ?? (await this.#openUnprobed(options)) ?? (await this.open(options));
    if (this.#guard) await within(LONGEST_HOLD_MS, this.#guard.settled());
    return reader;
  }

  /** A login is probed once. Undefined where the reader might well start on another, or if none answers. */
  async #openUnprobed(options: ChannelOptions): Promise<Reader | undefined> {
    const { link, linkUp } = this.#connection;
    const login = this.#logins.get(link);
    // Some of the servers that make no process group give each command a login of its own.
    if (!login?.leadsGroup || !linkUp || options.pty || options.urgent) return undefined;
    const command = readerCommand(this.#marker, false);
    const channel = await this.#starter.exec(command, options).catch(rethrowAsNotSent);
    try {
      return await unlessAborted(this.#greet(channel), options.signal, 'starting a shell');
    } catch (error) {
      channel.close();
      throw error;
    }
  }

  /** Opens a new reader behind the probe. On a terminal, rc files may start another shell and never come back. */
  async open(
    options: ChannelOptions,
    onSilence: OnSilence | undefined = options.pty && 'close',
  ): Promise<Reader | NoReader> {
    const marker = this.#marker;
    const onTerminal = options.pty !== undefined;
    const command = `${probeCommand(marker)}; ${readerCommand(marker, onTerminal)}`;
    const channel = await this.#starter.exec(command, options).catch(rethrowAsNotSent);
    const answered =
      onSilence && limitSilence(this.#connection, channel, onSilence, options.signal);
    try {
      const greeting = readGreeting(channel, marker, onTerminal);
      const { pid, stdout, stderr } = await unlessAborted(
        greeting,
        options.signal,
        'starting a shell',
      );
      const login = parseProbe(onTerminal ? stdout.replaceAll('\r\n', '\n') : stdout, marker);
      if (login && !onTerminal) this.#noteLogin(channel.link, login);
      if (login && pid !== undefined) return { channel, pid, login };

      channel.close();
      const end = await unlessAborted(channel.exited, options.signal, 'starting a shell');
      if (end.kind !== 'link-lost') return { said: login ? stderr : stdout + stderr, login };
      throw linkLostBeforeSending(end.reason);
    } catch (error) {
      channel.close();
      throw error;
    } finally {
      answered?.();
    }
  }

  #noteLogin(link: LinkInfo, login: Login): void {
    this.#logins.set(link, login);
    this.#latestLogin = login;
    if (canWait(login) && !this.#rcFiles.has(link))
      this.#rcFiles.set(link, new RcFiles(login, this.#marker));
  }

  /** Offers an open reader to the next `take`. */
  keep(reader: Reader): void {
    reader.channel.standBy();
    this.#standby.add(Promise.resolve(reader));
  }

  /** Closes the readers that stand by, so that the next one starts afresh. */
  discardStandby(): void {
    this.#standby.clear();
  }

  noteJob(id: string, isRunning: boolean): void {
    if (this.#latestLogin) noteUnseenWork(this.#latestLogin, id, isRunning);
  }

  /** Notes that the reader on `channel` has just been given its script, and replaces it. */
  replace({ channel, login }: Omit<Reader, 'pid'>, use: Use): void {
    const { isText, waited, onTerminal, urgent, afterItsEnd } = use;
    const rcFiles = this.#rcFiles.get(channel.link);
    clearTimeout(this.#pause);
    endLull(login);
    if (onTerminal) noteUnseenWork(login, channel, true);
    void channel.exited.then(() => {
      endLull(login);
      if (onTerminal) noteUnseenWork(login, channel, false);
      if (!rcFiles || this.#standbyCount === 0) return;
      if (rcFiles.areWatched) this.#renewAfterPause(rcFiles);
      if (!isText) return;
      const open = async (): Promise<Channel | undefined> => (await this.#openSpare())?.channel;
      void rcFiles.learn(open).then((learnt) => learnt && this.#renewAfterPause(rcFiles));
    });
    if (urgent) return;
    // A script would have to wait for a waiting shell to become sh.
    const refill = (): void =>
      this.#refill(isText && !rcFiles?.areWatched ? rcFiles?.check : undefined);
    // On Dropbear the command must have ended first, and each refill delays the next one.
    if (this.#guard) void channel.exited.then(() => this.#standby.size === 0 && refill());
    else if (afterItsEnd) void channel.exited.then(refill);
    else if (this.#standby.size === 0) refill();
    // The pause after it fills its place, so that the rc files run once for each command.
    else if (waited && rcFiles?.areWatched) return;
    // That tick comes after the caller has its answer, and in time to share a write with the channel's close.
    else void within(HEAD_START_MS, channel.closed).then(() => process.nextTick(refill));
  }

  #refill(check: RcCheck | undefined): void {
    while (this.#standby.size < this.#standbyCount) this.#standby.add(this.#openSpare(check));
  }

  /** Starts a waiting shell, whose rc files see the work of all that has ended. */
  #renewAfterPause(rcFiles: RcFiles): void {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => {
      const { check } = rcFiles;
      if (!check || !this.#latestLogin || !currentLull(this.#latestLogin)) return;
      if (this.#standby.size >= this.#standbyCount) this.#standby.closeOldest(1);
      this.#standby.add(this.#openSpare(check));
    }, PAUSE_MS).unref();
  }

  /** With a `check` it is a waiting shell. */
  async #openSpare(check?: RcCheck): Promise<Spare | undefined> {
    const login = check && this.#logins.get(this.#connection.link);
    const lull = login && currentLull(login);
    const command = check?.command ?? readerCommand(this.#marker, false);
    const channel = await this.#starter.execSpare(command);
    return channel && this.#greet(channel, check, lull);
  }

  async #greet(channel: Channel, check?: RcCheck, lull?: symbol): Promise<Spare | undefined> {
    if (check?.input) channel.stdin.write(check.input);
    const { pid, stdout, stderr } = await readGreeting(channel, this.#marker, false);
    const login = this.#logins.get(channel.link);
    if (!login || pid === undefined) {
      channel.close();
      return undefined;
    }
    // What the rc files print belongs in the command's output, so a shell that has said more is of no use.
    const rc = check?.stateOf(stderr + stdout);
    return { channel, pid, login, waiting: check && { rc, lull } };
  }
}

/** A forced command may hand ours to any shell, and do work of its own that nothing watches. */
function canWait({ firstShell, needsLocale, leadsGroup, forced }: Login): boolean {
  return firstShell?.endsWith('/bash') === true && leadsGroup && !needsLocale && !forced;
}
