// Takes a set through its stages.
import { CodedError, hasCode } from '@mcp-ssh/ssh-core';
import { backendFor } from '../backends/choose-backend.js';
import type { ServiceAction } from '../changes/journal.js';
import type { Operation, Outcome } from '../changes/run-change.js';
import { RemoteError, type RemoteErrorCode } from '../errors.js';
import { Packages } from '../packages/packages.js';
import type { Runner } from '../process/runner.js';
import { Services } from '../services/services.js';
import {
  runCheck,
  runCommandStep,
  runStageCommand,
  stageScript,
  Unfinished,
  unrecorded,
} from './commands.js';
import { comesBeforeFiles, ensureService, expect, needsFiles } from './effects.js';
import { confirm, takeBack, tidy } from './ending.js';
import { FileSteps } from './file-steps.js';
import { Slot, type OwnStep, type Request } from './requests.js';
import { Run, type Purpose } from './run.js';
import type { ApplyOptions, ApplyResult } from './types.js';

const NOTHING_TO_LOAD = 'It was left out, since the other steps changed nothing.';

export async function runSet(
  runner: Runner,
  steps: readonly OwnStep[],
  options: ApplyOptions,
  purpose: Purpose,
): Promise<ApplyResult> {
  const backend = await backendFor(runner, options.signal);
  const run = new Run(runner, backend, options, { purpose, total: steps.length });
  await run.guard.requireFeasible();
  const slots = steps.map((step, index) => new Slot(index + 1, step, runner, options));
  try {
    const records = await new Stages(run, slots).goThrough().catch(async (error: unknown) => {
      for (const slot of slots) slot.abandon(error);
      if (run.loneResult) throw await leaveStanding(run, unrecorded(run.loneResult, error));
      throw error instanceof Unfinished
        ? await leaveStanding(run, error)
        : await takeBack(run, error);
    });
    run.journal.close();
    const changeId = options.dryRun ? undefined : await tidy(run, records);
    const { changed, guard, irreversible } = run;
    const note = [...run.notes, ...guard.notes()].join(' ');
    return {
      ok: true,
      changed,
      ...(changeId && { changeId }),
      steps: slots.map(({ result }) => result),
      ...(guard.isOn && changed && { guarded: true }),
      ...(irreversible.length > 0 && { irreversible }),
      ...(note && { note }),
    };
  } finally {
    run.journal.close();
    await run.guard.close();
  }
}

class Stages {
  readonly #run: Run;
  readonly #slots: Slot[];
  readonly #files: FileSteps;
  /** What the sets that are being undone need, once their files are back. */
  readonly #afterUndo: ServiceAction[] = [];
  readonly #reloads: string[] = [];
  #undoes: string | undefined;
  /** Whether a dry run has passed over a step that could change anything. */
  #isBlind = false;

  constructor(run: Run, slots: Slot[]) {
    this.#run = run;
    this.#slots = slots;
    this.#files = new FileSteps(run);
  }

  /** Gives the names in the store, if the set has left a journal. */
  async goThrough(): Promise<string[]> {
    const run = this.#run;
    const { journal, guard, options } = run;
    const { dryRun, validate, reload, check } = options;
    for (const slot of this.#slots) {
      run.step = slot.number;
      await slot.requireSound();
      this.#refuseWithoutShell(slot.request);
    }
    run.step = undefined;
    if (!journal.hasShell && (validate ?? reload ?? check))
      throw needsShell('validate, reload and check need');

    const late = this.#slots.filter(
      ({ request }) => request?.kind === 'service' && needsFiles(request),
    );
    const early = this.#slots.filter((slot) => !late.includes(slot));
    for (const [index, slot] of early.entries()) await this.#take(slot, early.slice(index + 1));
    const following = late.length + this.#afterUndo.length + this.#reloads.length;
    const last = validate ? stageScript(run, validate) : 'nothing';
    await this.#files.flush(following > 0 || (reload ?? check ?? this.#undoes) ? 'more' : last);

    const hasNews = run.changed || early.length === 0;
    const reloads = (): string[] => [
      ...new Set([
        ...this.#reloads,
        ...(reload && (run.changed || this.#slots.length === 0) ? [reload] : []),
      ]),
    ];
    if (validate && !dryRun) {
      run.at(undefined, 'validate', 'validate');
      const isLast =
        late.length + this.#afterUndo.length + reloads().length === 0 && !check && !guard.isOn;
      const keeping =
        isLast && journal.state === 'open' ? journal.keeping(this.#undoes) : undefined;
      const reports = await runStageCommand(run, validate, keeping);
      if (keeping) return reports.all('record');
    }
    run.stage = 'reload';
    for (const action of this.#afterUndo) await this.#restore(action);
    for (const slot of late) await this.#take(slot, [], hasNews);
    await this.#reload(reloads());
    if (dryRun) {
      if (validate ?? reload ?? check)
        run.notes.add('A dry run does not run validate, reload or check.');
      return [];
    }
    if (check) {
      run.at(undefined, 'check', 'check');
      await runCheck(run, check);
    }
    if (guard.isOn && run.changed && journal.state !== 'open') await journal.secure();
    return journal.state === 'open' ? confirm(run, this.#undoes) : [];
  }

  /** A dry run cannot tell what is there after a command, so a step that then fails may well work. */
  async #take(slot: Slot, following: Slot[], hasNews = true): Promise<void> {
    const run = this.#run;
    const { request } = slot;
    if (request?.kind !== 'files') await this.#files.flush();
    if (!request) {
      run.done += 1;
      return;
    }
    const mayDepend =
      this.#isBlind || (request.kind !== 'files' && request.kind !== 'transfer' && run.changed);
    try {
      if (this.#isBlind)
        run.notes.add(
          'A dry run cannot see what commands and packages do, so later steps may differ.',
        );
      await this.#carryOut(slot, request, following, hasNews);
    } catch (error) {
      const isAboutState = hasCode(
        error,
        'EFS',
        'ECONFLICT',
        'EPATCH',
        'ESERVICE',
        'EPMGR',
        'EBADREQ',
      );
      if (!run.options.dryRun || !mayDepend || !isAboutState || run.step !== slot.number)
        throw error;
      slot.skip(
        true,
        `It cannot be foreseen before the earlier steps have run. For now: ${error.message}.`,
      );
      run.changed = true;
      if (request.kind === 'packages')
        await run.irreversibly([{ number: slot.number, label: request.label }], async () => {});
    }
    if (request.kind !== 'files' && request.kind !== 'transfer') {
      this.#files.forget();
      run.done += 1;
    }
  }

  async #carryOut(
    slot: Slot,
    request: Request,
    following: Slot[],
    hasNews: boolean,
  ): Promise<void> {
    const run = this.#run;
    const { journal, options } = run;
    const { dryRun = false, signal } = options;
    const step = { number: slot.number, label: request.label };
    if (request.kind !== 'files') run.at(step.number, step.label);
    switch (request.kind) {
      case 'files': {
        const { operation } = request;
        const finish = (outcome: Outcome): Promise<void> => slot.finish(outcome);
        const undoing = operation.undoes && (() => this.#beginUndo(operation));
        return this.#files.add({ ...request, ...step, finish }, operationsIn(following), undoing);
      }
      case 'transfer': {
        const result = await request.start(journal.runner, async (operation, own) => {
          const outcomes: Outcome[] = [];
          const finish = (outcome: Outcome): void => void outcomes.push(outcome);
          await this.#files.add({ ...step, operation, options: own, finish }, []);
          await this.#files.flush();
          return outcomes[0] as Outcome;
        });
        return slot.finish(result);
      }
      case 'packages': {
        const own = { ...request.options, dryRun, signal, waitMs: undefined };
        const ensuring = new Packages(journal.runner).ensure(request.names, own);
        const result = await ensuring.catch((error: unknown) => {
          const didNothing = hasCode(error, 'EPMGR') && error.details.changed === false;
          return run.irreversibly([step], () => ensuring, dryRun || didNothing);
        });
        if (result.changed) await run.irreversibly([step], () => ensuring);
        run.changed ||= result.changed;
        this.#isBlind ||= dryRun && result.changed;
        return slot.finish(result);
      }
      case 'service': {
        if (hasNews || request.options.state === 'started')
          return slot.finish(await ensureService(run, { ...request, ...step }));
        if (request.options.enabled === undefined) {
          slot.skip(false, NOTHING_TO_LOAD);
          return;
        }
        const atBoot = { ...request.options, state: undefined };
        return slot.finish(await ensureService(run, { ...request, ...step, options: atBoot }));
      }
      case 'command': {
        const result = await runCommandStep(run, { ...request, ...step });
        this.#isBlind ||= dryRun;
        if (result) await slot.finish(result);
        else slot.skip(true, 'A dry run does not run commands.');
      }
    }
  }

  async #beginUndo({ undoes }: Operation): Promise<void> {
    const { changeId, services = [], reload } = undoes ?? {};
    if (services.length > 0 || reload !== undefined) this.#undoes = changeId;
    if (reload !== undefined) this.#reloads.push(reload);
    this.#afterUndo.push(...services.filter((action) => !comesBeforeFiles(action)));
    for (const action of services.filter(comesBeforeFiles).reverse()) await this.#restore(action);
  }

  async #restore({ name, scope, state }: ServiceAction): Promise<void> {
    const run = this.#run;
    const label = `${name} ${state}`;
    run.at(run.stage === 'steps' ? run.step : undefined, label);
    if (state === 'restarted' || state === 'reloaded') {
      const now = await new Services(run.journal.runner).ensure(name, {
        state: 'stopped',
        scope,
        dryRun: true,
      });
      // Someone has stopped it since, and it will read its files when it starts.
      if (now.active === false) return;
    }
    const { changed } = await ensureService(run, { name, options: { state, scope }, label });
    if (changed) run.notes.add(`${name} ${run.options.dryRun ? 'would be' : 'was'} ${state}.`);
  }

  async #reload(commands: string[]): Promise<void> {
    const run = this.#run;
    if (commands.length === 0) return;
    run.at(undefined, 'reload');
    run.guard.noteReload();
    run.changed = true;
    if (run.options.dryRun) return;
    const reload =
      commands.length === 1
        ? commands.join('')
        : commands.map((each) => `(\n${each}\n)`).join(' && ');
    await expect(run, { label: 'reload' }, { ...run.journal.record.effects, reload });
    await runStageCommand(run, reload);
    if (this.#reloads.length > 0) run.notes.add('Its reload was run again.');
  }

  #refuseWithoutShell(request: Request | undefined): void {
    const { journal, purpose } = this.#run;
    if (journal.hasShell || !request || request.kind === 'transfer') return;
    if (request.kind !== 'files')
      throw needsShell(purpose === 'set' ? 'This step needs' : 'track needs');
    if (request.operation.undoes && purpose === 'set')
      throw needsShell('An undo inside a set needs');
  }
}

function operationsIn(slots: Slot[]): Operation[] {
  const end = slots.findIndex(({ request }) => request && request.kind !== 'files');
  return slots
    .slice(0, end < 0 ? undefined : end)
    .flatMap(({ request }) => (request?.kind === 'files' ? request.operation : []));
}

function needsShell(what: string): RemoteError {
  return new RemoteError('EUNSUPPORTED', `${what} a POSIX shell, and this host has none`, {
    hint: 'Only steps on files work here.',
  });
}

/** A lone command is not taken back. Its error names the change that would do that. */
async function leaveStanding(
  run: Run,
  { cause, details, isSettled }: Unfinished,
): Promise<unknown> {
  const { journal } = run;
  const keeping = async (): Promise<string | undefined> => {
    journal.require(await journal.confirm(journal.keeping(), {}));
    return tidy(run, []);
  };
  const changeId = isSettled ? await keeping().catch(() => journal.changeId) : journal.changeId;
  if (!(cause instanceof CodedError) || changeId === undefined) return cause;
  return new RemoteError(cause.code as RemoteErrorCode, cause.message, {
    hint: `${cause.hint ?? ''} Undoing change ${changeId} takes back what the command did to the tracked paths.`.trim(),
    details: { ...cause.details, ...details, changeId },
    mayHaveHappened: true,
    cause,
  });
}
