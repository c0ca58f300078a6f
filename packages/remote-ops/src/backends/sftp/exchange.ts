// The one way that an entry changes: what is staged under a name takes the place of what the folder
// holds, and that is set aside. Either may be missing. The other way round, it takes itself back.
import type { SftpStats } from '@mcp-ssh/ssh-core';
import { inParallel } from '../../in-parallel.js';
import { childOf, folderOf, nameOf } from '../../paths/paths.js';
import { changedMeanwhile, mayLoseAcl } from '../change-errors.js';
import { fileError } from '../errors.js';
import { aclMayGrant, swappedUnseen } from '../extended.js';
import type { Attributes, Plan } from '../plan.js';
import { makeLike, setAttributes } from './attributes.js';
import type { Change } from './change.js';
import { blaming, succeeds, unlessMissing, unlessRefused } from './errors.js';
import { allDone, MOST_IN_FLIGHT, readFolder, type SftpContext } from './handles.js';
import { isInBothPlaces, mayFollowLinks } from './links.js';
import { hiddenName, readMark, rewrite, saveCopy, type Rewrite } from './rewrite.js';
import { IN_PLACE, type StagedStep } from './stage.js';
import { moveEntry } from './tree.js';

/** One name, in the three places where it can be. */
interface Entry {
  name: string;
  path: string;
  incoming: string;
  outgoing: string;
  stats: SftpStats | undefined;
  incomingStats: SftpStats | undefined;
  scratch: string;
}

export function exchange(
  change: Change,
  staged: StagedStep,
  { action, undoes }: Plan,
): Promise<void> {
  const { step, newEntries, oldEntries } = staged;
  const source = 'source' in step ? step.source : undefined;
  const asked = ('attributes' in step && step.attributes) || {};
  return eachName(change, staged, action, async (name, index) => {
    const [entry, mark] = await allDone([
      look(change.context, staged, name, index, [newEntries, oldEntries]),
      source && 'savedIn' in source ? readMark(change.context, newEntries, name) : undefined,
    ]);
    if (change.skipped.has(entry.path)) return;
    const { stats } = entry;
    // An undo does not find a link that the server would not make.
    const isAsPlanned = { add: !stats, remove: stats ?? undoes, overwrite: stats?.type === 'file' };
    if (step.kind in isAsPlanned && !isAsPlanned[step.kind as keyof typeof isAsPlanned])
      throw changedMeanwhile(entry.path);
    const isContent = step.kind === 'overwrite' && source !== undefined && 'items' in source;
    await put(change, entry, isContent ? asked : mark, { folder: oldEntries, name });
  });
}

/** Writing one name of a file changes the others, so all are copied before the first is written. */
export async function saveHardLinked(change: Change, staged: StagedStep): Promise<void> {
  const { step, folder, newEntries, oldEntries } = staged;
  if (step.kind !== 'overwrite') return;
  await eachName(change, staged, 'save', async (name, index) => {
    if (!change.hardLinked.has(childOf(folder, name))) return;
    const { path, stats, scratch } = await look(change.context, staged, name, index, [
      newEntries,
      oldEntries,
    ]);
    if (stats?.type === 'file')
      await saveCopy(change, { path, stats, scratch, saveAs: { folder: oldEntries, name } });
  });
}

/** Goes by what is where, so it also takes back a step that broke off anywhere. */
export function exchangeBack(change: Change, staged: StagedStep, action: string): Promise<void> {
  const { context } = change;
  const { step, newEntries, oldEntries } = staged;
  return eachName(change, staged, action, async (name, index) => {
    const [path, unused] = [childOf(staged.folder, name), childOf(newEntries, name)];
    if (await isInBothPlaces(context, path, unused)) {
      if (step.kind === 'add') await context.sftp.unlink(path);
      else if (await succeeds(context.sftp.lstat(childOf(oldEntries, name))))
        await context.sftp.unlink(unused);
    }
    const [entry, mark, isUnused] = await allDone([
      look(context, staged, name, index, [oldEntries, newEntries]),
      readMark(context, oldEntries, name),
      unlessMissing(context.sftp.lstat(unused)),
    ]);
    if (change.skipped.has(entry.path) || change.beyondRecall.has(entry.path)) return;
    const { stats, incomingStats } = entry;
    if (incomingStats) {
      // A file that was linked out, and then not replaced after all, is in three places.
      if (!stats || mark || (!isUnused && step.kind !== 'move'))
        await put(change, entry, mark, undefined);
    } else if (stats && !isUnused && step.kind === 'add') {
      await moveEntry(context, entry.path, entry.outgoing);
    }
  });
}

/** Renames over a file or a link, which is set aside first. It is never absent where the server has hard links. */
export async function renameOver(
  context: SftpContext,
  from: string,
  path: string,
  stats: SftpStats,
  aside: string,
): Promise<void> {
  const { sftp } = context;
  const isPlain =
    !mayFollowLinks(context) || (stats.type === 'file' && (await sftp.lstat(from)).type === 'file');
  if (isPlain && sftp.supports.posixRename && (await succeeds(sftp.hardlink(path, aside)))) {
    // Some systems link to what a symlink leads to.
    if (stats.type === 'file' || (await sftp.lstat(aside)).type === stats.type)
      return sftp.posixRename(from, path);
    await sftp.unlink(aside);
  }
  await moveEntry(context, path, aside);
  await moveEntry(context, from, path);
}

function eachName(
  change: Change,
  { folder, names }: StagedStep,
  action: string,
  work: (name: string, index: number) => Promise<void>,
): Promise<void> {
  return inParallel([...names.entries()], MOST_IN_FLIGHT, ([index, name]) =>
    blaming(
      action,
      childOf(folder, name),
      change.inTurn(childOf(folder, name), () => work(name, index)),
    ),
  );
}

async function look(
  { sftp }: SftpContext,
  { folder, stage, number }: StagedStep,
  name: string,
  index: number,
  [from, to]: [string, string],
): Promise<Entry> {
  const [path, incoming, outgoing] = [
    childOf(folder, name),
    childOf(from, name),
    childOf(to, name),
  ];
  const [stats, incomingStats] = await allDone([
    unlessMissing(sftp.lstat(path)),
    unlessMissing(sftp.lstat(incoming)),
  ]);
  return {
    name,
    path,
    incoming,
    outgoing,
    stats,
    incomingStats,
    scratch: `${stage}/${number}-${index}`,
  };
}

/** With `inPlace`, what comes in is content, and those are the attributes that go with it. */
async function put(
  change: Change,
  entry: Entry,
  inPlace: Attributes | undefined,
  saveAs: Rewrite['saveAs'],
): Promise<void> {
  const { context } = change;
  const { path, incoming, outgoing, stats, incomingStats, scratch } = entry;
  if (inPlace && incomingStats && stats?.type === 'file') {
    const job = {
      path,
      stats,
      content: incoming,
      contentStats: incomingStats,
      attributes: inPlace,
      saveAs,
      scratch,
    };
    if (change.server.known.habits?.writesInPlace && (await rewrite(change, job))) return;
    return swapContent(change, entry, job);
  }
  if (inPlace && incomingStats) await becomeFile(context, entry, inPlace);
  if (stats && incomingStats && stats.type !== 'directory' && incomingStats.type !== 'directory') {
    return renameOver(context, incoming, path, stats, outgoing);
  }
  if (stats) await moveEntry(context, path, outgoing);
  if (incomingStats) await moveEntry(context, incoming, path);
}

/** Content that was meant to go in place becomes a file of its own. */
async function becomeFile(
  context: SftpContext,
  { name, path, incoming }: Entry,
  attributes: Attributes,
): Promise<void> {
  await setAttributes(context, incoming, attributes, path);
  await unlessMissing(
    context.sftp.unlink(childOf(incoming.slice(0, -name.length - 1) + IN_PLACE, name)),
  );
}

/** A new file has neither the old one's other names nor its ACL. */
async function refuseLosses(context: SftpContext, job: Rewrite): Promise<void> {
  const { path, stats, attributes, scratch } = job;
  const [hidden, entries = []] = await allDone([
    unlessRefused(context.sftp.lstat(hiddenName(scratch, path))),
    unlessRefused(readFolder(context, folderOf(path))),
  ]);
  const { links = 1 } = entries.find(({ name }) => name === nameOf(path)) ?? {};
  if (hidden ?? links > 1) throw fileError('EBUSY', 'write', path);
  const { mode = 0 } = stats;
  if (context.windows || !aclMayGrant(attributes.mode ?? mode)) return;
  throw mode & 0o111 ? mayLoseAcl(path) : fileError('EBUSY', 'write', path);
}

/** For a file that cannot be written in place. A server that never can has no ACLs or links to lose. */
async function swapContent(change: Change, entry: Entry, job: Rewrite): Promise<void> {
  const { context, server, oldContent } = change;
  const { sftp } = context;
  const { path, stats, content, contentStats, attributes, saveAs } = job;
  const isRunning = server.known.habits?.writesInPlace;
  if (isRunning) await refuseLosses(context, job);
  const isLike = await makeLike(context, content, { ...stats, mtime: contentStats.mtime });
  if (isRunning) {
    if (!isLike) throw fileError('EBUSY', 'write', path);
    change.warnings.add(swappedUnseen(path));
  }
  await setAttributes(context, content, attributes, path);
  const mayCopy = !isRunning && sftp.supports.posixRename;
  // With a copy, or no need of one, a single rename does it, and the file is never absent.
  if (mayCopy && (!saveAs || oldContent.has(path))) {
    if (!(await saveCopy(change, job))) change.beyondRecall.add(path);
    return sftp.posixRename(content, path);
  }
  if (!saveAs) await unlessMissing(sftp.unlink(entry.outgoing));
  await becomeFile(context, entry, {});
  await renameOver(context, content, path, stats, entry.outgoing);
}
