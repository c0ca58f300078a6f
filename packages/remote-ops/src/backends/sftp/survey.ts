// Finds out what a change needs to know. Nothing here opens a file for writing, or makes one.
import type { SftpStats } from '@mcp-ssh/ssh-core';
import { inParallel } from '../../in-parallel.js';
import { childOf, folderOf, isLossy } from '../../paths/paths.js';
import {
  MOST_NAMED,
  type Found,
  type Member,
  type Probe,
  type Store,
  type Survey,
  type SurveyRequest,
  type TreeSummary,
  type Watch,
} from '../survey.js';
import type { FileStat } from '../types.js';
import { diskOf, disksDiffer, isBindMount, measureDisk, mountsAbove } from './disks.js';
import {
  blaming,
  cannotSpell,
  errorFromSftp,
  succeeds,
  unlessMissing,
  unlessRefused,
} from './errors.js';
import { takeSample } from './fingerprint.js';
import { MOST_IN_FLIGHT, readStart, type SftpContext } from './handles.js';
import { toFileStat } from './inspect.js';
import { readTarget } from './links.js';
import { locate, realPathOf, type Location } from './locate.js';
import { awaitLock } from './locks.js';
import { mayStandIn } from './mend.js';
import { recordNames, storeOf } from './store.js';
import { walk } from './tree.js';

const LARGEST_ACCOUNT_FILE = 16 * 1024 * 1024;

/** Whether the mode shows that the account cannot write an entry. In doubt, that is left to the real attempt. */
type IsReadOnly = (stats: SftpStats) => boolean;

export async function survey(
  context: SftpContext,
  { probes, watch, user, group }: SurveyRequest,
): Promise<Survey> {
  const asking = accountOf(context);
  const judging = asking.then((account) => judgeFor(context, account));
  const found = new Array<Found>(probes.length);
  const storing = unlessRefused(locate(context, childOf(storeOf(context), 'record')));
  const probing = inParallel([...probes.entries()], MOST_IN_FLIGHT, async ([index, probe]) => {
    found[index] = await blaming('reach', probe.path, examine(context, probe, judging));
  });
  const [store, mounts, watched, uid, gid, homes, account] = await Promise.all([
    Promise.all([storing, recordNames(context), judging]).then((facts) =>
      describeStore(context, ...facts),
    ),
    Promise.all([storing, probing]).then(([location]) => {
      const folders = found.map(({ stat, path, base }) =>
        stat?.type === 'directory' ? path : base,
      );
      const inside = found.flatMap((each, at) =>
        probes[at]?.members === 'all' ? foldersIn(each) : [],
      );
      return mountsAbove(context, [...folders, ...(location ? [location.base] : [])], inside);
    }),
    watch ? probing.then(() => describeWatched(context, watch)) : new Map<string, FileStat>(),
    lookUp(context, '/etc/passwd', user),
    lookUp(context, '/etc/group', group),
    probes.some(({ aliases }) => aliases) ? aliasesOf(context, context.home) : [],
    asking,
  ]);
  return { found, watched, uid, gid, account, store, mounts, homes, hasTar: false };
}

function foldersIn({ path, members }: Found): string[] {
  return [...(members ?? [])].flatMap(([name, { type }]) =>
    type === 'directory' ? childOf(path, name) : [],
  );
}

export async function describeWatched(
  context: SftpContext,
  { trees, entries }: Watch,
): Promise<Map<string, FileStat>> {
  const watched = new Map<string, FileStat>();
  const isTree = new Set(trees);
  await inParallel([...trees, ...entries], MOST_IN_FLIGHT, async (path) => {
    const stats = await unlessRefused(context.sftp.lstat(path));
    if (stats) watched.set(path, toFileStat(stats));
  });
  const folders = [...watched].filter(
    ([path, { type }]) => type === 'directory' && isTree.has(path),
  );
  // Each walk has many folders open at once.
  await inParallel(folders, 4, async ([folder]) => {
    for (const [path, stats] of (await walk(context, folder)).entries)
      watched.set(path, toFileStat(stats));
  });
  return watched;
}

/** SFTP does not say who the account is, but Linux does, outside a chroot. */
export async function accountOf({ sftp, home }: SftpContext): Promise<number | undefined> {
  return (await unlessRefused(sftp.stat('/proc/self')))?.uid ?? (home === '/root' ? 0 : undefined);
}

/** An ACL never grants more than the group's bits. */
function judgeFor({ windows }: SftpContext, account: number | undefined): IsReadOnly {
  if (account === 0) return () => false;
  return ({ type, mode = 0o222, uid }) => {
    if (type === 'symlink' || (windows && type === 'directory')) return false;
    if (account === undefined || uid === undefined) return (mode & 0o222) === 0;
    return (mode & (uid === account ? 0o200 : 0o022)) === 0;
  };
}

async function examine(
  context: SftpContext,
  probe: Probe,
  judging: Promise<IsReadOnly>,
): Promise<Found> {
  const { path, stats, base, baseStats, blocked } = await locate(context, probe.path, probe.follow);
  const [hasWaited, isReadOnly, sample, target, isBesideHidden] = await Promise.all([
    awaitLock(context, path),
    judging,
    stats && probe.readUpTo !== undefined
      ? unlessMissing(takeSample(context, path, stats, probe.readUpTo)).then(
          (taken) => taken ?? 'gone',
        )
      : undefined,
    stats?.type === 'symlink' ? readTarget(context, path, stats.size) : undefined,
    stats && mayStandIn(context, path, stats, baseStats),
  ]);
  if (hasWaited) return examine(context, probe, judging);
  const found: Found = { path, base, blocked, isBesideHidden, stat: undefined };
  if (isReadOnly(baseStats)) found.baseObstacle = 'EACCES';
  if (!stats || sample === 'gone') return found;
  Object.assign(found, sample, {
    stat: { ...toFileStat(stats), ...(target !== undefined && { target }) },
  });
  if (isReadOnly(stats)) found.obstacle = 'EACCES';
  if (stats.type !== 'directory') return found;
  const [aliases, summary, members] = await Promise.all([
    probe.aliases ? aliasesOf(context, path) : undefined,
    probe.summary ? summarise(context, path, stats, isReadOnly) : undefined,
    probe.members && listMembers(context, path, probe.members, isReadOnly),
  ]);
  return { ...found, aliases, summary, ...members };
}

/** The server may know a folder by another name, such as the long form of a Windows short name. */
async function aliasesOf(context: SftpContext, folder: string): Promise<string[]> {
  return [folder, (await unlessRefused(realPathOf(context, folder))) ?? folder];
}

async function summarise(
  context: SftpContext,
  root: string,
  rootStats: SftpStats,
  isReadOnly: IsReadOnly,
): Promise<TreeSummary> {
  const summary: TreeSummary = { files: 0, folders: 1, bytes: 0, paths: [] };
  const disk = await diskOf(context, folderOf(root));
  const { entries, unlisted } = await walk(context, root, async (folder) => {
    const [own, isBound] = await Promise.all([
      diskOf(context, folder),
      isBindMount(context, folder),
    ]);
    if (isBound || disksDiffer(disk, own)) summary.mountPoint ??= folder;
    return summary.mountPoint === undefined;
  });
  summary.fixed = [...unlisted.keys()][0];
  for (const [path, { type, size = 0 }] of entries) {
    if (isLossy(path) && !(await succeeds(context.sftp.lstat(path)))) throw cannotSpell(path);
    summary[type === 'directory' ? 'folders' : 'files'] += 1;
    summary.bytes += size;
    if (summary.paths.length < MOST_NAMED) summary.paths.push(path);
    if (isReadOnly(entries.get(folderOf(path)) ?? rootStats)) summary.fixed ??= folderOf(path);
  }
  return summary;
}

async function listMembers(
  context: SftpContext,
  root: string,
  wanted: 'all' | string[],
  isReadOnly: IsReadOnly,
): Promise<Pick<Found, 'members' | 'unlisted'>> {
  const relative = (path: string): string => path.slice(childOf(root, '').length);
  const keyOf = (path: string): string => (context.windows ? path.toLowerCase() : path);
  const folders = wanted === 'all' ? undefined : new Set(wanted.map(keyOf));
  const { entries, unlisted } = await walk(
    context,
    root,
    (folder) => folders?.has(keyOf(relative(folder))) ?? true,
  );
  const members = new Map<string, Member>();
  await inParallel([...entries], MOST_IN_FLIGHT, async ([path, stats]) => {
    const member: Member = { ...toFileStat(stats), readOnly: isReadOnly(stats) };
    members.set(relative(path), member);
    if (stats.type === 'symlink')
      member.target = await unlessRefused(readTarget(context, path, stats.size));
  });
  const [first] = unlisted;
  if (!first) return { members };
  const [folder, refusal] = first;
  return {
    members,
    unlisted: isLossy(folder)
      ? cannotSpell(folder)
      : (errorFromSftp(refusal, 'list', folder) as Error),
  };
}

async function describeStore(
  context: SftpContext,
  record: Location | undefined,
  records: string[],
  isReadOnly: IsReadOnly,
): Promise<Store> {
  if (!record) return { path: storeOf(context), usable: false, records, freeBytes: undefined };
  const disk = await measureDisk(context, record.base);
  const usable = !record.blocked && !isReadOnly(record.baseStats);
  // A server with no disk of its own may give sizes of 0.
  return {
    path: folderOf(record.path),
    usable,
    records,
    freeBytes: disk?.totalBytes ? disk.freeBytes : undefined,
  };
}

/** Both files have the name first, and the number third. */
async function lookUp(
  context: SftpContext,
  file: string,
  name: string | undefined,
): Promise<number | undefined> {
  if (name === undefined) return undefined;
  const rows = String(
    (await unlessRefused(readStart(context, file, LARGEST_ACCOUNT_FILE))) ?? '',
  ).split('\n');
  const number = rows.map((row) => row.split(':')).find(([first]) => first === name)?.[2] ?? '';
  return /^\d+$/.test(number) ? Number(number) : undefined;
}
