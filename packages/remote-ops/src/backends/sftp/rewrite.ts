// Writes a file in place. SFTP cannot see ACLs, labels or other links, so only the file's own inode
// keeps them. Meanwhile a whole copy stands in for it where the server allows, so that neither a
// reader nor a lost link finds it torn. Only the owner may open that, since an ACL can shut out anyone else.
import { hasCode, SftpError, type SftpHandle, type SftpStats } from '@mcp-ssh/ssh-core';
import { childOf, nameOf } from '../../paths/paths.js';
import { UNSEEN_CAPABILITIES } from '../extended.js';
import type { Attributes } from '../plan.js';
import { LARGEST_FILE } from '../survey.js';
import { makeLike, setAttributes, timesOf } from './attributes.js';
import type { Change } from './change.js';
import { isDenial, succeeds, unlessMissing, unlessRefused } from './errors.js';
import {
  allDone,
  copyRange,
  readStart,
  sendBytes,
  withHandle,
  writeNewFile,
  type SftpContext,
} from './handles.js';
import { IN_PLACE } from './stage.js';
import { copyFile } from './tree.js';

const LONGEST_MARK = 100;
const LONGEST_NAME = 200;
const ELF = '\x7fELF';
/** Without `copy-data`, content of up to this size is fetched first, so that it can be written at once. */
const LARGEST_FETCHED = 1024 * 1024;

export interface Rewrite {
  path: string;
  stats: SftpStats;
  /** The file that holds what it is to hold. */
  content: string;
  contentStats: SftpStats;
  /** The mode and owner that go with that. */
  attributes: Attributes;
  /** Where a copy of what it holds now goes. None is made while a change is taken back. */
  saveAs: { folder: string; name: string } | undefined;
  /** How the temporary names in the stage start. */
  scratch: string;
}

/** The mode and owner of content that is marked to be written in place. Undefined if it is not marked. */
export async function readMark(
  context: SftpContext,
  folder: string,
  name: string,
): Promise<Attributes | undefined> {
  const mark = await unlessMissing(
    readStart(context, childOf(folder + IN_PLACE, name), LONGEST_MARK),
  );
  if (!mark) return undefined;
  const [, mode, uid, gid] = /^([0-7]*),(\d*):?(\d*)/.exec(String(mark)) ?? [];
  const parse = (digits: string | undefined, radix: number): number | undefined =>
    digits ? parseInt(digits, radix) : undefined;
  return { mode: parse(mode, 8), uid: parse(uid, 10), gid: parse(gid, 10) };
}

/** The name that a file has while a copy stands in for it. By its end a later change can tell whose it is. */
export function hiddenName(scratch: string, path: string): string {
  const name = nameOf(path);
  return `${scratch}-original-${Buffer.byteLength(name) > LONGEST_NAME ? '' : name}`;
}

/** False, with nothing changed, if the file is busy, as a running program is. */
export async function rewrite(change: Change, job: Rewrite): Promise<boolean> {
  const { context } = change;
  const { sftp } = context;
  const { path, content, scratch } = job;
  const hidden = hiddenName(scratch, path);
  // An attempt that broke off may have left it out of sight.
  const left = await unlessMissing(sftp.lstat(hidden));
  const stats = left ?? job.stats;
  const opening = openForWriting(context, left ? hidden : path, stats, job.attributes);
  const isOpen = await opening.then(
    () => true,
    (error: unknown) => {
      if (error instanceof SftpError && error.status === 'failure') return false;
      throw error;
    },
  );
  if (!isOpen) return false;

  await withHandle(context, opening, (target) =>
    withHandle(context, sftp.open(content, 'r'), async (source) => {
      const [isSaved, standIn] = await allDone([
        saveCopy(change, job),
        left ? undefined : prepareStandIn(context, job),
        warnOfCapabilities(change, job),
      ]);
      if (!isSaved) change.beyondRecall.add(path);
      const hasWayBack = isSaved && job.saveAs !== undefined;
      if (standIn && hasWayBack && (await writeAtOnce(context, job, standIn, source, target)))
        return;
      // Whoever mends a stand-in goes by the hidden file's mode, so that is narrowed first.
      const mode = narrowerMode({ ...job, stats });
      if (standIn && mode !== undefined) await succeeds(sftp.setstat(path, { mode }));
      const isHidden =
        left !== undefined ||
        (standIn !== undefined && (await succeeds(sftp.posixRename(standIn, path))));
      const inode = isHidden ? hidden : path;
      await makeRoom(context, { ...job, stats }, inode, source, target).catch(
        async (error: unknown) => {
          if (!left && !hasCode(error, 'ECONN')) await putBackUntouched(change, job, inode, target);
          throw error;
        },
      );
      await writeOver(context, { ...job, stats }, inode, source, target);
      if (isHidden) await sftp.posixRename(hidden, path);
      await allDone([hidden, `${scratch}-stand-in`].map((name) => succeeds(sftp.unlink(name))));
    }),
  );
  return true;
}

/** Only a compiled program can use capabilities. */
async function warnOfCapabilities({ context, warnings }: Change, job: Rewrite): Promise<void> {
  if (context.windows || !((job.stats.mode ?? 0) & 0o111)) return;
  const starts = await allDone(
    [job.path, job.content].map((path) => unlessRefused(readStart(context, path, ELF.length))),
  );
  if (starts.some((start) => String(start) === ELF)) warnings.add(UNSEEN_CAPABILITIES);
}

/** Says whether there is a copy, or none is called for. It gets its name last, so one which is there is whole. */
export async function saveCopy(
  change: Change,
  { path, stats, saveAs, scratch }: Pick<Rewrite, 'path' | 'stats' | 'saveAs' | 'scratch'>,
): Promise<boolean> {
  if (!saveAs || change.copies.has(scratch)) return true;
  const { context, needsOldContent, journal } = change;
  const { sftp } = context;
  const { size = 0, mode, uid = '', gid = '' } = stats;
  const known = change.oldContent.get(path);
  const isCheap = sftp.supports.copyData
    ? journal !== undefined || size <= LARGEST_FILE
    : known !== undefined;
  const [copy, marks] = [`${scratch}-copy`, saveAs.folder + IN_PLACE];
  const save = async (): Promise<void> => {
    await allDone([
      known && !sftp.supports.copyData
        ? writeNewFile(context, copy, known)
        : copyFile(context, path, copy, size),
      succeeds(sftp.mkdir(marks)),
      writeNewFile(
        context,
        childOf(marks, saveAs.name),
        `${mode?.toString(8) ?? ''},${uid === '' ? '' : `${uid}:${gid}`}\n`,
      ),
    ]);
    await allDone([
      succeeds(sftp.setstat(copy, timesOf(stats.mtime))),
      sftp.rename(copy, childOf(saveAs.folder, saveAs.name)),
    ]);
    change.copies.add(scratch);
  };
  if (needsOldContent) await save();
  else if (!isCheap || change.beyondRecall.has(path) || !(await succeeds(save()))) {
    change.unsaved = true;
    await succeeds(sftp.unlink(copy));
    return false;
  }
  return true;
}

/** A file that is to get another mode may have been made read-only by the change that is being taken back. */
async function openForWriting(
  { sftp }: SftpContext,
  path: string,
  { mode = 0 }: SftpStats,
  wanted: Attributes,
): Promise<SftpHandle> {
  try {
    return await sftp.open(path, 'rewrite');
  } catch (error) {
    if (!isDenial(error) || wanted.mode === undefined || mode & 0o200) throw error;
    const [, handle] = await allDone([
      succeeds(sftp.setstat(path, { mode: mode | 0o200 })),
      unlessRefused(sftp.open(path, 'rewrite')),
      succeeds(sftp.setstat(path, { mode })),
    ]);
    if (!handle) throw error;
    return handle;
  }
}

/** Links the file out of sight, and readies a copy with its owner. Undefined where either cannot be done. */
async function prepareStandIn(
  context: SftpContext,
  { path, stats, content, contentStats, attributes, scratch }: Rewrite,
): Promise<string | undefined> {
  const { sftp, windows } = context;
  if (windows || !sftp.supports.hardlink || !sftp.supports.posixRename || stats.mode === undefined)
    return undefined;
  const standIn = `${scratch}-stand-in`;
  const mode = (stats.mode & (attributes.mode ?? stats.mode) & 0o700) | 0o400;
  const ready = await allDone([
    succeeds(sftp.hardlink(path, hiddenName(scratch, path))),
    succeeds(sftp.hardlink(content, standIn)),
    unlessRefused(makeLike(context, standIn, { ...stats, mode, mtime: contentStats.mtime })),
  ]);
  return ready.every(Boolean) ? standIn : undefined;
}

/**
 * Sends every request without waiting for the one before, so that other accounts are shut out for no
 * round trip. A failure leaves the file for a revert to mend. False, with nothing sent, if that cannot be done.
 */
async function writeAtOnce(
  context: SftpContext,
  job: Rewrite,
  standIn: string,
  source: SftpHandle,
  target: SftpHandle,
): Promise<boolean> {
  const { sftp } = context;
  const { path, content, contentStats, stats, attributes, scratch } = job;
  const { size = 0 } = contentStats;
  const { mode = stats.mode, uid = stats.uid, gid = stats.gid } = attributes;
  if (mode !== stats.mode || uid !== stats.uid || gid !== stats.gid) return false;
  if (!sftp.supports.copyData && size > LARGEST_FETCHED) return false;
  const bytes = sftp.supports.copyData ? undefined : await readStart(context, content, size);
  const hidden = hiddenName(scratch, path);
  await allDone([
    succeeds(sftp.posixRename(standIn, path)),
    ...(bytes ? sendBytes(context, target, bytes) : [copyRange(context, source, target, 0, size)]),
    ...finishWriting(context, { ...job, attributes: {} }, hidden, target),
    sftp.posixRename(hidden, path),
    ...[hidden, standIn].map((name) => succeeds(sftp.unlink(name))),
  ]);
  return true;
}

/**
 * While it is written, the file is open to no one that either mode shuts out. It grows first, so
 * that a full disk shows while the old bytes are all there.
 */
async function makeRoom(
  context: SftpContext,
  job: Rewrite,
  inode: string,
  source: SftpHandle,
  target: SftpHandle,
): Promise<void> {
  const { path, stats, contentStats, attributes } = job;
  await setAttributes(context, inode, { ...attributes, mode: narrowerMode(job) }, path);
  await copyRange(context, source, target, stats.size ?? 0, contentStats.size ?? 0);
}

/** What both the old mode and the new allow, if there is a new one. */
function narrowerMode({ stats, attributes: { mode } }: Rewrite): number | undefined {
  return mode === undefined ? mode : mode & (stats.mode ?? mode);
}

async function putBackUntouched(
  change: Change,
  { path, stats, saveAs }: Rewrite,
  inode: string,
  target: SftpHandle,
): Promise<void> {
  const { context } = change;
  const { sftp } = context;
  await sftp.fsetstat(target, { size: stats.size });
  await makeLike(context, inode, stats);
  if (inode !== path) await sftp.posixRename(inode, path);
  change.beyondRecall.delete(path);
  if (saveAs) await succeeds(sftp.unlink(childOf(saveAs.folder, saveAs.name)));
}

async function writeOver(
  context: SftpContext,
  job: Rewrite,
  inode: string,
  source: SftpHandle,
  target: SftpHandle,
): Promise<void> {
  const { path, stats, contentStats, attributes } = job;
  await copyRange(context, source, target, 0, Math.min(contentStats.size ?? 0, stats.size ?? 0));
  await allDone(finishWriting(context, job, inode, target));
  await setAttributes(context, inode, { mode: attributes.mode }, path);
}

function finishWriting(
  { sftp }: SftpContext,
  { stats, contentStats, attributes }: Rewrite,
  inode: string,
  target: SftpHandle,
): unknown[] {
  const [{ size: oldSize = 0, mode: oldMode = 0 }, { size = 0 }] = [stats, contentStats];
  return [
    size < oldSize && sftp.fsetstat(target, { size }),
    sftp.supports.fsync && succeeds(sftp.fsync(target)),
    sftp.close(target),
    // Only a file's owner may set its time, or the setuid that a write clears.
    succeeds(sftp.setstat(inode, timesOf(contentStats.mtime))),
    attributes.mode === undefined &&
      oldMode > 0o777 &&
      succeeds(sftp.setstat(inode, { mode: oldMode })),
  ];
}
