import { buffer } from 'node:stream/consumers';
import { abortError, hasCode, mayHaveHappened, onAbort, type Abortable } from '@mcp-ssh/ssh-core';
import type { RemoteError } from '../../errors.js';
import { Pace } from '../../pace.js';
import { sh, type Script } from '../../shell/script.js';
import {
  cannotSave,
  changedMeanwhile,
  halfApplied,
  heldByAnother,
  lostBeforeChange,
  mayLoseAcl,
  namesCollide,
  sameFile,
  savedCopyDamaged,
  wouldLoseCapabilities,
} from '../change-errors.js';
import { arrivedDamaged, errorFromText, noHashTool, sourceRewritten } from '../errors.js';
import { swappedUnseen, UNSEEN_CAPABILITIES } from '../extended.js';
import { ABANDONED_AFTER_DAYS } from '../plan-id.js';
import { itemsOf, pathsOf, type Applied, type Plan, type Step } from '../plan.js';
import { EXIT } from './apply.sh.js';
import { assemblyOf, type Arrivals, type Assembly } from './assemble.js';
import { EXIT as ASSEMBLE_EXIT } from './assemble.sh.js';
import { Feed } from './feed.js';
import { inHalves, type Halves } from './follow-up.js';
import { kernelOf } from './inspect.js';
import { mend } from './mend.js';
import { allOf, asProgram, batchesOf, linesOf } from './program.js';
import transferScript from './receive-transfer.sh.js';
import { Reports } from './reports.js';
import { EXIT as REVERT_EXIT } from './revert.sh.js';
import { itemByItem, type Shipment } from './send-items.js';
import type { Finished, Shell } from './shell.js';
import { spellEngine, spellPlan } from './spell-plan.js';
import { EXIT as VALIDATE_EXIT } from './validate.sh.js';
import { alteredByCheck, rejection } from './validation.js';

/** How long the host has, after a cancel, to say whether it cleared up or had gone ahead. */
const LAST_WORD_MS = 3000;
/** Input of up to this size is gathered first, so that it can be sent again if a standby shell has gone. */
const SMALL_BYTES = 128 * 1024;

/** One try at a transfer. It is told what has arrived before, and tells how the program ended. */
export interface Attempt {
  arrivals: Arrivals;
  code?: number;
  reports?: Reports;
}

export async function apply(shell: Shell, plan: Plan, options: Abortable): Promise<Applied> {
  if (!plan.isTransfer) return applyOnce(shell, plan, options);
  return (await import('./apply-transfer.js')).applyTransfer(shell, plan, options);
}

/** All of it is one program, which the host finishes or takes back even if the link is lost. */
export async function applyOnce(
  shell: Shell,
  plan: Plan,
  { signal }: Abortable,
  attempt?: Attempt,
): Promise<Applied> {
  const { action, path } = plan;
  const assembly = attempt && assemblyOf(plan, await kernelOf(shell, signal), attempt.arrivals);
  const travelling = assembly?.travelling ?? plan;
  const items = travelling.steps.flatMap(itemsOf);
  const shipment =
    plan.archive && items.length > 0
      ? (await import('./send-archive.js')).asArchive(travelling)
      : itemByItem(travelling);
  const pace = new Pace(signal, `trying to ${action} ${path}, which is unchanged`);
  const spelt = await spellPlan(plan, receiving(plan, shipment, assembly), pace);
  const program = linesOf([spellEngine([plan]), spelt, sh`apply_plan`]);
  const delivery = { program, shipment, attempt, makesFiles: needsUmask(plan) };
  const run = (onStdout?: Delivery['onStdout']): Promise<Finished> =>
    deliver(shell, travelling, { ...delivery, onStdout }, { signal });
  const { first, followUp }: Halves = plan.followUp
    ? await inHalves(plan.id, run)
    : { first: await run() };
  const reports = Reports.parse(first.stdout);
  if (first.code === 0) return { ...appliedIn(reports), followUp };
  throw failureOf(plan, first, reports);
}

interface Delivery {
  program: Script;
  shipment: Shipment;
  attempt?: Attempt;
  /** The most that the program may print. */
  maxBytes?: number;
  makesFiles: boolean;
  onStdout?: ((bytes: Buffer) => void) | undefined;
}

/** Runs a plan's program, and feeds it the plan's items. */
export async function deliver(
  shell: Shell,
  { action, path, steps, locks }: Plan,
  { program: whole, shipment, attempt, maxBytes, makesFiles, onStdout }: Delivery,
  { signal }: Abortable,
): Promise<Finished> {
  const program = asProgram(whole);
  const feed = new Feed({ signal });
  const feeding = feed.run(async () => {
    await feed.write(program.stdin);
    return shipment.send(feed);
  });
  const onOutput = (stream: string, bytes: Buffer): void => {
    feed.listen(stream, bytes);
    if (stream === 'stdout') onStdout?.(bytes);
  };
  try {
    const size = steps
      .flatMap(itemsOf)
      .reduce((sum, item) => sum + (item.type === 'file' ? item.content.size : 0), 0);
    const stdin = size > SMALL_BYTES ? feed.stdin : await buffer(feed.stdin);
    feed.throwIfFailed();
    const finished = await withLastWord(signal, (late) =>
      shell.change(
        { action, path, touches: locks, script: program.script, signal: late },
        { stdin, onOutput, maxBytes, makesFiles },
      ),
    );
    const { code, stdout } = finished;
    if (attempt) Object.assign(attempt, { code, reports: Reports.parse(stdout) });
    if (code !== 0) feed.throwIfFailed();
    return finished;
  } catch (error) {
    if (hasCode(error, 'EFS') && mayHaveHappened(error)) await mendAfterKill(shell, steps, signal);
    if (feed.complete || !hasCode(error, 'ECONN', 'ETIMEOUT', 'ECANCELED')) throw error;
    if (signal?.aborted)
      throw abortError(signal, `trying to ${action} ${path}, which is unchanged`);
    throw lostBeforeChange(action, path, error);
  } finally {
    feed.stop();
    await feeding;
  }
}

/** A file that is overwritten keeps its mode. */
export function needsUmask({ steps }: Plan): boolean {
  return steps.some((step) => step.kind !== 'overwrite' && itemsOf(step).length > 0);
}

/** If that fails, the next change of each path tries again. */
async function mendAfterKill(shell: Shell, steps: Step[], signal?: AbortSignal): Promise<void> {
  const written = steps.filter(({ kind }) => kind === 'overwrite' || kind === 'replace');
  if (written.length > 0)
    await mend(shell, written.flatMap(pathsOf), { signal }).catch(() => false);
}

export function receiving(
  { steps, twin, sha256 }: Plan,
  { commands }: Shipment,
  assembly?: Assembly,
): Script {
  const printing = steps.flatMap((step, index) => {
    const files = itemsOf(step).flatMap(({ type, path }) => (type === 'file' ? `./${path}` : []));
    return batchesOf(files).map((names) => sh`enter_stage ${index + 1} && cat ${names}`);
  });
  return linesOf([
    sha256 !== undefined && allOf(sh`print_contents`, printing),
    assembly && transferScript({ old_days: ABANDONED_AFTER_DAYS }),
    assembly && allOf(sh`receive_items`, commands),
    assembly?.script,
    allOf(sh`receive_contents`, [
      ...(twin === undefined ? [] : [sh`require_letter_case`]),
      ...(sha256 === undefined ? [] : [sh`require_hasher`]),
      ...(assembly ? [sh`receive_resumably`, ...assembly.commands] : commands),
      ...(sha256 === undefined ? [] : [sh`require_sha256 ${sha256}`]),
    ]),
  ]);
}

async function withLastWord<T>(
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const late = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const stopListening = onAbort(signal, () => {
    timer = setTimeout(() => late.abort(signal?.reason), LAST_WORD_MS);
  });
  try {
    return await work(late.signal);
  } finally {
    stopListening();
    clearTimeout(timer);
  }
}

export function appliedIn(reports: Reports): Applied {
  return {
    saved: reports.has('saved'),
    records: reports.all('record'),
    warnings: [
      ...reports.all('leftover').map((path) => `Could not remove ${path}`),
      ...reports
        .all('disowned')
        .map(
          (path) =>
            `On its new disk ${path} could not keep its owners, and no undo brings them back`,
        ),
      ...reports.all('swapped').map(swappedUnseen),
      ...(reports.has('unseen-capabilities') ? [UNSEEN_CAPABILITIES] : []),
      ...(reports.has('modeless') ? ['The host would not set the mode of what was written'] : []),
    ],
  };
}

export function failureOf(plan: Plan, { code, stderr }: Finished, reports: Reports): RemoteError {
  const { action } = plan;
  const path = reports.text('path') ?? plan.path;
  switch (code) {
    case EXIT.conflict:
      return changedMeanwhile(path);
    case REVERT_EXIT.locked:
      return heldByAnother(path, reports.text('lock') ?? '');
    case EXIT.cutShort:
      return arrivedDamaged(path, 'size');
    case EXIT.hash:
      return arrivedDamaged(path, 'SHA-256');
    case ASSEMBLE_EXIT.rewritten:
      return sourceRewritten(path);
    case EXIT.noHasher:
      return noHashTool(path);
    case EXIT.sameName:
      return namesCollide(plan.twin ?? path);
    case EXIT.sameFile:
      return sameFile(action, path);
    case EXIT.unsaved:
      return cannotSave(action, path, 'the old state would not go into the store');
    case EXIT.damaged:
      return savedCopyDamaged(plan.undoes ?? '');
    case VALIDATE_EXIT.invalid:
      return rejection(plan, reports);
    case VALIDATE_EXIT.altered:
      return alteredByCheck(path);
    case EXIT.stuck:
      return halfApplied(
        plan.path,
        errorFromText(stderr, action, path).message,
        reports.all('kept'),
      );
    default:
      if (reports.has('running')) return mayLoseAcl(path);
      if (reports.has('capable')) return wouldLoseCapabilities(path);
      return errorFromText(stderr, action, path);
  }
}
