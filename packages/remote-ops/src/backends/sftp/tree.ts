// Walks, removes, copies and moves whole trees. None of it follows a link.
import { SftpError, type SftpEntry, type SftpStats } from '@mcp-ssh/ssh-core';
import { RemoteError } from '../../errors.js';
import { inParallel } from '../../in-parallel.js';
import { childOf, folderOf } from '../../paths/paths.js';
import { makeLike, timesOf } from './attributes.js';
import { diskOf, disksDiffer, refusesRename } from './disks.js';
import { isDenial, succeeds, unlessMissing, unlessRefused } from './errors.js';
import {
  allDone,
  copyRange,
  createFile,
  modeFor,
  MOST_IN_FLIGHT,
  PRIVATE_FILE,
  PRIVATE_FOLDER,
  readFolder,
  withHandle,
  type SftpContext,
} from './handles.js';
import { copyLink, mayFollowLinks } from './links.js';

const SET_ASIDE = /\/old-\d+\//;

export interface Tree {
  /** All that is inside, by its full path. A folder comes before what it holds. */
  entries: Map<string, SftpStats>;
  /** The folders that could not be listed, and why. */
  unlisted: Map<string, SftpError>;
}

/** On Windows a backslash in a listed name would lead out of its folder. */
export function entryPath({ windows }: SftpContext, folder: string, { name }: SftpEntry): string {
  if (!windows || !name.includes('\\')) return childOf(folder, name);
  throw new RemoteError('EFS', `The server listed a name that no file in ${folder} can have`, {
    hint: "Check the host's SFTP server.",
  });
}

/** Lists a folder, and each one inside it that `enters` lets it into. */
export async function walk(
  context: SftpContext,
  root: string,
  enters: (folder: string, stats: SftpStats) => Promise<boolean> | boolean = () => true,
): Promise<Tree> {
  const tree: Tree = { entries: new Map(), unlisted: new Map() };
  for (let level = [root]; level.length > 0;) {
    const next: string[] = [];
    await inParallel(level, MOST_IN_FLIGHT, async (folder) => {
      try {
        // Some servers list a link as what it leads to.
        const stats = await context.sftp.lstat(folder);
        if (folder !== root) tree.entries.set(folder, stats);
        if (stats.type !== 'directory' || !(await enters(folder, stats))) return;
        for (const entry of await readFolder(context, folder)) {
          const path = entryPath(context, folder, entry);
          tree.entries.set(path, entry.stats);
          if (entry.stats.type === 'directory') next.push(path);
        }
      } catch (error) {
        if (!(error instanceof SftpError)) throw error;
        tree.unlisted.set(folder, error);
      }
    });
    level = next;
  }
  return tree;
}

/** Groups paths by their depth, shallowest first, since a folder and what it holds cannot be worked on at once. */
export function byDepth<T>(items: Iterable<T>, pathOf: (item: T) => string): T[][] {
  const levels: T[][] = [];
  for (const item of items) (levels[pathOf(item).split('/').length] ??= []).push(item);
  return Object.values(levels);
}

/** Removes whatever is at a path, if anything, and stops at a mount point. In a stage or a journal, only what was set aside can hold one. */
export async function removeTree(
  context: SftpContext,
  root: string,
  { isOurs = true } = {},
): Promise<void> {
  const { sftp, windows } = context;
  const [stats, disk] = await allDone([
    unlessMissing(sftp.lstat(root)),
    diskOf(context, folderOf(root)),
  ]);
  if (!stats) return;
  const { entries } = await walk(context, root, async (folder, { mode = PRIVATE_FOLDER }) => {
    // Should a Windows junction show as a folder, rmdir takes it without what it leads to.
    if (windows) return !(await succeeds(sftp.rmdir(folder)));
    if (disksDiffer(disk, await diskOf(context, folder))) return false;
    if ((!isOurs || SET_ASIDE.test(folder)) && (await refusesRename(context, folder))) return false;
    if ((mode & PRIVATE_FOLDER) !== PRIVATE_FOLDER)
      await succeeds(sftp.setstat(folder, { mode: mode | PRIVATE_FOLDER }));
    return true;
  });
  for (const level of byDepth(entries.set(root, stats), ([path]) => path).reverse()) {
    await inParallel(level, MOST_IN_FLIGHT, ([path, { type }]) =>
      unlessMissing(type === 'directory' ? sftp.rmdir(path) : unlink(context, path)),
    );
  }
}

/** Renames an entry to a name that is free. */
export async function moveEntry(context: SftpContext, from: string, to: string): Promise<void> {
  const { sftp, windows } = context;
  const stats = mayFollowLinks(context) ? await sftp.lstat(from) : undefined;
  if (stats?.type === 'symlink') {
    await copyLink(context, from, to, stats.size);
    return sftp.unlink(from);
  }
  try {
    await sftp.rename(from, to);
  } catch (error) {
    // Only a folder that can be written can get a new parent.
    const { type, mode = 0o200 } =
      (isDenial(error) && !windows && (await unlessRefused(sftp.lstat(from)))) || {};
    if (type !== 'directory' || mode & 0o200) throw error;
    const [, isMoved] = await allDone([
      succeeds(sftp.setstat(from, { mode: mode | 0o200 })),
      succeeds(sftp.rename(from, to)),
    ]);
    await succeeds(sftp.setstat(isMoved ? to : from, { mode }));
    if (!isMoved) throw error;
  }
}

/** Copies a folder to a name that is free. False unless the copy has every entry, mode and owner. */
export async function copyTree(context: SftpContext, from: string, to: string): Promise<boolean> {
  const { sftp } = context;
  const { entries, unlisted } = await walk(context, from);
  if (unlisted.size > 0 || [...entries.values()].some(({ type }) => type === 'other')) return false;
  const copyOf = (path: string): string => to + path.slice(from.length);
  const levels = byDepth(entries, ([path]) => path);
  const likenesses: boolean[] = [];
  await sftp.mkdir(to, modeFor(context, PRIVATE_FOLDER));
  for (const level of levels) {
    await inParallel(level, MOST_IN_FLIGHT, async ([path, { type, size = 0 }]) => {
      if (type === 'directory') return sftp.mkdir(copyOf(path), modeFor(context, PRIVATE_FOLDER));
      if (type === 'file') return copyFile(context, path, copyOf(path), size);
      return copyLink(context, path, copyOf(path), size);
    });
  }
  for (const level of levels.reverse()) {
    await inParallel(level, MOST_IN_FLIGHT, async ([path, stats]) => {
      if (stats.type !== 'symlink')
        return likenesses.push(await makeLike(context, copyOf(path), stats));
      const { uid, gid, mtime } = stats;
      const owner = uid === undefined || gid === undefined ? undefined : { uid, gid };
      return succeeds(sftp.lsetstat(copyOf(path), { owner, ...timesOf(mtime) }));
    });
  }
  return likenesses.every(Boolean);
}

export function copyFile(
  context: SftpContext,
  from: string,
  to: string,
  size: number,
): Promise<void> {
  return withHandle(context, context.sftp.open(from, 'r'), (source) =>
    createFile(context, to, PRIVATE_FILE, async (copy) => {
      await copyRange(context, source, copy, 0, size);
      return [];
    }),
  );
}

async function unlink({ sftp, windows }: SftpContext, path: string): Promise<void> {
  try {
    await sftp.unlink(path);
  } catch (error) {
    // On Windows a link to a folder is removed as a folder.
    if (!windows || !(await succeeds(sftp.rmdir(path)))) throw error;
  }
}
