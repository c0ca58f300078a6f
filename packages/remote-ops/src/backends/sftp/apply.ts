// Applies a plan over SFTP: all of it or none, for as long as the host can be reached.
import { hasCode, messageOf, SftpError } from '@mcp-ssh/ssh-core';
import { RemoteError } from '../../errors.js';
import { inParallel } from '../../in-parallel.js';
import { childOf, folderOf } from '../../paths/paths.js';
import {
  changedMeanwhile,
  halfApplied,
  lostBeforeChange,
  sameFile,
  savedCopyDamaged,
} from '../change-errors.js';
import { hasReason } from '../errors.js';
import {
  itemsOf,
  mayNeedReverting,
  pathsOf,
  stageFolders,
  type Applied,
  type MoveStep,
  type Plan,
  type Step,
} from '../plan.js';
import { refuseExtended, setAttributes } from './attributes.js';
import type { Change } from './change.js';
import {
  blaming,
  errorFromSftp,
  requireSpellable,
  succeeds,
  unlessMissing,
  unlessRefused,
} from './errors.js';
import { exchange, renameOver, saveHardLinked } from './exchange.js';
import { sampleAgain } from './fingerprint.js';
import { learnHabits } from './habits.js';
import { allDone, MOST_IN_FLIGHT } from './handles.js';
import { closeJournal, commitJournal, notePending, openJournal } from './journal.js';
import { offerStages, takeStages } from './leftovers.js';
import { realPathOf } from './locate.js';
import { releaseLocks, takeLocks } from './locks.js';
import { keepStages, revertSteps } from './revert.js';
import { batchesOf, findHardLinked } from './schedule.js';
import { sendItems } from './send-items.js';
import {
  carry,
  IN_PLACE,
  openStages,
  removeLitter,
  stagedStep,
  stagedSteps,
  type StagedStep,
} from './stage.js';
import { dropRecords, recordNames, recordPath, stateOf } from './store.js';
import { moveEntry, removeTree } from './tree.js';

/** The slowest that content is expected to be copied in place, which the locks must outlast. */
const BYTES_PER_MINUTE = 30 * 1024 * 1024;
const BRIEF_BYTES = 64 * 1024;

export async function applyPlan(change: Change, plan: Plan): Promise<Applied> {
  if (plan.validate) {
    throw new RemoteError(
      'EUNSUPPORTED',
      'validate needs a POSIX shell, and this host has only SFTP',
      {
        hint: 'Leave out validate.',
      },
    );
  }
  refuseExtended(plan.steps);
  plan.steps.flatMap(pathsOf).forEach(requireSpellable);
  change.id = plan.id;
  change.needsOldContent = mayNeedReverting(plan);
  try {
    await prepare(change, plan);
    change.context.signal?.throwIfAborted();
    change.ignoreSignal();
    for (const batch of batchesOf(plan.steps)) {
      await notePending(change, batch.at(-1)?.number ?? 1);
      await allDone(batch.map(({ step, number }) => applyStep(change, plan, step, number)));
    }
    await change.persist(() => closeJournal(change, plan));
  } catch (error) {
    throw await giveUp(change, plan, error);
  }
  return commit(change, plan);
}

/** Leaves everything ready and checked, with nothing changed yet. */
async function prepare(change: Change, plan: Plan): Promise<void> {
  const { steps } = plan;
  const isLoneDelete = steps.length === 1 && steps[0]?.kind === 'remove' && !mayNeedReverting(plan);
  const lock = (): Promise<void> =>
    takeLocks(change, {
      paths: plan.locks,
      extraMinutes: Math.floor(
        bytesIn(steps.filter(({ kind }) => kind === 'overwrite')) / BYTES_PER_MINUTE,
      ),
      optional: isLoneDelete,
    });
  // How to lock is learnt in a stage, and no lock is held while much content travels.
  const isBrief = change.server.known.habits && !plan.isTransfer && bytesIn(steps) <= BRIEF_BYTES;
  await allDone([fillStages(change, plan, isLoneDelete), isBrief && lock()]);
  await allDone([!isBrief && lock(), plan.isTransfer && takeStages(change)]);
  [change.hardLinked] = await allDone([
    findHardLinked(change.context, steps),
    checkExpected(change, plan),
    checkFolders(change, plan),
    !change.unsaved && openJournal(change, plan),
  ]);
  await inParallel(stagedSteps(change, steps), MOST_IN_FLIGHT, (staged) =>
    fetchSaved(change, plan, staged),
  );
  await inParallel(stagedSteps(change, steps), MOST_IN_FLIGHT, (staged) =>
    saveHardLinked(change, staged),
  );
}

async function fillStages(change: Change, plan: Plan, isLoneDelete: boolean): Promise<void> {
  const { steps, action } = plan;
  await openStages(change, steps, action).catch((error: unknown) => {
    // A delete must be able to make room on a disk that takes no more files.
    if (!isLoneDelete || !hasCode(error, 'EFS') || hasReason(error, 'EACCES', 'ENOENT'))
      throw error;
    change.unsaved = true;
  });
  const [stage = folderOf(plan.locks[0] ?? plan.path)] = change.stages.values();
  const learning = learnHabits(change, stage);
  await allDone([
    learning,
    sendItems(change, plan, learning),
    plan.isTransfer && offerStages(change),
  ]);
  if (!change.server.known.habits && steps.some(({ kind }) => kind === 'overwrite')) {
    throw errorFromSftp(new SftpError('failure', 'make a file in', stage), action, plan.path);
  }
}

function bytesIn(steps: Step[]): number {
  return steps
    .flatMap(itemsOf)
    .reduce((sum, item) => sum + (item.type === 'file' ? item.content.size : 0), 0);
}

function checkExpected({ context, oldContent }: Change, { expected, action }: Plan): Promise<void> {
  return inParallel(expected, MOST_IN_FLIGHT, async ({ path, fingerprint }) => {
    const sample = await blaming(action, path, sampleAgain(context, path, fingerprint));
    if (!sample) throw changedMeanwhile(path);
    if (sample.bytes) oldContent.set(path, sample.bytes);
  });
}

/** A link that has taken the place of a folder would lead the change somewhere else. */
async function checkFolders({ context }: Change, { steps, undoes, path }: Plan): Promise<void> {
  const folders = new Set(stageFolders(steps).filter((folder) => folder !== undefined));
  const [state] = await allDone([
    undoes === undefined ? undefined : stateOf(context, recordPath(context, undoes)),
    inParallel([...folders], MOST_IN_FLIGHT, async (folder) => {
      if (((await unlessRefused(realPathOf(context, folder))) ?? folder) !== folder)
        throw changedMeanwhile(folder);
    }),
  ]);
  if (state === 'reverted') throw changedMeanwhile(path);
}

/** Where the change that is being undone has saved what a step brings in. */
function savedFor({ context }: Change, { undoes }: Plan, step: Step): string | undefined {
  const source = 'source' in step ? step.source : undefined;
  if (undoes === undefined || !source || !('savedIn' in source)) return undefined;
  return childOf(recordPath(context, undoes), source.savedIn);
}

async function fetchSaved(
  change: Change,
  plan: Plan,
  { step, names, newEntries }: StagedStep,
): Promise<void> {
  const { context } = change;
  const saved = savedFor(change, plan, step);
  if (saved === undefined) return;
  const damaged = savedCopyDamaged(plan.undoes ?? '');
  await inParallel(names, MOST_IN_FLIGHT, async (name) => {
    if (!(await unlessMissing(context.sftp.lstat(childOf(saved, name))))) throw damaged;
  });
  change.fetched.add(saved);
  if (await carry(context, saved, newEntries, { mayCopy: true })) return;
  throw errorFromSftp(new SftpError('failure', 'fetch', saved), plan.action, plan.path);
}

/** What an undo took from the journal that it undoes goes back there. */
function returnSaved(change: Change, plan: Plan): Promise<void> {
  const { context } = change;
  return inParallel(
    stagedSteps(change, plan.steps),
    MOST_IN_FLIGHT,
    async ({ step, newEntries }) => {
      const saved = savedFor(change, plan, step);
      if (saved === undefined || !change.fetched.has(saved)) return;
      if (await unlessRefused(context.sftp.lstat(saved))) {
        await succeeds(context.sftp.rename(newEntries + IN_PLACE, saved + IN_PLACE));
      } else if (!(await carry(context, newEntries, saved, { mayCopy: true }))) {
        throw new SftpError('failure', 'put back', saved);
      }
    },
  );
}

async function applyStep(change: Change, plan: Plan, step: Step, number: number): Promise<void> {
  const { action } = plan;
  const { context } = change;
  const staged = stagedStep(change, step, number);

  if (step.kind === 'move') return blaming(action, step.to, move(change, step, number, action));
  change.reached = number;
  if (step.kind === 'attributes') {
    return inParallel(step.paths, MOST_IN_FLIGHT, (path) =>
      blaming(action, path, setAttributes(context, path, step.to)),
    );
  }
  if (!staged) return deleteOutright(change, pathsOf(step).join(''));
  await exchange(change, staged, plan).catch(async (error: unknown) => {
    if (!hasCode(error, 'ECONN') || change.beyondRecall.size === 0) throw error;
    // With no way back, the way on is the only one that leaves the file whole.
    await change.persist(() => exchange(change, staged, plan));
  });
}

async function deleteOutright(change: Change, path: string): Promise<void> {
  const { type } = await change.context.sftp.lstat(path);
  change.beyondRecall.add(path);
  try {
    await change.persist(() => removeTree(change.context, path, { isOurs: false }));
  } catch (error) {
    if (type !== 'directory' && error instanceof SftpError) change.beyondRecall.delete(path);
    throw error;
  }
}

async function move(change: Change, step: MoveStep, number: number, action: string): Promise<void> {
  const { context } = change;
  const { sftp } = context;
  const { from, to, replaces } = step;
  const [source, existing] = await allDone([
    unlessMissing(sftp.lstat(from)),
    unlessMissing(sftp.lstat(to)),
  ]);
  const isCaseOnly = context.windows && from.toLowerCase() === to.toLowerCase();
  if (!source) throw changedMeanwhile(from);
  if (isCaseOnly && replaces) throw sameFile(action, to);
  if (!isCaseOnly && (replaces ? existing?.type !== 'file' : existing)) throw changedMeanwhile(to);
  change.reached = number;
  const staged = stagedStep(change, step, number);
  if (!staged || !existing) return moveEntry(context, from, to);
  const aside = childOf(staged.oldEntries, staged.names.join(''));
  await renameOver(context, from, to, existing, aside);
  // Renaming onto another hard link of the same file succeeds, and does nothing.
  if (await unlessMissing(sftp.lstat(from))) throw sameFile(action, to);
}

/** Takes back what was done, and gives the error to throw. */
async function giveUp(change: Change, plan: Plan, cause: unknown): Promise<unknown> {
  const { action, path, steps } = plan;
  const hadBegun = change.reached > 0;
  let error = hasCode(cause, 'ECONN')
    ? lostBeforeChange(action, path, cause)
    : errorFromSftp(cause, action, path);
  const said = messageOf(hasCode(cause, 'ECONN') ? cause : error);
  change.ignoreSignal();
  const isTakenBack = await change
    .persist(async () => {
      await revertSteps(change, steps);
      await returnSaved(change, plan);
    })
    .then(
      () => change.beyondRecall.size === 0,
      () => false,
    );
  if (!isTakenBack) {
    const kept = keepStages(change);
    if (hadBegun) error = halfApplied(path, said, kept);
  }
  await change
    .persist(async () => {
      const { context, journal } = change;
      if (isTakenBack && journal !== undefined) await succeeds(removeTree(context, journal));
      await removeLitter(change);
      await releaseLocks(change);
    })
    .catch(() => undefined);
  return error;
}

/** The change stands, whatever becomes of this. */
async function commit(change: Change, plan: Plan): Promise<Applied> {
  const outcome = { saved: false, records: new Array<string>() };
  const finish = async (): Promise<void> => {
    await allDone([
      commitJournal(change, plan),
      dropRecords(change.context, plan.expired),
      removeLitter(change),
    ]);
    outcome.saved = change.journal !== undefined && !change.unsaved;
    await releaseLocks(change);
  };
  try {
    await change.persist(async () => {
      const [names] = await allDone([recordNames(change.context), finish()]);
      // The listing may have seen these before they went.
      const gone = [...plan.expired, ...(change.unsaved ? [plan.journal?.changeId] : [])];
      outcome.records = names.filter((name) => !gone.includes(name));
    });
  } catch (error) {
    change.warnings.add(
      `The change was made, but files named .mcp-ssh-* may be left beside it. ${messageOf(error)}`,
    );
  }
  return { ...outcome, warnings: [...change.warnings] };
}
