import type { Duplex } from 'node:stream';
import type { Client, ClientChannel } from 'ssh2';
import { deferred } from '../deferred.js';
import { SshError } from '../errors.js';
import { Listeners } from '../listeners.js';
import type { Internals } from './internals.js';

const USUAL_PACKET_SIZE = 32 * 1024;

export interface Address {
  host: string;
  port: number;
}

/** What the server is asked to connect to. */
export type FarEnd = Address | { path: string };

/** A forwarded connection: a channel, or a plain stream where an OpenSSH master speaks the channel for us. */
export type Forwarded = ClientChannel | Duplex;

/** A port on which the server listens. */
export interface Binding {
  port: number;
  /** Settles when the server has let go of the port. */
  cancel(): Promise<void>;
}

/**
 * What carries a link's channels: our own SSH connection, or an OpenSSH master. However it ends, it
 * reports that once and never throws.
 */
export abstract class Transport {
  abstract readonly client: Client;
  abstract readonly internals: Internals;
  /** The server's software, or nothing if that is not known. */
  abstract readonly software: string;
  /** Whether a listener is told where each connection came from, and so can turn strangers away. */
  abstract readonly seesCallers: boolean;
  readonly onLost = new Listeners<SshError>();
  /** Fires whenever the server is heard. */
  readonly onBytes = new Listeners();
  bytesSent = 0;
  #loss: SshError | undefined;
  #shortestTripMs = Infinity;

  get loss(): SshError | undefined {
    return this.#loss;
  }

  /** The nearest that we know to the link's own delay, since any one answer also holds the server's work. */
  get shortestTripMs(): number {
    return this.#shortestTripMs;
  }

  noteRoundTrip(ms: number): void {
    this.#shortestTripMs = Math.min(this.#shortestTripMs, ms);
  }

  get isOpenSsh(): boolean {
    return this.software.startsWith('OpenSSH');
  }

  /** Whether an unused channel is worth keeping. Other servers may close one at any time. */
  get keepsUnusedChannels(): boolean {
    return this.isOpenSsh;
  }

  /** How many sessions it is fair to have at work, where others use the same login. */
  sessionShare(): number {
    return Infinity;
  }

  /** Sends something and waits for its answer, or rejects if the link goes first. */
  async ask<T>(
    send: (answer: (value: T) => void, fail: (error: Error) => void) => void,
  ): Promise<T> {
    if (this.#loss) throw this.#loss;
    const { promise, resolve, reject } = deferred<T>();
    const stopListening = this.onLost.add(reject);
    try {
      send(resolve, reject);
      return await promise;
    } finally {
      stopListening();
    }
  }

  /** Has the server connect somewhere. A refusal has the server's `reason`, where that is known. */
  dial(target: FarEnd, done: (error: Error | undefined, connection: Forwarded) => void): void {
    const askedAt = performance.now();
    const answered: typeof done = (error, connection) => {
      if (!error) this.noteRoundTrip(performance.now() - askedAt);
      done(error, connection);
    };
    if ('path' in target) this.client.openssh_forwardOutStreamLocal(target.path, answered);
    else this.client.forwardOut('127.0.0.1', 0, target.host, target.port, answered);
  }

  /** Has the server listen. Gives `undefined` if it refuses. */
  abstract listen(
    address: Address,
    onConnection: (connection: Forwarded) => void,
  ): Promise<Binding | undefined>;

  /** One round trip to the server, with no effect there. */
  abstract ping(answered: () => void): void;

  /** Ends it at once. */
  abstract lose(reason: string): void;

  /** Ends it in good order, and settles when nothing of it is left. */
  abstract close(): Promise<void>;

  /** False if it was lost already. */
  protected markLost(reason: string): boolean {
    if (this.#loss) return false;
    this.#loss = new SshError('ECONN', reason);
    this.internals.muteChannels();
    this.onLost.emit(this.#loss);
    return true;
  }

  protected guardChannels(): void {
    // With a packet size of 0, ssh2 would write in an endless loop.
    for (const name of ['CHANNEL_OPEN', 'CHANNEL_OPEN_CONFIRMATION'] as const) {
      this.internals.watch(name, (channel) => (channel.packetSize ||= USUAL_PACKET_SIZE));
    }
  }
}
