import { abortError, hasCode, type Abortable } from '@mcp-ssh/ssh-core';
import { RemoteError } from '../errors.js';
import { codecFor } from '../output/encodings.js';
import { pageableEncoding, Pager } from '../output/paging/pager.js';
import type { Runner } from '../process/runner.js';
import { followJob } from './follow.js';
import { formatJobId, noSuchJob, type JobId } from './job-id.js';
import { garbled, type Report, type Progress } from './reports.js';
import { hasEnded } from './status.js';
import type { JobPage, ReadJobOptions } from './types.js';
import { watch } from './watch.js';

export function readJob(runner: Runner, id: JobId, options: ReadJobOptions): Promise<JobPage> {
  const deadline = performance.now() + (options.waitMs ?? 0);
  return retryRead(options, () =>
    readOnce(runner, id, { ...options, waitMs: Math.max(0, deadline - performance.now()) }),
  );
}

/** Reads again after a lost link. Its errors do not speak of a command, as the runner's would. */
export async function retryRead<T>({ signal }: Abortable, read: () => Promise<T>): Promise<T> {
  try {
    return await read().catch((error: unknown) => {
      if (hasCode(error, 'ECONN')) return read();
      throw error;
    });
  } catch (error) {
    if (signal?.aborted) throw abortError(signal, 'reading about jobs');
    if (!hasCode(error, 'ECONN') || !error.mayHaveHappened) throw error;
    throw new RemoteError('ECONN', 'The link was lost while reading about jobs', {
      hint: 'Jobs go on without it. Try again.',
      cause: error,
    });
  }
}

async function readOnce(
  runner: Runner,
  id: JobId,
  options: ReadJobOptions & { waitMs: number },
): Promise<JobPage> {
  const { waitMs, signal } = options;
  const encoding = pageableEncoding(options.encoding ?? 'utf-8');
  const pager = new Pager(options, encoding === 'utf-8' ? undefined : await codecFor(encoding));
  const seen: { latest?: Progress; ownEncoding?: string; endsAtLogout?: true } = {};
  const onReport = (report: Report): boolean => {
    if (report.kind === 'encoding' && options.encoding === undefined)
      seen.ownEncoding = report.label;
    if (seen.ownEncoding) return true;
    if (report.kind === 'missing') throw noSuchJob(formatJobId(id));
    if (report.kind === 'ends-at-logout') seen.endsAtLogout = true;
    if (report.kind === 'data') pager.add(report.offset, report.bytes);
    if (report.kind === 'job') {
      seen.latest = report;
      pager.begin(report.position, report.size);
    }
    return seen.latest !== undefined && pager.isReady(seen.latest.size);
  };
  const script = followJob(id, { offset: pager.offset, limit: pager.limit, waitMs });
  const { failure } = await watch(runner, script, { waitMs, signal, onReport });
  // What to ask for depends on the encoding, which only now is known.
  if (seen.ownEncoding) return readOnce(runner, id, { ...options, encoding: seen.ownEncoding });
  if (failure !== undefined || !seen.latest) throw garbled(failure ?? '');

  const { status, size, incomplete } = seen.latest;
  return {
    ...status,
    ...pager.finish(size, hasEnded(status)),
    incomplete,
    ...(seen.endsAtLogout && { endsAtLogout: true }),
  };
}
