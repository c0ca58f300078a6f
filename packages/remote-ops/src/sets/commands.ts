// A set's commands: those that are steps, and its own `validate`, `reload` and `check`.
import { CodedError, hasCode, mayHaveHappened, messageOf } from '@mcp-ssh/ssh-core';
import { asProgram, linesOf } from '../backends/shell/program.js';
import { Reports } from '../backends/shell/reports.js';
import runCommandScript, { EXIT } from '../backends/shell/run-command.sh.js';
import { Shell, type Finished } from '../backends/shell/shell.js';
import { outputOf, verdictOf } from '../backends/shell/validation.js';
import type { TreeChangeResult } from '../changes/types.js';
import { RemoteError, type RemoteErrorCode } from '../errors.js';
import { keepEnds } from '../output/cut.js';
import type { Command, ExecResult } from '../process/types.js';
import { awaitHealth } from '../services/health-check.js';
import { sh, type Script } from '../shell/script.js';
import type { Labelled, Run } from './run.js';
import { Tracked } from './track.js';
import type { TrackOptions, TrackResult } from './types.js';

const MOST_OUTPUT_BYTES = 16 * 1024;
const ADVICE = 'Read the output, fix the content or the command, and try again.';

export interface CommandStep extends Labelled {
  command: Command;
  options: TrackOptions;
}

/** Gives undefined in a dry run, which runs nothing. */
export async function runCommandStep(
  run: Run,
  step: CommandStep,
): Promise<ExecResult | TrackResult | undefined> {
  const { journal, options, purpose } = run;
  const { track = [] } = step.options;
  const paths = track.length > 0 ? new Tracked(run, track) : undefined;
  const tracked = paths && (await run.saving([], () => paths.save().then(() => paths)));
  const execute = async (): Promise<ExecResult | undefined> => {
    if (options.dryRun) return undefined;
    const own = { ...step.options, signal: options.signal, makesFiles: true };
    return run.surviving(() => journal.runner.exec(step.command, own), { isRepeatable: false });
  };
  run.guard.noteReload();
  run.changed ||= !tracked || options.dryRun === true;
  const result = await (tracked ? execute() : run.irreversibly([step], execute, false)).catch(
    async (error: unknown) => {
      throw tracked && purpose === 'command' && !run.guard.isOn
        ? await keptAfter(tracked, error)
        : error;
    },
  );
  if (!result) return undefined;
  if (result.code !== 0 && purpose === 'set') {
    throw new RemoteError('EVALIDATE', `The command exited with code ${result.code}`, {
      hint: ADVICE,
      details: {
        exitCode: result.code,
        output: keepEnds(result.stdout + result.stderr, MOST_OUTPUT_BYTES),
      },
    });
  }
  if (!tracked) return result;
  if (purpose === 'command' && !run.guard.isOn) run.loneResult = result;
  const change = await tracked.settle();
  const { truncated, ...rest } = change;
  const note = [result.note, rest.note].filter(Boolean).join(' ');
  return { ...result, ...rest, ...(note && { note }), ...(truncated && { diffTruncated: true }) };
}

/** A lone command that did not end well. What it did stands, and can be undone. */
export class Unfinished extends Error {
  readonly details: Record<string, unknown>;
  readonly isSettled: boolean;

  constructor(cause: unknown, details: object, isSettled = false) {
    super('The command did not finish', { cause });
    this.details = { ...details };
    this.isSettled = isSettled;
  }
}

/** For a failure after a lone command has run, whose own words would say that nothing was changed. */
export function unrecorded({ code, stdout, stderr }: ExecResult, error: unknown): Unfinished {
  const message = `The command ran and exited with code ${code}, but its journal could not be finished. ${messageOf(error)}`;
  const cause =
    error instanceof CodedError
      ? new RemoteError(error.code as RemoteErrorCode, message, { cause: error })
      : error;
  return new Unfinished(cause, { exitCode: code, stdout, stderr });
}

/** A command that may still be running is left pending, so that an undo finds all that it has done by then. */
async function keptAfter(tracked: Tracked, error: unknown): Promise<Unfinished> {
  const isOver =
    error instanceof CodedError &&
    (!mayHaveHappened(error) || (hasCode(error, 'ETIMEOUT', 'ECANCELED') && error.details.killed));
  const change: Partial<TreeChangeResult> | undefined = isOver
    ? await tracked.settle().catch(() => undefined)
    : undefined;
  const { added, updated, removed, paths } = change ?? {};
  return new Unfinished(
    error,
    change ? { added, updated, removed, paths } : {},
    change !== undefined,
  );
}

/** Ends its script unless the command passes. */
export function stageScript({ journal, commandMs }: Run, command: string): Script {
  return linesOf([
    runCommandScript(),
    sh`id=${journal.token} seconds=${Math.ceil(commandMs / 1000)} command=${command}`,
    sh`run_command || exit`,
  ]);
}

/** Runs `validate` or `reload`. With `keeping`, the same script then confirms the set. */
export async function runStageCommand(
  run: Run,
  command: string,
  keeping?: Script,
): Promise<Reports> {
  const { journal, options, commandMs, stage } = run;
  const program = linesOf([stageScript(run, command), keeping]);
  const send = (): Promise<Finished> => {
    if (keeping) return journal.confirm(program, options);
    if (journal.state === 'open') return journal.run(program, options);
    const { script, stdin } = asProgram(program);
    const job = { action: 'run', path: stage, script, signal: options.signal };
    return new Shell(journal.runner).change(job, { stdin });
  };
  const finished = await run.surviving(send, { isRepeatable: true });
  const reports = Reports.parse(finished.stdout);
  if (finished.code !== EXIT.invalid) {
    journal.require(finished);
    return reports;
  }
  const exitCode = reports.number('status');
  const output = outputOf(reports.bytes('output') ?? Buffer.alloc(0), journal.token);
  throw new RemoteError('EVALIDATE', `${stage} ${verdictOf(exitCode, commandMs)}`, {
    hint: ADVICE,
    details: { exitCode, output },
  });
}

export async function runCheck(run: Run, command: string): Promise<void> {
  const { signal, checkForMs: patienceMs } = run.options;
  const script = sh`PATH="$PATH:/usr/local/sbin:/usr/sbin:/sbin" exec sh -c ${command}`;
  const failed = await run.surviving(
    () => awaitHealth(run.journal.runner, script, { signal, patienceMs }),
    { isRepeatable: true },
  );
  if (failed)
    throw new RemoteError('EVALIDATE', 'check did not pass', { hint: ADVICE, details: failed });
}
