import type { Abortable } from '@mcp-ssh/ssh-core';
import type { OutputPage, PageOptions } from '../output/paging/types.js';
import type { CommandSetting } from '../shell/spell-command.js';

/** Whether a job is running, and if not, how it ended. */
export type JobStatus =
  | { state: 'running' }
  /** Death by signal n gives 128 + n. `stopped` means that `stop` cut it short, even if the code is 0. */
  | { state: 'exited'; code: number; stopped?: true }
  /** Its supervisor is gone and left no exit code, as after a crash of the host. */
  | { state: 'lost' }
  /** It has recorded no end, and only `startedOn`, which shares this home, can tell whether it still runs. */
  | { state: 'elsewhere'; startedOn: string };

/** How to start a job. */
export interface JobOptions extends CommandSetting, Abortable {
  /** Called if logind will end the job with this login, as `KillUserProcesses` has it, and nothing can prevent that. */
  onEndsAtLogout?: (() => void) | undefined;
  /** What `list` shows in place of the command. */
  label?: string | undefined;
  /** How much of the newest output the host keeps: 8 MiB by default, and less on a nearly full disk. */
  maxLogBytes?: number | undefined;
  /** The encoding of its output, such as `gbk`. It is kept with the job, for every read. UTF-8 by default. */
  encoding?: string | undefined;
}

/** How to start a job and wait for it. */
export interface RunJobOptions extends JobOptions {
  /** How long to wait for the end. The job goes on after that. */
  waitMs: number;
  /** The most output to return: 1 MiB by default. Past it, the head and tail are kept. */
  maxBytes?: number | undefined;
}

/** A job's state and output when `jobs.run` stopped waiting. It may still be running. */
export type JobResult = JobStatus & {
  id: string;
  /** Stdout and stderr together. */
  output: string;
  truncated: boolean;
  /** Some bytes did not decode, and show as U+FFFD. */
  lossy?: true;
};

/** Which part of a job's output to read, and how long to wait for it. */
export interface ReadJobOptions extends PageOptions, Abortable {
  /** Waits this long for `until`, or without it for any output. The job's end also ends the wait. */
  waitMs?: number | undefined;
  /** Decodes the output so, in place of the encoding that the job was started with. */
  encoding?: string | undefined;
}

/** A job's state, and a page of its output. */
export type JobPage = JobStatus &
  OutputPage & {
    /** Whether the host failed to write some output, as on a full disk. Offsets do not count that. */
    incomplete: boolean;
    /** Set if logind ends it with the login that started it, which may be how it did end. */
    endsAtLogout?: true;
  };

/** One job of a `JobList`. */
export type JobSummary = JobStatus & { id: string; command: string; startedAt: Date };

/** The jobs on a host, running or ended. */
export interface JobList {
  /** Oldest first. */
  jobs: JobSummary[];
  /** Accounts that this login has started jobs as, and that sudo would not let us look at now. */
  unlisted: string[];
}
