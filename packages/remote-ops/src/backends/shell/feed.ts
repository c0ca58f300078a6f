import { PassThrough } from 'node:stream';
import { abortError, type Abortable } from '@mcp-ssh/ssh-core';
import { nameFromBytes } from '../../paths/name-bytes.js';

/**
 * The input of the program that applies a plan. A failure or a cancel only ends it early, so that the
 * host clears up, where a kill would leave the stage behind.
 */
export class Feed {
  /** With a small buffer, the host starts on a tree while we still read its files. */
  readonly stdin = new PassThrough({ highWaterMark: 32 * 1024 });
  /** Whether the host may have had all that it needs to go ahead. */
  complete = false;
  /** The staged file that may be filled by other means. Undefined if the program has ended. */
  readonly fillable: Promise<string | undefined>;
  readonly #signal: AbortSignal | undefined;
  #offer: (path: string | undefined) => void = () => undefined;
  #said = '';
  #failure: { error: unknown } | undefined;

  constructor({ signal }: Abortable) {
    this.#signal = signal;
    this.fillable = new Promise((resolve) => (this.#offer = resolve));
  }

  readonly listen = (stream: string, bytes: Buffer): void => {
    if (stream !== 'stdout' || this.#said.length > 16_384) return;
    this.#said += bytes.toString('latin1');
    const path = /(?:^|\0)fill\0([^\0]+)\0/.exec(this.#said)?.[1];
    if (path) this.#offer(nameFromBytes(Buffer.from(path, 'latin1')));
  };

  /** Runs `sending`, which writes all but the last piece of the input, and returns that. */
  async run(sending: () => Promise<Buffer>): Promise<void> {
    try {
      const last = await sending();
      this.#throwIfStopped();
      this.complete = true;
      this.stdin.end(last);
    } catch (error) {
      if (this.stdin.destroyed) return;
      this.#failure = { error };
      this.stdin.end();
    }
  }

  async write(chunk: Uint8Array): Promise<void> {
    this.#throwIfStopped();
    if (this.stdin.write(chunk)) return;
    await new Promise<void>((resolve) => {
      const proceed = (): void => {
        this.stdin.off('drain', proceed).off('close', proceed);
        resolve();
      };
      this.stdin.on('drain', proceed).on('close', proceed);
    });
  }

  /** Throws what made the input end early, which explains whatever the host then said. */
  throwIfFailed(): void {
    if (this.#failure) throw this.#failure.error;
  }

  stop(): void {
    this.#offer(undefined);
    this.stdin.destroy();
  }

  #throwIfStopped(): void {
    if (this.#signal?.aborted)
      throw abortError(this.#signal, 'sending. The destination is unchanged');
    if (this.stdin.destroyed) throw new Error('The host takes no more input');
  }
}
