// Keeps changes to one path apart, with the lock files that ../shell/locks.sh describes.
import { setTimeout as sleep } from 'node:timers/promises';
import { SftpError, type SftpStats } from '@mcp-ssh/ssh-core';
import { inParallel } from '../../in-parallel.js';
import { childOf, folderOf, nameOf } from '../../paths/paths.js';
import { heldByAnother } from '../change-errors.js';
import type { Change } from './change.js';
import { errorFromSftp, succeeds, unlessMissing, unlessRefused } from './errors.js';
import {
  allDone,
  modeFor,
  MOST_IN_FLIGHT,
  readFolder,
  readStart,
  writeNewFile,
  type SftpContext,
} from './handles.js';

const PATIENCE_MS = 10_000;
const PAUSE_MS = 100;
const USUAL_MINUTES = 2;
const LONGEST_NAME = 200;
const LONGEST_LINE = 200;
/** With no lock in the way, the folder itself refuses. Trying again covers one that has just gone. */
const MOST_REFUSALS = 3;

interface LockRequest {
  paths: string[];
  /** How much longer than usual the change may take. */
  extraMinutes: number;
  /** Whether to do without a lock that no folder has room for. */
  optional: boolean;
}

/** Takes all or none in each attempt, so two changes never wait for each other. */
export async function takeLocks(change: Change, request: LockRequest): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  const line = `# ${change.id} ${USUAL_MINUTES + request.extraMinutes}\n`;
  for (;;) {
    const busy: { path: string; lock: string }[] = [];
    const attempts = new Map<string, Promise<boolean>>();
    await inParallel(request.paths, MOST_IN_FLIGHT, async (path) => {
      let refusal: unknown;
      for (const lock of placesOf(change.context, path)) {
        const attempt = attempts.get(lock) ?? tryLock(change, lock, line);
        attempts.set(lock, attempt);
        try {
          if (!(await attempt)) busy.push({ path, lock });
          return;
        } catch (error) {
          if (!(error instanceof SftpError)) throw error;
          refusal ??= error;
        }
      }
      if (!request.optional) throw errorFromSftp(refusal, 'make a lock beside', path);
    });
    const [first] = busy;
    if (!first) return;
    await releaseLocks(change);
    if (performance.now() > deadline) throw heldByAnother(first.path, first.lock);
    await inParallel(busy, MOST_IN_FLIGHT, ({ lock }) => breakIfAbandoned(change, lock));
    await pause(change.context);
  }
}

export async function releaseLocks(change: Change): Promise<void> {
  const { context, locks, id } = change;
  await inParallel([...locks], MOST_IN_FLIGHT, async ([lock, state]) => {
    // Once the removal has been sent, a lock of that name may be another's.
    locks.set(lock, 'asked');
    if (usesClaims(change)) {
      await allDone([
        succeeds(context.sftp.unlink(childOf(lock, id))),
        succeeds(context.sftp.rmdir(lock)),
      ]);
    } else if (state === 'held' || (await isLeftByUs(change, lock))) {
      await succeeds(context.sftp.unlink(lock));
    }
    locks.delete(lock);
  });
}

/** Only a new file would show the server's clock, so this passes a lock that seems old by ours. */
export async function awaitLock(context: SftpContext, path: string): Promise<boolean> {
  const deadline = performance.now() + PATIENCE_MS;
  const [lock = ''] = placesOf(context, path);
  for (let hasWaited = false; ; hasWaited = true) {
    const stats = await unlessRefused(context.sftp.lstat(lock));
    if (
      !stats ||
      Math.abs(Date.now() / 1000 - (stats.mtime ?? 0)) >
        (await readLock(context, lock, stats)).seconds
    ) {
      return hasWaited;
    }
    if (performance.now() > deadline) throw heldByAnother(path, lock);
    await pause(context);
  }
}

/** A chroot seldom has a /tmp, so the home comes last. */
function placesOf({ home, windows }: SftpContext, path: string): string[] {
  const folders = [folderOf(path), ...(windows ? [] : ['/tmp']), home];
  return folders.map((folder) => childOf(folder, lockName(path)));
}

export function lockName(path: string): string {
  const name = Buffer.byteLength(nameOf(path)) > LONGEST_NAME ? 'long' : nameOf(path);
  return `.mcp-ssh-${name}.lock`;
}

function usesClaims({ server }: Change): boolean {
  return server.known.habits?.createsExclusively === false;
}

/** False if another change has it. */
async function tryLock(change: Change, lock: string, line: string): Promise<boolean> {
  const { context, locks, id } = change;
  for (let refusals = 1; ; refusals += 1) {
    locks.set(lock, 'asked');
    try {
      if (usesClaims(change)) return await claim(change, lock, line);
      await createLock(context, lock, line);
      break;
    } catch (error) {
      if (!(error instanceof SftpError)) throw error;
      locks.delete(lock);
      const stats = await unlessRefused(context.sftp.lstat(lock));
      if (stats && (await readLock(context, lock, stats)).holder === id) break;
      if (stats) return false;
      if (refusals >= MOST_REFUSALS) throw error;
    }
  }
  locks.set(lock, 'held');
  return true;
}

/** A full disk may refuse the line, and the lock still counts. */
async function createLock(context: SftpContext, lock: string, line: string): Promise<void> {
  const { sftp } = context;
  const handle = await sftp.open(lock, 'wx', modeFor(context, 0o644));
  await allDone([succeeds(sftp.write(handle, 0, Buffer.from(line))), succeeds(sftp.close(handle))]);
}

/**
 * Where nothing can be created exclusively, the lock is a folder. Each change puts a file in it,
 * then looks, and holds the lock if that file is alone. Of any two, at least one sees the other.
 */
async function claim({ context, id }: Change, lock: string, line: string): Promise<boolean> {
  await succeeds(context.sftp.mkdir(lock));
  await writeNewFile(context, childOf(lock, id), line);
  return (await readFolder(context, lock)).every(({ name }) => name === id);
}

/** The link may have been lost between making the file and writing its line. */
async function isLeftByUs({ context, id }: Change, lock: string): Promise<boolean> {
  const read = async (): Promise<string | undefined> => {
    const stats = await unlessRefused(context.sftp.lstat(lock));
    return stats && (await readLock(context, lock, stats)).holder;
  };
  const holder = await read();
  if (holder !== '') return holder === id;
  // Another change would write its line at once.
  await sleep(5 * PAUSE_MS);
  return (await read()) === '';
}

async function readLock(
  context: SftpContext,
  lock: string,
  { type }: SftpStats,
): Promise<{ holder: string | undefined; seconds: number }> {
  const line =
    type === 'file' ? await unlessRefused(readStart(context, lock, LONGEST_LINE)) : undefined;
  const [, holder = line && '', minutes] = /^# (\S+) (\d+)/.exec(String(line)) ?? [];
  return { holder, seconds: Number(minutes ?? USUAL_MINUTES) * 60 };
}

/** Under a lock of its own, or two could each remove what the other has just made. Its time is the server's clock. */
async function breakIfAbandoned(change: Change, lock: string): Promise<void> {
  const { context, id, litter } = change;
  const { sftp } = context;
  const removeIfOld = async (path: string, now: number): Promise<void> => {
    const stats = await unlessMissing(sftp.lstat(path));
    if (stats?.type === 'directory') {
      for (const { name } of await readFolder(context, path))
        await removeIfOld(childOf(path, name), now);
      await sftp.rmdir(path);
    } else if (
      stats &&
      now - (stats.mtime ?? now) > (await readLock(context, path, stats)).seconds
    ) {
      await sftp.unlink(path);
    }
  };
  const withNewFile = async (path: string, stale: string): Promise<boolean> => {
    if (!(await succeeds(createLock(context, path, '')))) return false;
    await unlessRefused(sftp.lstat(path).then(({ mtime = 0 }) => removeIfOld(stale, mtime)));
    await succeeds(sftp.unlink(path));
    return true;
  };
  if (await withNewFile(`${lock}.break`, lock)) return;
  const clock = `${lock}.${id}`;
  litter.set(clock, { files: [clock], folders: [] });
  await withNewFile(clock, `${lock}.break`);
  litter.delete(clock);
}

/** Its length varies, so that two changes do not keep meeting. */
function pause({ signal }: SftpContext): Promise<void> {
  return sleep(PAUSE_MS * (0.5 + Math.random()), undefined, { signal });
}
