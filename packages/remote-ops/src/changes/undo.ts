// Plans the undo of a journal. That is a change like any other, whose new entries are the saved ones.
import type { StoredJournal } from '../backends/backend.js';
import { savedCopyAltered, savedCopyDamaged } from '../backends/change-errors.js';
import { copiesEntries, outermostIn, pathsOf, type Step } from '../backends/plan.js';
import { parseManyRows } from '../backends/rows.js';
import type { Found, Probe } from '../backends/survey.js';
import type { FileStat } from '../backends/types.js';
import { RemoteError } from '../errors.js';
import { Pace } from '../pace.js';
import { shownName } from '../paths/name-bytes.js';
import { childOf, folderOf } from '../paths/paths.js';
import { builtUpon, conflictsIn } from './conflicts.js';
import { digestOf } from './content.js';
import type { Draft } from './draft.js';
import { inverseOf } from './inverse.js';
import {
  savedBy,
  savedFolder,
  watchOf,
  type FileDigests,
  type StoredPlan,
  type Summary,
} from './journal.js';
import { refuseMountsIn } from './guards.js';
import type { Report } from './report.js';
import { SIGNS, type Fate } from './tally.js';
import { discardingLater, doubtsAbout, extendedPathsOf } from './undo-extended.js';

/** How many files are fetched to show a diff, and up to what size. */
const MOST_SHOWN = 20;
const LARGEST_SHOWN = 256 * 1024;

export interface OpenJournal {
  changeId: string;
  stored: StoredJournal;
  summary: Summary;
  plan: StoredPlan;
}

/** A file as it is now, and its saved copy if there should be one. */
interface Pair extends FileDigests {
  path: string;
  current: Found | undefined;
  saved: Found | undefined;
}

export async function planUndo(
  draft: Draft,
  report: Report,
  journal: OpenJournal,
  force: boolean,
): Promise<void> {
  const { changeId, stored, plan } = journal;
  const { steps } = plan;
  const { pairs, now, hashes, goneFolders } = await lookAt(draft, journal);
  draft.roots.push(...plan.roots);
  const pace = new Pace(draft.signal);
  const altered = await alteredIn(journal, pairs, pace);
  await pace.over(altered, (path) => {
    if (!force) throw savedCopyAltered(changeId, shownName(path));
    report.note(`The old ${shownName(path)} comes back with what was written to it since.`);
  });

  const rows = { left: await parseManyRows(stored.after, pace), now };
  const sameContent = (path: string): boolean | undefined => {
    const [was, is] = [plan.digests[path]?.after, hashes.get(path)];
    return was && is ? was === is : undefined;
  };
  const extended = draft.lastSurvey?.extended;
  const discarding = await discardingLater(steps, now, extended, pace);
  const conflicts = await conflictsIn(steps, rows, sameContent, pace);
  const [first, ...others] = new Set([...conflicts, ...discarding.flatMap(pathsOf)]);
  if (first !== undefined) {
    if (isRestoredAlready(steps, pairs)) return;
    if (!force) throw builtUpon(changeId, first, others.length);
    draft.mustBeSaved = true;
  }

  const numbers = new Map<number, number>();
  for (const step of discarding) draft.push(step);
  for (const doubt of doubtsAbout(steps, draft)) report.note(doubt);
  for (const { step, undoes } of inverseOf(plan, rows, extended))
    numbers.set(undoes, draft.push(step));
  const needed = new Set(foldersOf(draft.steps));
  const gone = goneFolders.find((folder) => needed.has(folder));
  if (gone !== undefined) throw folderHasGone(gone);
  draft.undoes = changeId;
  await count(draft, report, journal.summary, now, pace);
  const touches = new Map<string, number>();
  for (const path of steps.flatMap((step) => (step.kind === 'attributes' ? [] : pathsOf(step))))
    touches.set(path, (touches.get(path) ?? 0) + 1);
  const touchesOf = (path: string): number =>
    (touches.get(path) ?? 0) + (folderOf(path) === path ? 0 : touchesOf(folderOf(path)));
  const alike = new Map<string, number>();
  const likenessOf = (path: string): string => `${plan.digests[path]?.before} ${hashes.get(path)}`;
  for (const path of Object.keys(plan.digests))
    alike.set(likenessOf(path), (alike.get(likenessOf(path)) ?? 0) + 1);
  for (const [path, { step, before }] of Object.entries(plan.digests)) {
    const number = numbers.get(step);
    // Of a path that several steps touch, no one inverse saves what is there now.
    if (!number || touchesOf(path) !== 1) continue;
    const after = altered.has(path) ? undefined : before;
    // Of two names for one file, the second is saved once the first has been written.
    const isAlone = alike.get(likenessOf(path)) === 1;
    draft.digests.set(path, {
      step: number,
      before: isAlone ? hashes.get(path) : undefined,
      after,
    });
  }
  for (const { path, current, saved } of pairs) {
    if (current) draft.reliesOn(current);
    const isKnown = (found: Found | undefined): boolean =>
      !found?.stat || found.bytes !== undefined;
    if (isKnown(current) && isKnown(saved)) {
      await report.showDiff(path, current?.bytes, saved?.bytes, { signal: draft.signal });
    }
  }
}

/** The paths whose saved copies are not as they were saved. A digest decides where there is one, and else the time. */
async function alteredIn(
  { changeId, stored, plan }: OpenJournal,
  pairs: Pair[],
  pace: Pace,
): Promise<Set<string>> {
  const folders = new Map<string, string>();
  await pace.over(plan.steps.entries(), ([index, step]) => {
    if (step.kind === 'attributes') return;
    folders.set(
      savedFolder(plan, index + 1),
      step.kind === 'move' ? folderOf(step.to) : step.folder,
    );
  });
  const altered = new Set<string>();
  await pace.over(stored.altered, (file) => {
    const [, saved = '', name = ''] = /^(.*?old-\d+)\/(.*)/s.exec(file) ?? [];
    const folder = folders.get(saved);
    if (folder !== undefined) altered.add(childOf(folder, name));
  });
  for (const { path, saved, before } of pairs) {
    if (saved && !saved.stat) throw savedCopyDamaged(changeId);
    const digest = saved && digestOf(saved);
    if (!before || !digest) continue;
    if (before === digest) altered.delete(path);
    else altered.add(path);
  }
  return altered;
}

async function lookAt(
  draft: Draft,
  { stored, plan }: OpenJournal,
): Promise<{
  pairs: Pair[];
  now: Map<string, FileStat>;
  hashes: Map<string, string>;
  goneFolders: string[];
}> {
  const files = Object.entries(plan.digests).map(([path, digests]) => ({ path, ...digests }));
  const shown = files.slice(0, MOST_SHOWN);
  const probes: Probe[] = [];
  const probe = (path: string, isSavedCopy = false): number =>
    probes.push({ path, isSavedCopy, readUpTo: LARGEST_SHOWN }) - 1;
  const indexes = shown.map(({ path, step }) => {
    const saver = plan.steps[step - 1];
    if (!saver || !('folder' in saver) || saver.kind === 'add') return [probe(path), -1];
    const copy = `${savedFolder(plan, step)}/${path.slice(childOf(saver.folder, '').length)}`;
    return [probe(path), probe(childOf(stored.path, copy), true)];
  });
  const watch = watchOf(plan.steps);
  const entries = new Set(watch.entries);
  const folders = foldersOf(plan.steps);
  const { found, watched } = await draft.survey({
    probes,
    extendedOf: extendedPathsOf(plan.steps),
    copying: plan.steps.some(copiesEntries),
    watch: { ...watch, entries: [...watch.entries, ...folders] },
  });
  const goneFolders = folders.filter((folder) => watched.get(folder)?.type !== 'directory');
  for (const folder of folders) if (!entries.has(folder)) watched.delete(folder);
  const pairs = shown.map((file, index) => {
    const [current = -1, saved = -1] = indexes[index] ?? [];
    return { ...file, current: found[current], saved: found[saved] };
  });

  const hashes = new Map(
    pairs.flatMap(({ path, current }) => {
      const digest = current && digestOf(current);
      return digest ? [[path, digest] as const] : [];
    }),
  );
  const rest = files.slice(MOST_SHOWN).filter(({ path }) => watched.get(path)?.type === 'file');
  if (rest.length > 0) {
    const relative = rest.map(({ path }) => path.slice(1));
    for (const [path, hash] of await draft.backend.hashes('/', relative, draft))
      hashes.set(`/${path}`, hash);
  }
  return { pairs, now: watched, hashes, goneFolders };
}

/** The folders in which these steps work, and which they do not make or move themselves. */
function foldersOf(steps: Step[]): string[] {
  const paths = steps.flatMap((step) => (step.kind === 'attributes' ? [] : pathsOf(step)));
  return [...new Set(paths.map(outermostIn(steps)).map(folderOf))];
}

function folderHasGone(folder: string): RemoteError {
  const path = shownName(folder);
  return new RemoteError('ECONFLICT', `${path} is no longer a folder, and the undo needs it`, {
    hint: 'Nothing was changed. First undo the change that took it away, or make it again.',
    details: { path },
  });
}

/** Someone may have put the old content back by hand. */
function isRestoredAlready(steps: Step[], pairs: Pair[]): boolean {
  const isRestored = ({ current, before }: Pair): boolean =>
    before !== undefined && current !== undefined && digestOf(current) === before;
  return (
    steps.every((step) => step.kind === 'overwrite' && !step.attributes) &&
    steps.flatMap(pathsOf).length === pairs.length &&
    pairs.every(isRestored)
  );
}

/** What goes is counted as it is now. What comes back is what the change had removed or updated. */
async function count(
  draft: Draft,
  report: Report,
  summary: Summary,
  now: Map<string, FileStat>,
  pace: Pace,
): Promise<void> {
  const { steps, lastSurvey } = draft;
  if (steps.length === 0) return;
  const saved = new Set(steps.flatMap(savedBy));
  const removed = new Set(steps.flatMap((step) => (step.kind === 'remove' ? pathsOf(step) : [])));
  const isIn = (tops: Set<string>, path: string): boolean =>
    tops.has(path) || (folderOf(path) !== path && isIn(tops, folderOf(path)));
  await pace.over(now, ([path, { size }]) => {
    if (isIn(saved, path)) draft.savedBytes += size;
    if (isIn(removed, path)) report.tally.add('removed', [path]);
  });
  for (const path of saved) refuseMountsIn(path, lastSurvey?.mounts ?? [], now.get(path));
  const refilled = new Set(steps.flatMap((step) => (step.kind === 'add' ? pathsOf(step) : [])));
  for (const step of steps) {
    if (step.kind === 'move' && !refilled.has(step.from)) report.tally.add('removed', [step.from]);
  }
  const named = (fate: Fate): string[] =>
    summary.paths.filter((line) => line.startsWith(SIGNS[fate])).map((line) => line.slice(2));
  report.tally.add('added', named('removed'), summary.removed);
  // What one step added and another updated only goes.
  const updated = named('updated').filter((path) => !isIn(removed, path) || refilled.has(path));
  report.tally.add('updated', updated, summary.updated - named('updated').length + updated.length);
}
