import type { Abortable } from '@mcp-ssh/ssh-core';
import { checkArgument, checkInteger, checkOptions } from '../check-options.js';
import { PAGE_OPTIONS } from '../output/paging/pager.js';
import { checkCommand } from '../process/check-request.js';
import type { Runner } from '../process/runner.js';
import type { Command } from '../process/types.js';
import { asAccount } from './accounts.js';
import { formatJobId, parseJobId } from './job-id.js';
import { listJobs } from './list-jobs.js';
import { readJob } from './read-job.js';
import { runJob } from './run-job.js';
import { startJob } from './start-job.js';
import { stopJob } from './stop-job.js';
import type {
  JobList,
  JobOptions,
  JobPage,
  JobResult,
  JobStatus,
  ReadJobOptions,
  RunJobOptions,
} from './types.js';

const JOB_OPTIONS = {
  cwd: 'string',
  env: 'object',
  login: 'boolean',
  label: 'string',
  onEndsAtLogout: 'function',
  maxLogBytes: 'number',
  encoding: 'string',
  signal: 'signal',
} as const;

/**
 * Commands that run detached on the host. Their output and exit code are kept there, and outlive
 * the connection and this program. A job's id names the account that runs it, so `read`, `stop`
 * and `list` use sudo by themselves where they must; `host.sudo({ password }).jobs` gives them its password.
 */
export class Jobs {
  readonly #runner: Runner;

  /** @internal */
  constructor(runner: Runner) {
    this.#runner = runner;
  }

  /** Starts a job and returns its id. Its stdin is empty, and its stderr joins its stdout. */
  async start(command: Command, options: JobOptions = {}): Promise<string> {
    checkCommand(command);
    checkOptions(options, JOB_OPTIONS);
    return formatJobId(await startJob(this.#runner, command, options));
  }

  /** Starts a job and waits a while for its end, in one round trip. A cancel ends only the wait. */
  async run(command: Command, options: RunJobOptions): Promise<JobResult> {
    checkCommand(command);
    checkOptions(options, { ...JOB_OPTIONS, waitMs: 'number', maxBytes: 'number' });
    checkArgument('waitMs', options.waitMs, 'number');
    checkInteger('maxBytes', options.maxBytes, 0);
    const result = await runJob(this.#runner, command, options);
    this.#note(result.id, result);
    return result;
  }

  /** A job's status and a page of its output. */
  async read(id: string, options: ReadJobOptions = {}): Promise<JobPage> {
    checkOptions(options, {
      ...PAGE_OPTIONS,
      waitMs: 'number',
      encoding: 'string',
      signal: 'signal',
    });
    checkArgument('id', id, 'string');
    const job = parseJobId(id);
    const page = await asAccount(this.#runner, job.account, (runner) =>
      readJob(runner, job, options),
    );
    this.#note(formatJobId(job), page);
    return page;
  }

  /** Ends a job's whole tree: TERM, and KILL a second later. False if nothing of it was running. */
  async stop(id: string, options: Abortable = {}): Promise<boolean> {
    checkOptions(options, { signal: 'signal' });
    checkArgument('id', id, 'string');
    const job = parseJobId(id);
    const sudo = { password: this.#runner.elevation?.password };
    const wasRunning = await asAccount(this.#runner, job.account, (runner) =>
      stopJob(runner, job, { ...options, sudo }),
    );
    this.#runner.noteJob(formatJobId(job), false);
    return wasRunning;
  }

  /** The jobs that this login has on the host, whichever program started them. */
  async list(options: Abortable = {}): Promise<JobList> {
    checkOptions(options, { signal: 'signal' });
    const list = await listJobs(this.#runner, options);
    for (const job of list.jobs) this.#note(job.id, job);
    return list;
  }

  #note(id: string, { state }: JobStatus): void {
    this.#runner.noteJob(id, state === 'running');
  }
}
