import { abortError, type Abortable } from '@mcp-ssh/ssh-core';
import { RemoteError } from '../../errors.js';
import type { Runner } from '../../process/runner.js';
import type { Errand, ExecOptions } from '../../process/types.js';
import type { Script } from '../../shell/script.js';
import { errorFromText, reasonInText } from '../errors.js';
import { unexpectedAnswer } from '../rows.js';

const SIGNALLED = 128;

/** One script about one path. */
export interface Job extends Abortable {
  /** A verb for error messages. */
  action: string;
  path: string;
  script: Script;
  /** Every path that it changes, where `path` does not say it all. */
  touches?: string[];
}

/** What sudo's log says of a job. */
export function purposeOf({ action, path, touches = [] }: Job): string {
  const others = touches.filter((other) => other !== path);
  return `${action} ${path}${others.length > 0 ? ` (${others.join(', ')})` : ''}`;
}

export interface Finished {
  code: number;
  stdout: Buffer;
  stderr: string;
}

/** Runs the file scripts. */
export class Shell {
  readonly runner: Runner;

  constructor(runner: Runner) {
    this.runner = runner;
  }

  /** Runs a script that changes nothing. */
  ask(job: Job, options: Pick<ExecOptions, 'stdin' | 'maxBytes'> = {}): Promise<Finished> {
    return this.runner
      .execBytes(job.script, { ...options, signal: job.signal, purpose: purposeOf(job) })
      .catch((error: unknown) => rethrowAsHarmless(error, job));
  }

  /** As `ask`, for a script that has no exit codes of its own. Returns its output. */
  async read(job: Job, options?: Pick<ExecOptions, 'stdin' | 'maxBytes'>): Promise<Buffer> {
    return outputOf(await this.ask(job, options), job);
  }

  /** Runs a script that changes something. A timeout or cancel lets it finish. */
  async change(
    job: Job,
    options: Pick<ExecOptions, 'stdin' | 'onOutput' | 'maxBytes'> & Pick<Errand, 'makesFiles'> = {},
  ): Promise<Finished> {
    const { action, path, signal } = job;
    const unknown = { details: { path }, mayHaveHappened: true };
    const hint = 'Look at the path on the host before trying again.';
    const finished = await this.runner
      .execBytes(job.script, { killOnAbort: false, ...options, signal, purpose: purposeOf(job) })
      .catch((error: unknown) => {
        if (!wasInterrupted(error)) throw error;
        const what = error.code === 'ECONN' ? 'The link was lost' : 'The call was stopped';
        const message = `${what} after the host was told to ${action} ${path}, so the outcome is unknown`;
        throw new RemoteError(error.code, message, { hint, ...unknown, cause: error });
      });
    if (finished.code <= SIGNALLED) return finished;
    const message = `The script to ${action} ${path} was killed, so the outcome is unknown`;
    throw new RemoteError('EFS', message, { hint, ...unknown });
  }
}

/** What a script printed, unless it failed. */
export function outputOf({ code, stdout, stderr }: Finished, { action, path }: Job): Buffer {
  // A pipeline hides the failure of all but its last program.
  if (code !== 0 || reasonInText(stderr) === 'EIO') throw errorFromText(stderr, action, path);
  return stdout;
}

/** The runner warns of unknown effects, and a read has none. */
export function rethrowAsHarmless(error: unknown, { action, path, signal }: Job): never {
  if (!wasInterrupted(error)) throw error;
  if (signal?.aborted) throw abortError(signal, `trying to ${action} ${path}`);
  throw new RemoteError('ECONN', `The link was lost while trying to ${action} ${path}`, {
    hint: 'Nothing was changed. Try again.',
    cause: error,
  });
}

/** Splits off `count` fields that each end in a NUL. */
export function splitFields(output: Buffer, count: number): { fields: string[]; rest: Buffer } {
  const fields: string[] = [];
  let start = 0;
  while (fields.length < count) {
    const end = output.indexOf(0, start);
    if (end < 0) throw unexpectedAnswer();
    fields.push(output.toString('utf8', start, end));
    start = end + 1;
  }
  return { fields, rest: output.subarray(start) };
}

function wasInterrupted(error: unknown): error is RemoteError {
  return error instanceof RemoteError && error.mayHaveHappened;
}
