import { CodedError } from '@mcp-ssh/ssh-core';
import { RemoteError, type RemoteErrorCode } from '../errors.js';
import { Capture } from '../output/capture.js';
import { encodingOf } from '../output/encodings.js';
import { brokenHead } from '../output/paging/boundaries.js';
import type { Runner } from '../process/runner.js';
import { Transcoder } from '../process/transcoder.js';
import type { Command } from '../process/types.js';
import { followJob, followNewJob } from './follow.js';
import { formatJobId, noSuchJob, type JobId } from './job-id.js';
import { retryRead } from './read-job.js';
import { garbled, type Report, type Progress } from './reports.js';
import { startJob } from './start-job.js';
import { hasEnded } from './status.js';
import type { JobResult, RunJobOptions } from './types.js';
import { watch } from './watch.js';

const DEFAULT_MAX_BYTES = 1024 * 1024;

/** Starts a job and waits for its end on one channel. If the link is lost, it waits on over a new one. */
export async function runJob(
  runner: Runner,
  command: Command,
  options: RunJobOptions,
): Promise<JobResult> {
  const { waitMs, signal, maxBytes = DEFAULT_MAX_BYTES } = options;
  const deadline = performance.now() + waitMs;
  const transcript = new Transcript(maxBytes, encodingOf(options.encoding ?? 'utf-8'));
  const onReport = (report: Report): boolean => transcript.hear(report);
  const script = followNewJob({ offset: 0, waitMs });
  const id = await startJob(runner, command, options, { script, waitMs, onReport });

  const resume = async (): Promise<void> => {
    const waitMs = Math.max(0, deadline - performance.now());
    const script = followJob(id, { offset: transcript.position, waitMs });
    const { failure } = await watch(runner, script, { waitMs, signal, onReport });
    if (failure !== undefined) throw garbled(failure);
  };
  if (!transcript.isComplete && (performance.now() < deadline || !transcript.isCurrent)) {
    await retryRead(options, resume).catch((error: unknown) => rethrowWithId(error, id));
  }
  return transcript.result(formatJobId(id));
}

class Transcript {
  position = 0;
  readonly #output: Capture;
  readonly #maxBytes: number;
  readonly #encoding: string;
  #transcoder: Transcoder;
  #received = 0;
  #wasLossy = false;
  #latest: Progress | undefined;

  constructor(maxBytes: number, encoding: string) {
    this.#encoding = encoding;
    this.#transcoder = new Transcoder(encoding);
    this.#output = new Capture(maxBytes);
    this.#maxBytes = maxBytes;
  }

  get isCurrent(): boolean {
    return this.#latest !== undefined && this.position >= this.#latest.size;
  }

  get isComplete(): boolean {
    return this.isCurrent && this.#latest !== undefined && hasEnded(this.#latest.status);
  }

  hear(report: Report): boolean {
    if (report.kind === 'missing') this.#latest = undefined;
    if (report.kind === 'job') this.#latest = report;
    if (report.kind === 'data') this.#add(report.offset, report.bytes);
    return this.isComplete;
  }

  result(id: string): JobResult {
    if (!this.#latest) throw noSuchJob(id);
    const { status, size, incomplete } = this.#latest;
    if (this.isComplete) this.#output.add(this.#transcoder.convert());
    const truncated = incomplete || size > this.#received || this.#output.size > this.#maxBytes;
    const lossy = this.#wasLossy || this.#transcoder.lossy;
    return { ...status, id, output: this.#output.text(), truncated, ...(lossy && { lossy }) };
  }

  #add(offset: number, bytes: Buffer): void {
    const followsGap = offset !== this.position;
    if (followsGap) {
      this.#wasLossy ||= this.#transcoder.lossy;
      this.#transcoder = new Transcoder(this.#encoding);
    }
    const whole = bytes.subarray(followsGap ? brokenHead(bytes, this.#encoding, offset) : 0);
    this.#output.add(this.#transcoder.convert(whole));
    this.#received += bytes.length;
    this.position = offset + bytes.length;
  }
}

function rethrowWithId(error: unknown, id: JobId): never {
  if (!(error instanceof CodedError)) throw error;
  const procId = formatJobId(id);
  throw new RemoteError(error.code as RemoteErrorCode, `${error.message}. The job had started`, {
    hint: `It goes on by itself. Read ${procId} for its outcome.`,
    details: { procId },
    mayHaveHappened: true,
    cause: error,
  });
}
