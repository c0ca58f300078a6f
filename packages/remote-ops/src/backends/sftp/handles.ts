import type { Hash } from 'node:crypto';
import type { Sftp, SftpAttributes, SftpEntry, SftpHandle } from '@mcp-ssh/ssh-core';

/** SSH lets a channel have this much on its way, so on a long link speed takes more channels. */
export const WINDOW_BYTES = 2 * 1024 * 1024;
export const MOST_IN_FLIGHT = 64;
export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

/** The SFTP of one call. Long loops stop at its signal. */
export interface SftpContext {
  sftp: Sftp;
  home: string;
  windows: boolean;
  signal: AbortSignal | undefined;
  known?: { habits: { writesInPlace: boolean } | undefined };
}

/** Closes the handle whatever happens, even if `wait` gives up on its opening, and ignores the answer. */
export async function withHandle<T>(
  { sftp, wait }: { sftp: Sftp; wait?: (opening: Promise<SftpHandle>) => Promise<SftpHandle> },
  opening: Promise<SftpHandle>,
  work: (handle: SftpHandle) => Promise<T>,
): Promise<T> {
  try {
    return await work(await (wait?.(opening) ?? opening));
  } finally {
    opening.then((handle) => sftp.close(handle)).catch(() => undefined);
  }
}

/**
 * Yields up to `length` bytes. A server may answer with less than was asked, and a file may be
 * longer than its size, so only an empty answer is the end.
 */
export async function* readChunks(
  { sftp, signal }: Pick<SftpContext, 'sftp' | 'signal'>,
  handle: SftpHandle,
  from = 0,
  length = Infinity,
): AsyncGenerator<Buffer> {
  const end = from + length;
  let [position, step, count] = [from, sftp.maxReadBytes, 2];
  while (position < end) {
    signal?.throwIfAborted();
    const reads: Promise<Buffer>[] = [];
    for (let at = position; at < end && reads.length < count; at += step) {
      reads.push(sftp.read(handle, at, Math.min(step, end - at)));
    }
    const chunks = await Promise.all(reads);
    for (const [index, chunk] of chunks.entries()) {
      if (chunk.length === 0) return;
      yield chunk;
      position += chunk.length;
      if (chunk.length === step) continue;
      // What follows would leave a gap. If anything follows, this is the most that the server sends.
      if (chunks[index + 1]?.length) step = chunk.length;
      break;
    }
    count = Math.min(count * 4, MOST_IN_FLIGHT, Math.ceil(WINDOW_BYTES / step));
  }
}

export async function readRange(...range: Parameters<typeof readChunks>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of readChunks(...range)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export function readStart(context: SftpContext, path: string, length: number): Promise<Buffer> {
  return withHandle(context, context.sftp.open(path, 'r'), (file) =>
    readRange(context, file, 0, length),
  );
}

/** Writes from `position` on, with many requests in flight. None is left pending when it settles.
 * `onArrived` hears how far the file is written with no gap. */
export async function writeChunks(
  { sftp, signal }: SftpContext,
  handle: SftpHandle,
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  position = 0,
  onArrived?: (end: number) => void,
): Promise<void> {
  const writes: Promise<unknown>[] = [];
  let at = position;
  try {
    for await (const chunk of chunks) {
      for (let start = 0; start < chunk.length; start += sftp.maxWriteBytes) {
        signal?.throwIfAborted();
        const piece = chunk.subarray(start, start + sftp.maxWriteBytes);
        const end = at + start + piece.length;
        const write = allDone([writes.at(-1), sftp.write(handle, at + start, piece)]).then(() =>
          onArrived?.(end),
        );
        write.catch(() => undefined);
        if (writes.push(write) >= MOST_IN_FLIGHT) await writes.shift();
      }
      at += chunk.length;
    }
    await Promise.all(writes);
  } finally {
    await Promise.allSettled(writes);
  }
}

/**
 * Makes a file that must not exist yet. `fill` need only send its requests: what it gives back is
 * awaited along with the close, whose failure is a failure to write.
 */
export async function createFile(
  context: SftpContext,
  path: string,
  mode: number | undefined,
  fill: (handle: SftpHandle) => Promise<Promise<unknown>[]> | Promise<unknown>[],
): Promise<void> {
  const { sftp } = context;
  await withHandle(context, sftp.open(path, 'wx', modeFor(context, mode)), async (handle) => {
    await allDone([...(await fill(handle)), sftp.close(handle)]);
  });
}

/** Makes a private file that must not exist yet. */
export function writeNewFile(
  context: SftpContext,
  path: string,
  content: Buffer | string,
): Promise<void> {
  return createFile(context, path, PRIVATE_FILE, (handle) =>
    sendBytes(context, handle, Buffer.from(content)),
  );
}

/** Sends every write at once, for bytes that are in memory anyway. */
export function sendBytes(
  { sftp }: SftpContext,
  handle: SftpHandle,
  bytes: Buffer,
): Promise<void>[] {
  const writes: Promise<void>[] = [];
  for (let at = 0; at < bytes.length; at += sftp.maxWriteBytes) {
    writes.push(sftp.write(handle, at, bytes.subarray(at, at + sftp.maxWriteBytes)));
  }
  return writes;
}

/** Copies between the same positions of two files. Without `copy-data`, the bytes cross the link twice. */
export function copyRange(
  context: SftpContext,
  from: SftpHandle,
  to: SftpHandle,
  start: number,
  end: number,
): Promise<void> {
  const length = Math.max(0, end - start);
  if (context.sftp.supports.copyData) return context.sftp.copyData(from, to, start, length);
  return writeChunks(context, to, readChunks(context, from, start, length), start);
}

/** Feeds a file to a hash, which may have been fed others before. */
export function feedHash(
  context: Pick<SftpContext, 'sftp' | 'signal'>,
  path: string,
  hash: Hash,
): Promise<Hash> {
  return withHandle(context, context.sftp.open(path, 'r'), async (handle) => {
    for await (const chunk of readChunks(context, handle)) hash.update(chunk);
    return hash;
  });
}

/** On Windows a mode would replace the ACL that a new entry inherits. */
export function modeFor({ windows }: SftpContext, mode: number | undefined): SftpAttributes {
  return windows ? {} : { mode };
}

/** Like `Promise.all`, but nothing is still under way when it throws. */
export async function allDone<T extends readonly unknown[] | []>(
  calls: T,
): Promise<{ -readonly [Index in keyof T]: Awaited<T[Index]> }> {
  await Promise.allSettled(calls);
  return Promise.all(calls);
}

/** `checkCount` can throw, to end a listing that grows too long. */
export function readFolder(
  context: Pick<SftpContext, 'sftp' | 'signal'>,
  path: string,
  checkCount?: (count: number) => void,
): Promise<SftpEntry[]> {
  return withHandle(context, context.sftp.opendir(path), async (handle) => {
    const entries: SftpEntry[] = [];
    for (let count = 2; ; count = Math.min(count * 4, MOST_IN_FLIGHT)) {
      context.signal?.throwIfAborted();
      const asked = Array.from({ length: count }, () => context.sftp.readdir(handle));
      const batches = await Promise.all(asked);
      for (const entry of batches.flat()) if (entry) entries.push(entry);
      checkCount?.(entries.length);
      if (batches.includes(undefined)) break;
    }
    // A name can come twice, as when the folder changes while it is read.
    return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
  });
}
