import type { Duplex } from 'node:stream';
import type { Algorithms, Client } from 'ssh2';
import { deferred } from '../deferred.js';
import { messageOf } from '../errors.js';
import { printable } from '../printable.js';
import { batchWrites } from './batch-writes.js';
import { Internals, type Ssh2 } from './internals.js';
import { Transport, type Address, type Binding, type Forwarded } from './transport.js';

const GOODBYE_MS = 250;
const OPENING_BYTES = 16 * 1024;
const FROM_LOOPBACK = /^((::ffff:)?127\.[\d.]+|::1|(0:){7}1|localhost)$/i;

/** The built-in transport: ssh2, over one socket. */
export class Wire extends Transport {
  readonly client: Client;
  readonly internals: Internals;
  readonly seesCallers = true;
  readonly #socket: Duplex;
  readonly #socketClosed = deferred();
  readonly #hostKey = deferred<Buffer>();
  readonly #listeners = new Map<number, (connection: Forwarded) => void>();
  #opening = Buffer.alloc(0);

  constructor(ssh2: Ssh2, socket: Duplex, algorithms: Algorithms) {
    super();
    this.#socket = socket;
    this.onLost.add(this.#hostKey.reject);
    batchWrites(socket, (bytes) => (this.bytesSent += bytes));
    // These come before ssh2's own listeners, so that a loss is known before channels are ended.
    socket.on('error', (error) => this.lose(messageOf(error)));
    socket.on('end', () => this.lose('the server closed the connection'));
    socket.on('close', () => {
      this.lose('the connection closed');
      this.#socketClosed.resolve();
    });

    let hostKey: Buffer | undefined;
    this.client = new ssh2.Client()
      .on('error', (error) => this.lose(printable(messageOf(error))))
      .on('handshake', () => hostKey && this.#hostKey.resolve(hostKey))
      .on('tcp connection', ({ srcIP, destPort }, accept, reject) => {
        const listener = this.#listeners.get(destPort);
        // With "GatewayPorts yes", a server listens on every interface whatever it was asked.
        if (listener && FROM_LOOPBACK.test(srcIP)) listener(accept());
        else reject();
      })
      .connect({
        sock: socket,
        username: '',
        readyTimeout: 0,
        strictVendor: false,
        algorithms,
        // ssh2 asks before it checks the signature, so trust is decided later. A rekey keeps the key.
        hostVerifier: (key: Buffer) => (hostKey ??= Buffer.from(key)).equals(key),
      });
    this.internals = new Internals(ssh2, this.client);
    this.client.on('handshake', () => this.internals.padFromStock());
    socket.on('data', (chunk: Buffer) => this.#hear(chunk));
    this.#guardMessages();
  }

  get software(): string {
    return printable(this.internals.software ?? '');
  }

  /** The first bytes that the server sent, which explain a failed handshake. */
  get opening(): Buffer {
    return this.#opening;
  }

  /** The key that the server has proved to hold. Whether to trust it is for the caller to say. */
  get hostKey(): Promise<Buffer> {
    return this.#hostKey.promise;
  }

  listen(
    { host, port }: Address,
    onConnection: (connection: Forwarded) => void,
  ): Promise<Binding | undefined> {
    const cancel = (bound: number): Promise<void> => {
      this.#listeners.delete(bound);
      return this.ask((answer) => this.client.unforwardIn(host, bound, () => answer()));
    };
    return this.ask((answer) =>
      this.client.forwardIn(host, port, (error, bound) => {
        if (!error) this.#listeners.set(bound, onConnection);
        answer(error ? undefined : { port: bound, cancel: () => cancel(bound) });
      }),
    );
  }

  ping(answered: () => void): void {
    this.internals.ping(answered);
  }

  lose(reason: string): void {
    if (this.markLost(reason)) this.#socket.destroy();
  }

  async close(): Promise<void> {
    if (!this.loss) {
      this.client.end();
      this.markLost('the connection was closed on this side');
      this.#socket.end(() => this.#socket.destroy());
    }
    const timer = setTimeout(() => this.#socket.destroy(), GOODBYE_MS);
    await this.#socketClosed.promise;
    clearTimeout(timer);
  }

  #hear(chunk: Buffer): void {
    const room = OPENING_BYTES - this.#opening.length;
    if (room > 0) this.#opening = Buffer.concat([this.#opening, chunk.subarray(0, room)]);
    this.onBytes.emit();
  }

  #guardMessages(): void {
    const { internals } = this;
    internals.takeOver('DISCONNECT', (reason, text) => {
      this.lose(`The server hung up: ${printable(text) || `code ${reason}`}`);
    });
    // ssh2 would have the server prove its other host keys, which delays the first command.
    internals.takeOver('GLOBAL_REQUEST', (_name, wantsReply) => {
      if (wantsReply) internals.refuseRequest();
    });
    this.guardChannels();
  }
}
