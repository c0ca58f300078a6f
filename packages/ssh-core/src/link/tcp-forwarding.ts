import type { Duplex } from 'node:stream';
import { withDeadline, type Abortable } from '../deadline.js';
import { SshError } from '../errors.js';
import { printable } from '../printable.js';
import type { TcpListener } from './types.js';
import { channelId } from '../wire/internals.js';
import type { Address, Binding, FarEnd, Forwarded } from '../wire/transport.js';
import type { Link } from './link.js';
import { keepsToLoopback } from './loopback-trial.js';
import { TcpStream } from './tcp-stream.js';
import { fitWindow } from './windows.js';

const PROHIBITED = 1;
const MOST_PICKS = 5;
const PROBE_TIMEOUT_MS = 5000;
/** OpenSSH binds this name to both loopback addresses. */
const LOOPBACK_NAME = 'localhost';
const CALL_TIMEOUT_MS = 1500;

/** A listener whose connections can be sent elsewhere for a while. */
interface Listening extends TcpListener {
  onConnection: (stream: Duplex) => void;
}

/** Streams through one link, in both directions. They take no session slot. */
export class TcpForwarding {
  readonly #link: Link;
  readonly #onIdle: () => void;
  readonly #streams = new Map<number, TcpStream>();
  readonly #masterStreams = new Set<Duplex>();
  #keepsToLoopback = false;

  constructor(link: Link, onIdle: () => void) {
    this.#link = link;
    this.#onIdle = onIdle;
    const { transport } = link;
    transport.internals.watch('CHANNEL_CLOSE', (id) => this.#streams.get(id)?.closedByServer());
    transport.onLost.add(({ message }) => {
      for (const stream of this.#streams.values()) stream.linkLost(link.lossError(message));
      for (const stream of this.#masterStreams) stream.destroy(link.lossError(message));
    });
  }

  get busy(): boolean {
    return this.#streams.size + this.#masterStreams.size > 0;
  }

  async open(target: FarEnd, { signal }: Abortable): Promise<Duplex> {
    const link = this.#link;
    const name = 'path' in target ? target.path : `${target.host}:${target.port}`;
    return link.ask<Duplex>(
      (answer, fail) =>
        link.transport.dial(target, (error, connection) => {
          if (error) {
            fail(openError(link.alias, name, error));
            return;
          }
          const stream = this.#adopt(connection);
          if (signal?.aborted || link.retired) stream.destroy();
          else answer(stream);
        }),
      signal,
      `connecting to ${name} from ${link.alias}`,
    );
  }

  async listen(
    port: number,
    onConnection: (stream: Duplex) => void,
    { signal }: Abortable,
  ): Promise<TcpListener> {
    for (let pick = 1; ; pick++) {
      const listener = await this.#bind({ host: LOOPBACK_NAME, port }, onConnection, signal);
      try {
        if (!this.#link.transport.seesCallers) await this.#refuseIfPublic(listener, signal);
        // OpenSSH picks a port that is free on `::1`, and keeps it even if another program has it on
        // IPv4. The last pick goes unchecked, for a server that lets any connection through.
        if (port !== 0 || pick === MOST_PICKS) return listener;
        const answerer = await this.#call(listener, { host: '127.0.0.1', signal });
        if (answerer !== 'another') return listener;
      } catch (error) {
        void listener.close();
        throw error;
      }
      await listener.close();
    }
  }

  async #refuseIfPublic(listener: Listening, signal: AbortSignal | undefined): Promise<void> {
    // That is a setting of the server's, which holds for the whole login.
    this.#keepsToLoopback ||= await keepsToLoopback({
      software: this.#link.transport.internals.software,
      reaches: async (host) =>
        (await this.#call(listener, { host, timeoutMs: CALL_TIMEOUT_MS, signal })) === 'us',
      bind: (address) =>
        this.#bind(address, (stream) => stream.destroy(), signal).catch((error: unknown) => {
          if (signal?.aborted || this.#link.retired) throw error;
          return undefined;
        }),
    });
    if (this.#keepsToLoopback) return;
    throw new SshError(
      'EUNSUPPORTED',
      `${this.#link.alias} may listen on every interface whatever it is asked, and through OpenSSH we cannot turn other machines away`,
      {
        hint: 'Set "GatewayPorts clientspecified" in its sshd_config, or use the built-in transport.',
      },
    );
  }

  /** Calls a listener's port from the server, to see who answers. */
  async #call(
    listener: Listening,
    {
      host,
      timeoutMs = PROBE_TIMEOUT_MS,
      signal,
    }: Abortable & { host: string; timeoutMs?: number },
  ): Promise<'us' | 'another' | 'nobody'> {
    const { onConnection, port } = listener;
    const call = { arrived: false };
    listener.onConnection = (stream) => {
      call.arrived = true;
      stream.destroy();
    };
    const answer = await withDeadline({ timeoutMs, signal }, (deadline) =>
      this.open({ host, port }, { signal: deadline }),
    ).catch((error: unknown) => {
      if (signal?.aborted || this.#link.retired) throw error;
    });
    answer?.destroy();
    // The server may take one more turn to pass the call on.
    for (let trip = 0; answer && !call.arrived && trip < 2; trip++)
      await this.#link.ping({ signal });
    listener.onConnection = onConnection;
    if (call.arrived) return 'us';
    return answer ? 'another' : 'nobody';
  }

  async #bind(
    address: Address,
    onConnection: (stream: Duplex) => void,
    signal: AbortSignal | undefined,
  ): Promise<Listening> {
    const link = this.#link;
    const { port } = address;
    let listener: Listening | undefined;
    const accept = (connection: Forwarded): void =>
      (listener?.onConnection ?? onConnection)(this.#adopt(connection));
    return link.ask<Listening>(
      (answer, fail) =>
        void link.transport.listen(address, accept).then((binding) => {
          if (!binding) {
            fail(listenError(link.alias, port));
            return;
          }
          let closing: Promise<void> | undefined;
          const close = (): Promise<void> => (closing ??= this.#stopListening(binding));
          if (signal?.aborted) void close();
          else answer((listener = { port: binding.port, link: link.info, close, onConnection }));
        }, fail),
      signal,
      `listening on port ${port} of ${link.alias}`,
    );
  }

  /** Settles when the server has let go of the port, or has stopped answering. */
  async #stopListening(binding: Binding): Promise<void> {
    const { pulse } = this.#link;
    let stopWatching = (): void => undefined;
    await new Promise<void>((resolve) => {
      const giveUpIfSilent = (): void => {
        if (pulse.state === 'silent') resolve();
      };
      stopWatching = pulse.onChange.add(giveUpIfSilent);
      binding.cancel().then(resolve, () => resolve());
      pulse.expectReply();
      giveUpIfSilent();
    });
    stopWatching();
  }

  #adopt(connection: Forwarded): Duplex {
    if (!('stderr' in connection)) {
      this.#masterStreams.add(connection);
      return connection.on('close', () => {
        this.#masterStreams.delete(connection);
        this.#onIdle();
      });
    }
    const id = channelId(connection);
    const stream = new TcpStream(connection, () => this.#link.pulse.expectReply());
    fitWindow(this.#link.transport, connection);
    this.#streams.set(id, stream);
    return stream.on('close', () => {
      this.#streams.delete(id);
      this.#onIdle();
    });
  }
}

function openError(alias: string, target: string, error: Error & { reason?: unknown }): SshError {
  const said = printable(error.message.replace('(SSH) Channel open failure:', ''));
  return error.reason === PROHIBITED
    ? new SshError('EUNSUPPORTED', `${alias} does not allow forwarding to ${target}`, {
        hint: "Check AllowTcpForwarding, AllowStreamLocalForwarding and PermitOpen in that server's sshd_config, and the key's options.",
      })
    : new SshError(
        'ECONN',
        `${alias} could not connect to ${target}: ${said || 'no reason given'}`,
        {
          hint: `Check that something listens on ${target}, as seen from ${alias}.`,
        },
      );
}

function listenError(alias: string, port: number): SshError {
  return new SshError('ECONN', `${alias} refused to listen on port ${port}`, {
    hint: 'The port may be in use or need root, or the server may forbid forwarding. Port 0 picks a free one.',
    details: { refused: 'listen' },
  });
}
