// Every use of a private part of ssh2 is in this file. Its public API cannot send certificates,
// report a server's debug messages, or open a channel apart from starting a program on it.
import type { Client, ClientChannel, SFTPWrapper } from 'ssh2';
import { encode } from '../auth/encoding.js';
import type SftpClient from 'ssh2-sftp-client';
import type { Challenge } from '../auth/types.js';
import { gcmPacket } from './gcm-packet.js';
import type { TerminalSize } from './types.js';

/** The window that ssh2 gives each channel, and tops up by itself. */
export const WINDOW = 2 * 1024 * 1024;
const PACKET_SIZE = 32 * 1024;
const CHANNEL_OPEN = Buffer.of(90);
const CHANNEL_REQUEST = Buffer.of(98);
const KEEPALIVE = 'keepalive@openssh.com';
// These versions of Dropbear, and OpenWrt's that names none.
const CLOSES_EARLY = /^dropbear(_2022\.8[23]|_2024\.8[45])?$/i;

/** The arguments of the messages that are taken over or watched. */
interface Messages {
  DEBUG: [display: boolean, text: string];
  DISCONNECT: [reason: number, text: string];
  EXT_INFO: [extensions: { name: string; algs?: string[] }[]];
  SERVICE_ACCEPT: [];
  USERAUTH_BANNER: [text: string];
  USERAUTH_SUCCESS: [];
  USERAUTH_FAILURE: [methods: string[], partial: boolean];
  USERAUTH_PK_OK: [];
  USERAUTH_PASSWD_CHANGEREQ: [text: string];
  USERAUTH_INFO_REQUEST: [name: string, instructions: string, prompts: Challenge[]];
  GLOBAL_REQUEST: [name: string, wantsReply: boolean];
  CHANNEL_OPEN: [channel: { packetSize: number }];
  CHANNEL_OPEN_CONFIRMATION: [channel: { packetSize: number }];
  CHANNEL_CLOSE: [id: number];
}

interface Protocol {
  _handlers: Record<string, ((protocol: Protocol, ...values: never) => void) | undefined>;
  _authsQueue: string[];
  _cipher: {
    /** Only a cipher that Node's own crypto runs has this. */
    _encSSLName?: string;
    allocPacket(payloadBytes: number): Buffer;
    encrypt(packet: Buffer): void;
    free(): void;
  };
  _onPayload: (payload: Buffer) => void;
  start: unknown;
  _kex: { sessionID: Buffer };
  _packetRW: {
    write: { allocStart: number; alloc(size: number): Buffer; finalize(packet: Buffer): Buffer };
  };
  ping(): void;
  requestFailure(): void;
  session(id: number, window: number, packetSize: number): void;
  exec(id: number, command: string, wantsReply: true): void;
  env(id: number, name: string, value: string, wantsReply: false): void;
  shell(id: number, wantsReply: true): void;
  subsystem(id: number, name: string, wantsReply: true): void;
  pty(id: number, ...terminal: [number, number, 0, 0, string, null, true]): void;
  windowChange(id: number, rows: number, cols: number, height: 0, width: 0): void;
  signal(id: number, name: string): void;
  channelWindowAdjust(id: number, bytes: number): void;
  openssh_agentForward(id: number, wantsReply: false): void;
}

interface PrivateChannel {
  incoming: { id: number; state: string; window: number };
  outgoing: { id: number; state: string };
  _callbacks: ((failed: unknown) => void)[];
}

interface PrivateSftp {
  _extensions: Record<string, string | undefined>;
  _maxReadLen: number;
  _maxWriteLen: number;
  _init(): void;
  push(data: Buffer | null): unknown;
}

interface PrivateClient {
  _protocol: Protocol;
  _remoteVer: string | undefined;
  _callbacks: (() => void)[];
  _agent: { getStream(callback: (error: Error | null, stream?: unknown) => void): void };
  _agentFwdEnabled: boolean;
  _chanMgr: {
    add(opened: (error: Error | undefined, channel: ClientChannel) => void): number;
    update(id: number, channel: unknown): void;
    iterate(visit: (id: number, channel: Partial<PrivateChannel>) => void): void;
  };
}

export type AnyChannel = ClientChannel | SFTPWrapper;

export type ChannelRequest =
  | { type: 'exec'; command: string }
  | { type: 'shell' | 'sftp' }
  | { type: 'pty'; size: TerminalSize; term?: string };

export type Ssh2 = Awaited<ReturnType<typeof loadSsh2>>;

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- it is the modules' own
export async function loadSsh2() {
  const [ssh2, constants, utils, sftp] = await Promise.all([
    import('ssh2'),
    import('ssh2/lib/protocol/constants.js'),
    import('ssh2/lib/protocol/utils.js'),
    import('ssh2/lib/protocol/SFTP.js'),
  ]);
  return {
    Client: ssh2.default.Client,
    algorithms: constants.default,
    sendPacket: utils.default.sendPacket,
    SFTP: sftp.default.SFTP,
  };
}

const inside = (channel: AnyChannel): PrivateChannel => channel as unknown as PrivateChannel;

export const channelId = (channel: AnyChannel): number => inside(channel).incoming.id;

export const outputEnded = (channel: AnyChannel): boolean =>
  inside(channel).incoming.state !== 'open';

export const mayRequest = (channel: AnyChannel): boolean =>
  ['open', 'eof'].includes(inside(channel).outgoing.state);

export function startSftp(sftp: SFTPWrapper): void {
  (sftp as unknown as PrivateSftp)._init();
}

/** ssh2-sftp-client has no public way to ride a channel. Its own client stays unconnected. */
export function adoptSftp(client: SftpClient, sftp: SFTPWrapper): SftpClient {
  (client as unknown as { client: Client }).client.setMaxListeners(0);
  return Object.assign(client, { sftp });
}

export function sftpFeatures(sftp: SFTPWrapper): {
  extensions: Record<string, string | undefined>;
  maxRead: number;
  maxWrite: number;
} {
  const { _extensions, _maxReadLen, _maxWriteLen } = sftp as unknown as PrivateSftp;
  return { extensions: _extensions, maxRead: _maxReadLen, maxWrite: _maxWriteLen };
}

/** The private side of a client on which `connect()` has been called. */
export class Internals {
  readonly #ssh2: Ssh2;
  readonly #client: PrivateClient;
  readonly #protocol: Protocol;

  constructor(ssh2: Ssh2, client: Client) {
    this.#ssh2 = ssh2;
    this.#client = client as unknown as PrivateClient;
    this.#protocol = this.#client._protocol;
  }

  get software(): string | undefined {
    return this.#client._remoteVer;
  }

  /**
   * Whether the server closes a channel that still waits for its program whenever another program
   * ends. It starts the late program anyway, and drops the link on reading its output. So these
   * channels open with no window, which keeps it from reading until it has confirmed the start.
   */
  get closesEarly(): boolean {
    return CLOSES_EARLY.test(this.software ?? '');
  }

  get sessionId(): Buffer {
    return this.#protocol._kex.sessionID;
  }

  /** Handles a message in place of ssh2. */
  takeOver<Name extends keyof Messages>(
    name: Name,
    handle: (...values: Messages[Name]) => void,
  ): void {
    this.#protocol._handlers[name] = (_protocol, ...values: Messages[Name]) => handle(...values);
  }

  /** Sees a message just before ssh2 handles it. */
  watch<Name extends keyof Messages>(name: Name, see: (...values: Messages[Name]) => void): void {
    const handle = this.#protocol._handlers[name];
    this.takeOver(name, (...values) => {
      see(...values);
      handle?.(this.#protocol, ...(values as never));
    });
  }

  sendAuth(method: string, message: Buffer): void {
    // Message 60 has a different meaning for each method, and ssh2 looks here to parse it.
    this.#protocol._authsQueue = [method];
    this.#send(message);
  }

  /**
   * Skips the greeting, the key exchange and the login, for a peer that has done those. `send` gets
   * each packet in the clear, with no padding. Returns a function that takes the peer's payloads.
   */
  skipEncryption(send: (packet: Buffer) => void): (payload: Buffer) => void {
    const allocPacket = (length: number): Buffer => {
      const packet = Buffer.allocUnsafe(5 + length);
      packet[packet.writeUInt32BE(1 + length)] = 0;
      return packet;
    };
    this.#protocol.start = () => undefined;
    this.#protocol._cipher = { allocPacket, encrypt: send, free: () => undefined };
    return this.#protocol._onPayload;
  }

  /** Call it after each key exchange, which brings a new cipher. */
  padFromStock(): void {
    const cipher = this.#protocol._cipher;
    if (cipher._encSSLName?.endsWith('-gcm')) cipher.allocPacket = gcmPacket;
  }

  learnSoftware(software: string): void {
    this.#client._remoteVer = software;
  }

  /** Any channel that takes requests. */
  get openChannel(): AnyChannel | undefined {
    let found: AnyChannel | undefined;
    this.#client._chanMgr.iterate((_id, channel) => {
      if (channel.outgoing && mayRequest(channel as AnyChannel)) found ??= channel as AnyChannel;
    });
    return found;
  }

  /** `heard` is false if the channel closed first. */
  pingOn(channel: AnyChannel, answered: (heard: boolean) => void): void {
    inside(channel)._callbacks.push(() => answered(mayRequest(channel)));
    const request = encode(inside(channel).outgoing.id, KEEPALIVE, true);
    this.#send(Buffer.concat([CHANNEL_REQUEST, request]));
  }

  /** Asks for a kind of channel that there is not. */
  pingByRefusal(answered: () => void): void {
    const id = this.#client._chanMgr.add(() => answered());
    this.#send(Buffer.concat([CHANNEL_OPEN, encode(KEEPALIVE, id, 0, PACKET_SIZE)]));
  }

  #send(message: Buffer): void {
    const writer = this.#protocol._packetRW.write;
    const packet = writer.alloc(message.length);
    packet.set(message, writer.allocStart);
    this.#ssh2.sendPacket(this.#protocol, writer.finalize(packet));
  }

  ping(answered: () => void): void {
    this.#client._callbacks.push(answered);
    this.#protocol.ping();
  }

  refuseRequest(): void {
    this.#protocol.requestFailure();
  }

  openSession(opened: (error: Error | undefined, channel: ClientChannel) => void): void {
    this.#protocol.session(
      this.#client._chanMgr.add(opened),
      this.closesEarly ? 0 : WINDOW,
      PACKET_SIZE,
    );
  }

  request(
    channel: AnyChannel,
    request: ChannelRequest,
    answered: (granted: boolean) => void,
  ): void {
    const { id } = inside(channel).outgoing;
    inside(channel)._callbacks.push((failed) => {
      const started = !failed && request.type !== 'pty' && mayRequest(channel);
      if (started && this.closesEarly) this.#protocol.channelWindowAdjust(id, WINDOW);
      answered(!failed);
    });
    if (request.type === 'exec') this.#protocol.exec(id, request.command, true);
    else if (request.type === 'pty') {
      const { rows, cols } = request.size;
      this.#protocol.pty(id, rows, cols, 0, 0, request.term ?? 'xterm-256color', null, true);
    } else if (request.type === 'shell') this.#protocol.shell(id, true);
    else this.#protocol.subsystem(id, 'sftp', true);
  }

  /** As in ssh, a variable that the server does not allow is dropped without a word. */
  setVariable(channel: AnyChannel, name: string, value: string): void {
    this.#protocol.env(inside(channel).outgoing.id, name, value, false);
  }

  /** How many more bytes the server may send on a channel. */
  windowOf(channel: AnyChannel): number {
    return inside(channel).incoming.window;
  }

  widenWindow(channel: AnyChannel, bytes: number): void {
    if (!mayRequest(channel)) return;
    inside(channel).incoming.window += bytes;
    this.#protocol.channelWindowAdjust(inside(channel).outgoing.id, bytes);
  }

  /** ssh2's own `signal` and `setWindow` do nothing once stdin has ended. */
  signal(channel: AnyChannel, name: string): void {
    this.#protocol.signal(inside(channel).outgoing.id, name);
  }

  resize(channel: AnyChannel, { rows, cols }: TerminalSize): void {
    this.#protocol.windowChange(inside(channel).outgoing.id, rows, cols, 0, 0);
  }

  /** ssh2 asks on the first channel only, and waits a round trip for the answer. */
  forwardAgent(channel: AnyChannel, agent: PrivateClient['_agent']): void {
    this.#client._agent = agent;
    this.#client._agentFwdEnabled = true;
    this.#protocol.openssh_agentForward(inside(channel).outgoing.id, false);
  }

  /** Makes an unused session channel speak SFTP. What cannot be parsed becomes its `error`. */
  toSftp(channel: ClientChannel): SFTPWrapper {
    const { incoming, outgoing } = inside(channel);
    const sftp = new this.#ssh2.SFTP(this.#client, { type: 'session', incoming, outgoing });
    const stream = sftp as PrivateSftp & SFTPWrapper;
    const push = stream.push.bind(stream);
    stream.push = (data) => {
      try {
        return push(data);
      } catch (error) {
        return stream.emit('error', error);
      }
    };
    this.#client._chanMgr.update(incoming.id, sftp);
    return stream;
  }

  /** Stops channels from writing to a dead link, which throws when compression is on. */
  muteChannels(): void {
    this.#client._chanMgr.iterate((_id, { outgoing }) => {
      if (outgoing) outgoing.state = 'closed';
    });
  }
}
