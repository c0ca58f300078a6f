// Plans a set's changes to files, and applies those that do not depend on one another as one part.
import { CodedError, hasCode, mayHaveHappened } from '@mcp-ssh/ssh-core';
import { cannotSave } from '../backends/change-errors.js';
import { reading } from '../backends/choose-backend.js';
import { fileError } from '../backends/errors.js';
import { pathsOf, type Applied, type Step } from '../backends/plan.js';
import { unexpectedAnswer } from '../backends/rows.js';
import type { Found, Probe, Survey, SurveyRequest } from '../backends/survey.js';
import { Draft, type Surveyor } from '../changes/draft.js';
import { readPlan } from '../changes/journal.js';
import { validationOf } from '../changes/options.js';
import { refuseDeniedSteps } from '../changes/refuse-denied.js';
import { Report } from '../changes/report.js';
import { sizeOfRecord } from '../changes/retention.js';
import type { Operation, Options, Outcome } from '../changes/run-change.js';
import { seal, type Terms } from '../changes/seal.js';
import { Pace } from '../pace.js';
import { childOf, folderOf } from '../paths/paths.js';
import { Foresight } from './foresight.js';
import type { Run } from './run.js';
import type { Remainder } from './set-journal.js';
import { bytesOf, sumOf } from './set-record.js';
import { surveyAhead } from './surveys.js';
import { touchesOf } from './way-in.js';

const ACCOUNT_FILES = ['/etc/passwd', '/etc/group'];

export interface FileStep {
  number: number;
  label: string;
  operation: Operation;
  options: Options;
  finish: (outcome: Outcome) => Promise<void> | void;
}

interface Planned extends FileStep {
  draft: Draft;
  report: Report;
}

/** Thrown through an operation whose survey may be outdated by the steps that wait. */
class Outdated extends Error {}

export class FileSteps {
  readonly #run: Run;
  readonly #foresight: Foresight;
  /** The run itself looks at the signal, between its steps. */
  readonly #pace = new Pace(undefined);
  #waiting: Planned[] = [];
  /** What has been planned, and is not on the host. */
  #reach = new Reach();
  #ahead: Surveyor | undefined;

  constructor(run: Run) {
    this.#run = run;
    this.#foresight = new Foresight(async (probe) => {
      const [found] = (await this.#ask({ probes: [probe] })).found;
      if (!found) throw fileError('ENOENT', 'reach', probe.path);
      return found;
    });
  }

  /** `following` are the operations that come straight after it. `beforeApplying` runs once it is planned. */
  async add(
    step: FileStep,
    following: readonly Operation[],
    beforeApplying?: () => Promise<void>,
  ): Promise<void> {
    const { journal, options } = this.#run;
    const { operation } = step;
    const standsAlone = (draft?: Draft): boolean =>
      validationOf(step.options, journal.backend) !== undefined ||
      beforeApplying !== undefined ||
      draft?.undoes !== undefined ||
      Object.keys(draft?.shipping ?? {}).length > 0;
    if (standsAlone()) await this.flush();
    const plan = (): Promise<Planned> =>
      reading(journal.runner, options.signal, async (backend) => {
        this.#run.at(step.number, step.label);
        this.#ahead ??= await surveyAhead(backend, [operation, ...following], options);
        const draft = new Draft(backend, options, (request) => this.#survey(request));
        const report = new Report();
        await operation.plan(draft, report);
        await refuseDeniedSteps(draft);
        return { ...step, draft, report };
      });
    const planned = await plan().catch(async (error: unknown) => {
      if (!(error instanceof Outdated)) throw error;
      await this.flush();
      return plan();
    });

    const { draft } = planned;
    if (standsAlone(draft)) await this.flush();
    await beforeApplying?.();
    this.#waiting.push(planned);
    const undone = childOf(draft.lastSurvey?.store.path ?? '', draft.undoes ?? '');
    await this.#pace.over(draft.steps, (each) => {
      this.#reach.add([each]);
      if (options.dryRun) this.#foresight.learn([each], undone);
    });
    if (standsAlone(draft)) await this.flush();
  }

  /** Applies the steps that wait, and answers them. */
  async flush(remainder: Remainder = 'more'): Promise<void> {
    const run = this.#run;
    const waiting = this.#waiting.splice(0);
    const changing = waiting.filter(({ draft }) => draft.steps.length > 0);
    if (changing.length > 0) {
      await this.#apply(changing, remainder).catch((error: unknown) => {
        run.step = blamedAmong(changing, error)?.number;
        throw error;
      });
    }
    if (!run.options.dryRun) this.#reach = new Reach();
    if (changing.length > 0 && !run.options.dryRun) this.forget();
    for (const { number, draft, report, finish } of waiting) {
      run.step = number;
      run.roots.push(...draft.roots);
      await finish({ result: report.result(), counts: report.tally.counts() });
      run.done += 1;
    }
  }

  /** Drops what is known of the host, which something is about to change. */
  forget(): void {
    this.#ahead = undefined;
  }

  async #apply(planned: Planned[], remainder: Remainder): Promise<void> {
    const run = this.#run;
    const { journal, guard, options } = run;
    const { backend } = journal;
    const [first] = planned;
    const draft = joined(planned.map((each) => each.draft));
    const { steps, roots, lastSurvey } = draft;
    if (!first || !lastSurvey) throw unexpectedAnswer();
    const { action } = first.operation;
    const counts = sumOf(planned.map(({ report }) => report.tally.counts()));
    const terms: Terms = {
      action,
      counts,
      validate: validationOf(first.options, backend),
      undo: true,
    };
    // A transfer's own signal follows the set's, and also ends with its source.
    const { signal } = draft.shipping.isTransfer ? first.options : options;
    draft.mustBeSaved &&= options.undo !== false;
    const { plan, budget, unsaved } = await seal(draft, lastSurvey, terms);
    run.budget = budget;

    const touches = planned.flatMap(({ operation, draft: own }) => touchesOf(own, operation.paths));
    if (touches.length > 0) await guard.engage(touches);
    if (options.dryRun && terms.validate) first.report.note('A dry run does not run validate.');
    const bytes = sizeOfRecord(plan.journal?.changeId ?? '');
    const isTooLarge = bytesOf(journal.record) + bytes > budget;
    const labels = planned.map(({ number, label }) => ({ number, label }));

    const applied = await run
      .saving(
        labels,
        async () => {
          const why = unsaved ?? (isTooLarge ? 'the set is too large for the store' : undefined);
          if (why) throw cannotSave(action, plan.path, why);
          if (options.dryRun) return { warnings: [] };
          if (guard.isOn) await journal.secure();
          await this.#pace.pause();
          // The journal leaves out the digests of what lives in memory.
          const digests = new Map(
            Object.entries(readPlan(plan.journal?.plan ?? '')?.digests ?? {}),
          );
          const part = { steps, roots, digests, counts, bytes };
          return journal.applyPart(plan, part, {
            signal,
            remainder: guard.isOn ? 'more' : remainder,
          });
        },
        draft.mustBeSaved,
      )
      .catch((error: unknown) => {
        run.isInDoubt ||= mayHaveHappened(error);
        throw error;
      });
    const applyUnsaved = async (): Promise<Applied> => {
      const { plan: bare } = await seal(draft, lastSurvey, { ...terms, undo: false });
      return backend.apply({ ...bare, setId: journal.changeId }, { signal });
    };
    const { warnings = [] } =
      applied ?? (options.dryRun ? {} : await run.irreversibly(labels, applyUnsaved));
    for (const warning of warnings) first.report.note(`${warning}.`);
    run.changed = true;
  }

  async #survey(request: SurveyRequest): Promise<Survey> {
    const { dryRun } = this.#run.options;
    const reach = this.#reach;
    const looksUpNames = (request.user ?? request.group) !== undefined;
    if (!dryRun && looksUpNames && ACCOUNT_FILES.some((path) => reach.overlaps(path)))
      throw new Outdated();
    const survey = await (this.#ahead?.(request) ?? this.#ask(request)).catch(
      async (error: unknown) => {
        if (reach.isEmpty || !hasCode(error, 'EFS')) throw error;
        if (!dryRun) throw new Outdated();
        return this.#ask({ ...request, probes: [] });
      },
    );
    const isOutdated = (probe: Probe, found: Found | undefined): boolean =>
      !found ||
      reach.overlaps(found.path) ||
      (found.path !== probe.path && (reach.mayMoveLinks || reach.overlaps(probe.path)));
    const found: Found[] = [];
    for (const [at, probe] of request.probes.entries()) {
      const onHost = survey.found[at];
      if (onHost && !isOutdated(probe, onHost)) found.push(onHost);
      else if (dryRun) found.push(await this.#foresight.find(probe));
      else throw new Outdated();
    }
    const { trees = [], entries = [] } = request.watch ?? {};
    if (!dryRun && [...trees, ...entries].some((path) => reach.overlaps(path)))
      throw new Outdated();
    return { ...survey, found };
  }

  #ask(request: SurveyRequest): Promise<Survey> {
    const { journal, options } = this.#run;
    return journal.backend.survey(request, { signal: options.signal });
  }
}

/** The paths that some steps touch. */
class Reach {
  /** Whether a path that led through a link may now lead elsewhere. */
  mayMoveLinks = false;
  readonly #paths = new Set<string>();
  readonly #holders = new Set<string>();

  get isEmpty(): boolean {
    return this.#paths.size === 0;
  }

  add(steps: readonly Step[]): void {
    this.mayMoveLinks ||= steps.some(({ kind }) => ['remove', 'replace', 'move'].includes(kind));
    for (const path of steps.flatMap(pathsOf)) {
      this.#paths.add(path);
      for (let at = folderOf(path); !this.#holders.has(at); at = folderOf(at))
        this.#holders.add(at);
    }
  }

  overlaps(path: string): boolean {
    return this.#holders.has(path) || upFrom(path).some((each) => this.#paths.has(each));
  }
}

function upFrom(path: string): string[] {
  return folderOf(path) === path ? [path] : [path, ...upFrom(folderOf(path))];
}

/** One draft with the steps of all, which must not depend on one another. */
function joined([first, ...others]: Draft[]): Draft {
  if (!first) throw unexpectedAnswer();
  if (others.length === 0) return first;
  const all = new Draft(first.backend, first);
  for (const draft of [first, ...others]) {
    const numbers = draft.steps.map((step) => all.merge(step));
    const renumbered = (step: number): number => numbers[step - 1] ?? step;
    all.roots.push(...draft.roots);
    for (const [path, fingerprint] of draft.fingerprints) all.fingerprints.set(path, fingerprint);
    for (const [path, known] of draft.digests)
      all.digests.set(path, { ...known, step: renumbered(known.step) });
    for (const [path, step] of draft.written) all.written.set(path, renumbered(step));
    all.lastSurvey = draft.lastSurvey;
    all.savedBytes += draft.savedBytes;
    all.unsaveable ??= draft.unsaveable;
    all.mustBeSaved ||= draft.mustBeSaved;
  }
  return all;
}

function blamedAmong(planned: Planned[], error: unknown): Planned | undefined {
  if (planned.length === 1) return planned[0];
  const path = error instanceof CodedError ? error.details.path : undefined;
  return planned.find(({ draft }) => {
    const reach = new Reach();
    reach.add(draft.steps);
    return typeof path === 'string' && reach.overlaps(path);
  });
}
