import { hasCode, mayHaveHappened } from '@mcp-ssh/ssh-core';
import { RemoteError, type RemoteErrorCode } from '../errors.js';
import { pageableEncoding } from '../output/paging/pager.js';
import { checkRequest } from '../process/check-request.js';
import { markProcesses } from '../process/posix/kill-tree.js';
import { excerpt } from '../process/preamble.js';
import type { Runner } from '../process/runner.js';
import type { Command } from '../process/types.js';
import { lines, sh, type Script } from '../shell/script.js';
import { folderRefusal, spellCommand } from '../shell/spell-command.js';
import { accountOf, noteAccount, rememberPassword } from './accounts.js';
import { formatJobId, newJobId, randomWord, type JobId } from './job-id.js';
import { labelOf } from './label.js';
import type { Report } from './reports.js';
import start from './scripts/start.sh.js';
import supervisor from './scripts/supervisor.sh.js';
import type { JobOptions } from './types.js';
import { watch, type WatchOptions } from './watch.js';

const DEFAULT_LOG_BYTES = 8 * 1024 * 1024;

/** What to do on the same channel once the job has started, which saves a round trip. */
export interface FollowUp extends Omit<WatchOptions, 'signal'> {
  script: Script;
}

/** Starts a job. Once it is known to have started, a failure of the follow-up is not an error. */
export async function startJob(
  runner: Runner,
  command: Command,
  options: JobOptions,
  followUp?: FollowUp,
): Promise<JobId> {
  const { signal } = options;
  const id = newJobId(accountOf(runner));
  const script = lines(await scriptFor(runner, id, command, options), followUp?.script);
  const seen: { started?: Promise<void> } = {};
  const onReport = (report: Report): boolean => {
    if (report.kind === 'ends-at-logout' && !seen.started) options.onEndsAtLogout?.();
    if (report.kind === 'started') seen.started = noteAccount(runner, { signal });
    return followUp ? followUp.onReport(report) : seen.started !== undefined;
  };
  const waitMs = followUp?.waitMs ?? 0;
  const shown = typeof command === 'string' ? command : (options.label ?? 'a script');
  const purpose = `start ${id.name}: ${shown}`;

  runner.noteJob(formatJobId(id), true);
  try {
    const watching = { waitMs, signal, onReport, purpose, makesFiles: true };
    const { failure } = await watch(runner, script, watching);
    if (!seen.started) throw failure ? refusal(failure, options) : uncertainStart('ECONN', id);
  } catch (error) {
    if (!seen.started) {
      runner.noteJob(formatJobId(id), mayHaveHappened(error));
      throw explainUncertainty(error, id);
    }
  }
  await seen.started;
  rememberPassword(runner);
  return id;
}

async function scriptFor(
  runner: Runner,
  { name }: JobId,
  command: Command,
  options: JobOptions,
): Promise<Script> {
  const { label = command, maxLogBytes = DEFAULT_LOG_BYTES } = options;
  checkRequest({ command, cwd: options.cwd, env: options.env });
  if (!Number.isSafeInteger(maxLogBytes) || maxLogBytes < 1) {
    throw new RemoteError('EBADREQ', `maxLogBytes is ${maxLogBytes}, not a count of bytes`);
  }
  const encoding = options.encoding === undefined ? undefined : pageableEncoding(options.encoding);
  const facts = await runner.facts(options);
  if (facts.dialect === 'raw' && facts.refusal) throw facts.refusal;
  if (facts.dialect !== 'posix') {
    throw new RemoteError(
      'EUNSUPPORTED',
      'A durable job needs a POSIX shell, and this host has none',
      {
        hint: 'Nothing ran. Start it on a terminal (pty), which lasts as long as the connection.',
      },
    );
  }
  const { enter, run } = spellCommand(command, options, facts);
  return lines(
    enter && sh`(${enter}) || exit`,
    sh`mark_processes() { ${markProcesses(name)}; }`,
    start({
      job_name: name,
      job_record: JSON.stringify({ command: labelOf(label), startedAt: new Date() }),
      job_encoding: encoding,
      random_word: randomWord(),
      _mcp_supervisor: supervisor({ max_log_bytes: maxLogBytes }).toString(),
      _mcp_command: lines(enter, run).toString(),
    }),
  );
}

function refusal(stderr: string, { cwd }: JobOptions): RemoteError {
  return (
    folderRefusal(stderr, cwd) ??
    new RemoteError('EFS', `Cannot set up the job: ${excerpt(stderr)}`, {
      hint: "Nothing ran. A job needs a little room in the account's home, or in /var/tmp, /tmp, /run or /dev/shm.",
    })
  );
}

function explainUncertainty(error: unknown, id: JobId): unknown {
  if (!hasCode(error, 'ECONN', 'ETIMEOUT', 'ECANCELED')) return error;
  return error.mayHaveHappened ? uncertainStart(error.code, id, error) : error;
}

function uncertainStart(code: RemoteErrorCode, id: JobId, cause?: unknown): RemoteError {
  const procId = formatJobId(id);
  return new RemoteError(code, 'No answer came, so it is unknown whether the job started', {
    hint: `Read ${procId} before starting it again: if there is no such job, nothing ran.`,
    details: { procId },
    mayHaveHappened: true,
    cause,
  });
}
