// Puts a file back in its place, where a change that broke off has left a copy standing in for it.
import { SftpError, type SftpStats } from '@mcp-ssh/ssh-core';
import { childOf, folderOf, nameOf } from '../../paths/paths.js';
import { fileError } from '../errors.js';
import { newId } from '../plan-id.js';
import { isStage, looksLikeStandIn } from '../stand-ins.js';
import type { Change } from './change.js';
import { measureDisk } from './disks.js';
import { errorFromSftp, succeeds, unlessRefused } from './errors.js';
import { readFolder, type SftpContext } from './handles.js';
import { lockName, releaseLocks, takeLocks } from './locks.js';
import { hiddenName, rewrite } from './rewrite.js';
import { storeOf } from './store.js';

/** A larger folder takes many round trips to list. */
const LARGEST_LISTED = 64 * 1024;

interface Hidden {
  stats: SftpStats;
  scratch: string;
}

/** Whether a file looks like a stand-in, and has a stage beside it. A large folder is listed only if a lock is left there too. */
export async function mayStandIn(
  context: SftpContext,
  path: string,
  stats: SftpStats,
  { size = 0 }: SftpStats,
): Promise<boolean> {
  if (context.windows || !context.sftp.supports.hardlink || !looksLikeStandIn(stats)) return false;
  const lock = childOf(folderOf(path), lockName(path));
  if (size > LARGEST_LISTED && !(await succeeds(context.sftp.lstat(lock)))) return false;
  return (await stagesIn(context, folderOf(path))).length > 0;
}

/** `account` is the uid of the running account, if that is known. */
export async function mend(
  change: Change,
  paths: string[],
  account: number | undefined,
): Promise<boolean> {
  const { context } = change;
  change.id = newId();
  const hiddenIn = new Map<string, string[]>();
  let isMended = false;
  for (const path of paths) {
    const folder = folderOf(path);
    const hidden = hiddenIn.get(folder) ?? (await listHidden(context, folder, account));
    hiddenIn.set(folder, hidden);
    if (!(await findHidden(context, path, hidden))) continue;
    try {
      // A change that is still alive holds the lock, and puts the file back by itself.
      await takeLocks(change, { paths: [path], extraMinutes: 0, optional: false });
      const found = await findHidden(context, path, hidden);
      if (!found) continue;
      const job = { ...found, path, content: path, contentStats: found.stats };
      await rewrite(change, { ...job, attributes: {}, saveAs: undefined }).catch(
        async (error: unknown) => {
          throw (await lacksRoom(context, error, folder, found.stats))
            ? fileError('ENOSPC', 'mend', path)
            : errorFromSftp(error, 'mend', path);
        },
      );
      isMended = true;
    } finally {
      await releaseLocks(change);
    }
  }
  return isMended;
}

/** SFTP reports a full disk as it does any other failure. */
async function lacksRoom(
  context: SftpContext,
  error: unknown,
  folder: string,
  { size = 0 }: SftpStats,
): Promise<boolean> {
  if (!(error instanceof SftpError && error.status === 'failure')) return false;
  const disk = await measureDisk(context, folder);
  return disk !== undefined && disk.freeBytes < size;
}

async function stagesIn(context: SftpContext, folder: string): Promise<[string, SftpStats][]> {
  const entries = (await unlessRefused(readFolder(context, folder))) ?? [];
  return entries
    .filter(({ name, stats }) => isStage(name) && stats.type === 'directory')
    .map(({ name, stats }) => [childOf(folder, name), stats]);
}

/** Only in this account's own stages, since another's could lead root to write anywhere. */
async function listHidden(
  context: SftpContext,
  folder: string,
  account: number | undefined,
): Promise<string[]> {
  const hidden: string[] = [];
  for (const [stage, { uid, mode = 0o777 }] of await stagesIn(context, folder)) {
    const own = account ?? (await unlessRefused(context.sftp.stat(storeOf(context))))?.uid;
    if (mode & 0o077 || uid === undefined || uid !== own) continue;
    for (const { name } of (await unlessRefused(readFolder(context, stage))) ?? [])
      hidden.push(childOf(stage, name));
  }
  return hidden;
}

/** A stand-in is a link to content in the stage, which over SFTP shows only in that the two are alike. */
async function findHidden(
  { sftp }: SftpContext,
  path: string,
  candidates: string[],
): Promise<Hidden | undefined> {
  for (const candidate of candidates) {
    const [start, step] = /^(\d+)-\d+/.exec(nameOf(candidate)) ?? [];
    const stage = folderOf(candidate);
    const scratch = childOf(stage, start ?? '');
    if (!start || candidate !== hiddenName(scratch, path)) continue;
    const copies = ['new', 'old'].map((side) => `${stage}/${side}-${step}/${nameOf(path)}`);
    const [stats, original, ...contents] = await Promise.all(
      [path, candidate, ...copies].map((each) => unlessRefused(sftp.lstat(each))),
    );
    const isAlike = (other: SftpStats | undefined): boolean =>
      (['size', 'mtime', 'mode', 'uid'] as const).every((key) => other?.[key] === stats?.[key]);
    if (stats && original?.type === 'file' && original.uid === stats.uid && contents.some(isAlike))
      return { stats, scratch };
  }
  return undefined;
}
