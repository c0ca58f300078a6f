import { setMaxListeners } from 'node:events';
import { basename } from 'node:path';
import { abortError, unlessAborted, withDeadline, type Connection } from '@mcp-ssh/ssh-core';
import { hasReason } from '../backends/errors.js';
import { MOST_NAMED } from '../backends/survey.js';
import type { RemoteError } from '../errors.js';
import { shownName } from '../paths/name-bytes.js';
import { doubtLinkIfAborted } from '../process/giving-up.js';
import { cannotCopyAll } from './errors.js';
import { Exclusions } from './exclusions.js';
import { Confinement } from './local/confinement.js';
import type { Copied, TransferOptions, TransferResult, UploadOptions } from './types.js';

const DURING = 'copying. The destination is unchanged';

/** One upload, download or copy: what was asked for, and how far it has come. */
export class Transfer {
  readonly signal: AbortSignal;
  readonly overwrite: boolean;
  readonly verify: boolean;
  readonly exclusions: Exclusions;
  readonly confinement: Confinement;
  readonly #onProgress: TransferOptions['onProgress'];
  /** The source's entries that are not copied, though they were not excluded. */
  readonly leftOut = new Set<string>();
  readonly skipErrors: boolean;
  readonly #dryRun: boolean;
  readonly #failures = new Map<string, RemoteError>();
  readonly #warnings = new Set<string>();
  #sentBytes = 0;
  #bytes = 0;
  #totalBytes: number | undefined;

  static run<Result extends Copied>(
    connection: Connection,
    options: TransferOptions,
    work: (transfer: Transfer) => Promise<Result>,
  ): Promise<Result & TransferResult> {
    return withDeadline(options, async (signal) => {
      setMaxListeners(0, signal);
      const startedAt = performance.now();
      const transfer = new Transfer(options, signal);
      const copy = async (): Promise<Result> => {
        transfer.throwIfStopped();
        return work(transfer);
      };
      const copied = await doubtLinkIfAborted(connection, signal, copy());
      return transfer.#result(copied, performance.now() - startedAt);
    });
  }

  private constructor(options: UploadOptions, signal: AbortSignal) {
    this.signal = signal;
    this.overwrite = options.overwrite === true || options.mirror === true;
    this.skipErrors = options.skipErrors ?? false;
    this.#dryRun = options.dryRun ?? false;
    this.verify = options.verify ?? false;
    this.exclusions = new Exclusions(options.exclude ?? []);
    this.confinement = new Confinement(options.local);
    this.#onProgress = options.onProgress;
  }

  throwIfStopped(): void {
    if (this.signal.aborted) throw abortError(this.signal, DURING);
  }

  /** For a call that takes no signal, and changes nothing at the destination. */
  readonly wait = <T>(call: Promise<T>): Promise<T> => unlessAborted(call, this.signal, DURING);

  /** Starts the count of bytes anew, from those that have `arrived` already. */
  expect(totalBytes: number | undefined, arrived = 0): void {
    this.#bytes = arrived;
    this.#totalBytes = totalBytes;
  }

  /** What was sent on a guess that the host refused is no part of the transfer. */
  planAnew(): void {
    this.#sentBytes = 0;
  }

  advance(bytes: number): void {
    this.#bytes += bytes;
    this.#sentBytes += bytes;
    if (this.#totalBytes !== undefined) this.#totalBytes = Math.max(this.#totalBytes, this.#bytes);
    this.#onProgress?.({ bytes: this.#bytes, totalBytes: this.#totalBytes });
  }

  async *counted(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      this.advance(chunk.length);
      this.throwIfStopped();
      yield chunk;
    }
  }

  warn(text: string): void {
    this.#warnings.add(shownName(text.slice(0, 500)));
  }

  /** Once all that `exclude` could match has been seen. */
  warnOfExclusions(): void {
    for (const warning of this.exclusions.warnings()) this.warn(warning);
  }

  skipSpecial(path: string): void {
    this.leftOut.add(path);
    this.warn(`Left out ${path}: it is a FIFO, a socket or a device`);
  }

  /** Notes an entry that cannot be copied, so that all of them can be named at once. */
  fail(path: string, error: RemoteError): void {
    this.leftOut.add(path);
    this.#failures.set(path, error);
  }

  /** As `fail`, if the host refuses to read an entry inside the tree. */
  async tolerate(path: string, reading: Promise<unknown>): Promise<void> {
    try {
      await reading;
    } catch (error) {
      if (path === '' || !hasReason(error, 'EACCES', 'EPERM', 'ENOENT', 'EIO')) throw error;
      this.fail(path, error as RemoteError);
    }
  }

  throwIfFailed(): void {
    if (this.#failures.size > 0 && !this.skipErrors)
      throw cannotCopyAll([...this.#failures.values()]);
  }

  #result<Result extends Copied>(copied: Result, elapsedMs: number): Result & TransferResult {
    const skipped = Array.from(this.#failures.values(), ({ message }) =>
      shownName(`Skipped. ${message}`.slice(0, 500)),
    );
    const all = [...skipped, ...this.#warnings];
    const more = all.length > MOST_NAMED ? [`And ${all.length - MOST_NAMED} more`] : [];
    return {
      ...copied,
      filename: basename(copied.destination),
      sentBytes: this.#sentBytes,
      durationMs: Math.round(elapsedMs),
      averageSpeed: Math.round((copied.size * 1000) / elapsedMs),
      ...(this.verify && !this.#dryRun && { verified: true }),
      ...(skipped.length > 0 && { skipped: skipped.length }),
      ...(all.length > 0 && { warnings: [...all.slice(0, MOST_NAMED), ...more] }),
    };
  }
}
