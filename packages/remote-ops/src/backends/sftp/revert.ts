// Takes back the steps of a plan that have begun, last first.
import { hasCode, messageOf } from '@mcp-ssh/ssh-core';
import { inParallel } from '../../in-parallel.js';
import { childOf } from '../../paths/paths.js';
import { halfApplied, savedCopyDamaged } from '../change-errors.js';
import { fileError } from '../errors.js';
import { outermostIn, pathsOf, type MoveStep, type Step } from '../plan.js';
import { refuseExtended, setAttributes } from './attributes.js';
import type { Change } from './change.js';
import { requireSpellable, succeeds, unlessMissing, unlessRefused } from './errors.js';
import { exchangeBack } from './exchange.js';
import { learnHabits } from './habits.js';
import { allDone, MOST_IN_FLIGHT } from './handles.js';
import { markReverted } from './journal.js';
import { isInBothPlaces } from './links.js';
import { releaseLocks, takeLocks } from './locks.js';
import { carry, IN_PLACE, openStages, removeLitter, stagedStep, stagedSteps } from './stage.js';
import { readJournalFile, recordPath, stateOf } from './store.js';
import { moveEntry } from './tree.js';

const ACTION = 'put back';

/** It can be repeated after a lost link. A step that cannot be taken back does not stop the others. */
export async function revertSteps(change: Change, steps: Step[]): Promise<void> {
  const failures: unknown[] = [];
  for (; change.reached > 0; change.reached -= 1) {
    const step = steps[change.reached - 1];
    try {
      if (step) await revertStep(change, step, change.reached);
    } catch (error) {
      if (hasCode(error, 'ECONN') && failures.length === 0) throw error;
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

/** Takes back a change from what its journal and its stages hold. */
export async function revertJournal(change: Change, changeId: string): Promise<void> {
  const { context } = change;
  const journal = recordPath(context, changeId);
  const [owner, text] = await allDone([
    context.sftp.lstat(journal),
    readJournalFile(context, journal, 'plan'),
  ]);
  const { id, steps } = parsePlan(String(text), changeId);
  const paths = [...new Set(steps.flatMap(pathsOf).map(outermostIn(steps)))].sort();
  steps.flatMap(pathsOf).forEach(requireSpellable);
  refuseExtended(steps);
  change.id = id;
  change.journal = journal;
  try {
    await learnHabits(change, journal);
    await takeLocks(change, { paths, extraMinutes: 0, optional: false });
    if ((await stateOf(context, journal)) === 'reverted') return;
    const [after, pending] = await allDone([
      readJournalFile(context, journal, 'after'),
      readJournalFile(context, journal, 'pending'),
    ]);
    context.signal?.throwIfAborted();
    change.ignoreSignal();
    change.reached =
      after.length > 0 ? steps.length : Math.min(parseInt(String(pending), 10) || 0, steps.length);
    try {
      await openStages(change, steps, ACTION, { uid: owner.uid });
      await change.persist(() => revertSteps(change, steps));
    } catch (error) {
      throw halfApplied(paths[0] ?? journal, messageOf(error), keepStages(change));
    }
    await change.persist(async () => {
      // Someone may have worked on what is taken out, so the journal keeps it.
      await inParallel(stagedSteps(change, steps), MOST_IN_FLIGHT, ({ newEntries, number }) =>
        succeeds(change.context.sftp.rename(newEntries, childOf(journal, `new-${number}`))),
      );
      await markReverted(change.context, journal, '');
    });
    await change.persist(() => removeLitter(change));
  } finally {
    await change.persist(() => releaseLocks(change)).catch(() => undefined);
  }
}

/** A stage that may hold the only copy of something must outlive the change. */
export function keepStages({ stages, litter, journal }: Change): string[] {
  const kept = [...new Set(stages.values())];
  for (const stage of kept) litter.delete(stage);
  return journal === undefined ? kept : [...kept, journal];
}

async function revertStep(change: Change, step: Step, number: number): Promise<void> {
  const { context, journal } = change;
  if (step.kind === 'attributes') {
    return inParallel(step.paths, MOST_IN_FLIGHT, (path) =>
      unlessMissing(setAttributes(context, path, step.from)),
    );
  }
  if (step.kind === 'move') await moveBack(change, step);
  const staged = stagedStep(change, step, number);
  if (!staged) return;
  const { oldEntries } = staged;
  const saved = journal === undefined ? undefined : childOf(journal, `old-${number}`);
  if (saved !== undefined) {
    const [entries, marks] = await allDone(
      [saved, saved + IN_PLACE].map((path) => unlessRefused(context.sftp.lstat(path))),
    );
    if (entries && !(await carry(context, saved, oldEntries, { mayCopy: true })))
      throw fileError('EIO', 'fetch', saved);
    if (!entries && marks)
      await succeeds(context.sftp.rename(saved + IN_PLACE, oldEntries + IN_PLACE));
  }
  await exchangeBack(change, staged, ACTION);
}

async function moveBack({ context }: Change, { from, to }: MoveStep): Promise<void> {
  if (await isInBothPlaces(context, from, to)) return context.sftp.unlink(to);
  const isCaseOnly = context.windows && from.toLowerCase() === to.toLowerCase();
  if (isCaseOnly || !(await unlessMissing(context.sftp.lstat(from))))
    await moveEntry(context, to, from);
}

function parsePlan(text: string, changeId: string): { id: string; steps: Step[] } {
  try {
    const plan = JSON.parse(text) as { id: string; steps: Step[] };
    if (
      /^[0-9a-f]+$/.test(plan.id) &&
      plan.steps.flatMap(pathsOf).every((path) => path.startsWith('/'))
    )
      return plan;
  } catch {
    // What cannot be read is as damaged as what is wrong.
  }
  throw savedCopyDamaged(changeId);
}
