// Turns a plan into the variables and functions that variables.sh describes.
import type { Pace } from '../../pace.js';
import { folderOf, nameOf } from '../../paths/paths.js';
import { Script, sh } from '../../shell/script.js';
import {
  copiesEntries,
  itemsOf,
  mayNeedReverting,
  stageFolders,
  type Attributes,
  type Plan,
  type Step,
} from '../plan.js';
import applyScript from './apply.sh.js';
import { allOf, asFolder, batchesOf, linesOf } from './program.js';
import revertFullyScript from './revert-fully.sh.js';
import revertScript from './revert.sh.js';
import { watchCalls } from './survey.js';
import { validationKind, validationScript } from './validation.js';

/** Long enough for a large change on a slow disk. */
const LOCK_MINUTES = 30;
const STEPS_AT_ONCE = 16;

/** The functions that apply any of these plans. `apply_plan` starts them, once one has been spelt. */
export function spellEngine(plans: Plan[]): Script {
  const reverter = plans.some(needsFullEngine) ? revertFullyScript() : revertScript();
  return applyScript({ reverter: reverter.toString() });
}

/** Whether it may write a program, set extended attributes, or have to copy them to another disk. */
export function needsFullEngine({ steps, undoes, isTransfer }: Plan): boolean {
  return steps.some((step) => {
    if (undoes !== undefined) return true;
    if (step.kind === 'attributes') return step.extended !== undefined;
    if (step.kind === 'overwrite')
      return isTransfer === true || itemsOf(step).some((item) => 'mayRun' in item && item.mayRun);
    return copiesEntries(step);
  });
}

/** `receiving` defines how the plan's content arrives. */
export async function spellPlan(plan: Plan, receiving: Script, pace: Pace): Promise<Script> {
  const { journal, expected, expired, validate, inSet, followUp } = plan;
  const watching = journal ? watchCalls(journal.watch) : [];
  const { changeId = '', summary = '', plan: stored = '', required = false } = journal ?? {};
  return linesOf([
    sh`plan_steps=${(await spellSteps(plan, pace)).toString()}`,
    sh`change_id=${changeId} summary=${summary} plan=${stored} must_be_saved=${flag(required)}`,
    sh`validation=${validationKind(validate) ?? ''} own_set=${plan.setId ?? ''}`,
    validate && validationScript(plan, validate),
    receiving,
    allOf(sh`check_expected`, expecting(expected)),
    allOf(sh`describe_watched`, watching),
    allOf(sh`drop_expired`, [sh`drop_records "$store" ${expired}`]),
    allOf(sh`enter_set`, inSet ? [inSet.enter] : []),
    allOf(sh`extend_set`, inSet ? [inSet.extend] : []),
    allOf(
      sh`follow_up`,
      followUp ? [sh`report follow-up "$id"`, sh`cd "$login_folder"`, followUp] : [],
    ),
  ]);
}

function expecting(expected: Plan['expected']): Script[] {
  const each = expected.map(({ path, fingerprint }) => sh`expect ${path} ${fingerprint}`);
  const paths = expected.map(({ path }) => path);
  const parts = expected.map(({ fingerprint }) => /^(.+) ([\da-f]{64})$/.exec(fingerprint));
  if (paths.length < 2 || batchesOf(paths).length > 1 || parts.includes(null)) return each;
  const traits = parts.map((part) => part?.[1]).join('\n');
  const sums = parts.map((part, at) => [part?.[2], paths[at]].join('  ')).join('\n');
  return [sh`! all_match ${traits} ${sums} ${paths} || return 0`, ...each];
}

async function spellSteps(plan: Plan, pace: Pace): Promise<Script> {
  const { id, steps, locks, validate, undoes = '', journal } = plan;
  const stages = stageFolders(steps);
  const minutes = LOCK_MINUTES + Math.ceil((validate?.timeoutMs ?? 0) / 60_000);
  const mayRevert = mayNeedReverting(plan);
  const outright = steps[0]?.kind === 'remove' && !mayRevert && !journal;
  const spelt: Script[] = [];
  for (const [index, step] of steps.entries()) {
    if (index % STEPS_AT_ONCE === STEPS_AT_ONCE - 1) await pace.pause();
    spelt.push(spellStep(step, index + 1, stages[index]));
  }
  return linesOf([
    sh`id=${id} steps=${steps.length} lock_minutes=${minutes} undoes=${undoes}`,
    sh`may_revert=${flag(mayRevert)} deletes_outright=${flag(outright)}`,
    allOf(
      sh`each_lock`,
      locks.map((path) => sh`"$1" ${path}`),
    ),
    ...spelt,
  ]);
}

function spellStep(step: Step, number: number, stageFolder: string | undefined): Script {
  const { names, variables } = partsOf(step);
  const all: Record<string, string | number | undefined> = {
    kind: step.kind,
    stage_folder: stageFolder === undefined ? '-' : asFolder(stageFolder),
    folder: '',
    disk: '',
    saved_in: '',
    owner: '',
    mode: '',
    ...variables,
  };
  const assignments = Object.entries(all).map(
    ([name, value = '']) => sh`${new Script(name)}=${value}`,
  );
  return sh`step_${number}() { ${assignments}; "$1" ${names}; }`;
}

function partsOf(step: Step): {
  names: string[];
  variables: Record<string, string | number | undefined>;
} {
  if (step.kind === 'attributes') {
    const old = spellAttributes(step.from);
    const variables = {
      ...spellAttributes(step.to),
      old_owner: old.owner,
      old_mode: old.mode,
      extended: step.extended?.to.join('\n'),
      old_extended: step.extended?.from.join('\n'),
    };
    return { names: step.paths, variables };
  }
  if (step.kind === 'move') {
    const { from, to, betweenDisks, disk } = step;
    const folder = asFolder(folderOf(to));
    const variables = { folder, disk, from, between_disks: flag(betweenDisks) };
    return { names: [`./${nameOf(to)}`], variables };
  }
  const { folder, disk, source, attributes = {} } = step;
  const savedIn = source && 'savedIn' in source ? source.savedIn : undefined;
  return {
    // In the order in which ls shows them.
    names: step.names
      .map((name) => `./${name}`)
      .sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))),
    variables: {
      folder: asFolder(folder),
      disk,
      saved_in: savedIn,
      ...spellAttributes(attributes),
    },
  };
}

function spellAttributes({ mode, uid, gid }: Attributes): { mode?: string; owner: string } {
  return { mode: mode?.toString(8), owner: `${uid ?? ''}${gid === undefined ? '' : `:${gid}`}` };
}

function flag(isSet: boolean): string {
  return isSet ? '1' : '';
}
