import { createHash, type Hash } from 'node:crypto';
import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  read,
  readSync,
  write,
  writeSync,
  type BigIntStats,
} from 'node:fs';
import { promisify } from 'node:util';
import { sourceRewritten } from '../../backends/errors.js';
import { sourceShrank } from '../errors.js';
import type { Hashes } from '../source.js';
import type { Transfer } from '../transfer.js';
import type { Entry } from '../types.js';
import { fromLocal, localError, locally } from './errors.js';
import { onDisk } from './on-disk.js';
import { paceOf } from './pace.js';
import { ReadLog } from './read-log.js';

/** Below this, a trip to the thread pool costs more than the call itself. */
const SMALL_BYTES = 64 * 1024;
const CHUNK_BYTES = 1024 * 1024;
const FOR_READING = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

const [readLater, writeLater] = [promisify(read), promisify(write)];

/** A regular local file that is open for reading. It may grow meanwhile, but a rewrite is an error. */
export class SourceFile {
  readonly path: string;
  readonly size: number;
  readonly #fd: number;
  readonly #opened: BigIntStats;
  #unchecked = new ReadLog();
  #uncheckedBytes = 0;

  /** The path was checked a moment ago, so a link or FIFO that has taken its place is refused. */
  static use<T>(path: string, work: (file: SourceFile) => Promise<T>): Promise<T> {
    return locally(path, async () => {
      const fd = openSync(onDisk(path), FOR_READING);
      try {
        const file = new SourceFile(path, fd);
        const result = await work(file);
        await file.#checkNotRewritten();
        return result;
      } finally {
        closeSync(fd);
      }
    });
  }

  private constructor(path: string, fd: number) {
    const stats = (this.#opened = fstatSync(fd, { bigint: true }));
    if (!stats.isFile()) throw localError('EINVAL', 'it is not a regular file or a folder', path);
    this.path = path;
    this.size = Number(stats.size);
    this.#fd = fd;
  }

  /** Fills all of `buffer`. The read that completes the file checks it, before a host can have it all. */
  async readAt(buffer: Buffer, position: number): Promise<Buffer> {
    this.#unchecked.add(await this.#fill(buffer, position), position);
    if ((this.#uncheckedBytes += buffer.length) >= this.size) await this.#checkNotRewritten();
    return buffer;
  }

  async #checkNotRewritten(): Promise<void> {
    if (this.#uncheckedBytes === 0) return;
    const log = this.#unchecked;
    [this.#unchecked, this.#uncheckedBytes] = [new ReadLog(), 0];
    const [then, now] = [this.#opened, fstatSync(this.#fd, { bigint: true })];
    const isSame = now.size === then.size && now.mtimeNs === then.mtimeNs;
    if (isSame && now.ctimeNs === then.ctimeNs) return;
    // Only the content tells a log that grew from a longer rewrite, or a chmod from a time set back.
    const mayHold = isSame || now.size > then.size;
    if (mayHold && (await log.stillHolds((buffer, at) => this.#fill(buffer, at)))) return;
    throw sourceRewritten(this.path);
  }

  async #fill(buffer: Buffer, position: number): Promise<Buffer> {
    for (let done = 0; done < buffer.length;) {
      const rest = [this.#fd, buffer, done, buffer.length - done, position + done] as const;
      const count =
        buffer.length < SMALL_BYTES ? readSync(...rest) : (await readLater(...rest)).bytesRead;
      if (count === 0) throw sourceShrank(this.path, this.size, position + done);
      done += count;
    }
    return buffer;
  }

  /** As much as the file held when it was opened. */
  async *chunks(from = 0, end = this.size): AsyncGenerator<Buffer> {
    for (let position = from; position < end; position += CHUNK_BYTES) {
      yield this.readAt(Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - position)), position);
    }
  }
}

export async function writeAt(fd: number, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length;) {
    const rest = [fd, bytes, done, bytes.length - done, position + done] as const;
    done +=
      bytes.length < SMALL_BYTES ? writeSync(...rest) : (await writeLater(...rest)).bytesWritten;
  }
}

/** The SHA-256 of these files, one after another. */
export async function digestOf(paths: readonly string[], transfer: Transfer): Promise<string> {
  const hash = createHash('sha256');
  const pace = paceOf(transfer);
  for (const path of paths) {
    await pace.pause();
    await SourceFile.use(path, (file) => feed(hash, file.chunks(), transfer));
  }
  return hash.digest('hex');
}

/** Undefined if the file is too short. */
export function digestOfPart(
  path: string,
  from: number,
  length: number,
  transfer: Transfer,
): Promise<string | undefined> {
  return SourceFile.use(path, async (file) => {
    if (from + length > file.size) return undefined;
    return (await feed(createHash('sha256'), file.chunks(from, from + length), transfer)).digest(
      'hex',
    );
  });
}

/** The SHA-256 of each file. */
export async function hashesOf(
  files: Entry[],
  locate: (file: Entry) => string,
  transfer: Transfer,
): Promise<Hashes> {
  const hashes: Hashes = new Map();
  const pace = paceOf(transfer);
  const buffer = Buffer.allocUnsafe(SMALL_BYTES);
  for (const entry of files) {
    await pace.pause();
    const path = locate(entry);
    const whole = entry.size < SMALL_BYTES ? readSmall(path, buffer) : undefined;
    const hash = createHash('sha256');
    if (whole?.length === entry.size) hash.update(whole);
    else await SourceFile.use(path, (file) => feed(hash, file.chunks(), transfer));
    hashes.set(entry, hash.digest('hex'));
  }
  return hashes;
}

/** One read needs no watching, which would cost more than the read. */
function readSmall(path: string, buffer: Buffer): Buffer {
  let fd: number | undefined;
  try {
    fd = openSync(onDisk(path), FOR_READING);
    return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, 0));
  } catch (error) {
    throw fromLocal(error, path);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

async function feed(hash: Hash, chunks: AsyncIterable<Buffer>, transfer: Transfer): Promise<Hash> {
  for await (const chunk of chunks) {
    transfer.throwIfStopped();
    hash.update(chunk);
  }
  return hash;
}
