import type { JobStatus } from './types.js';

/** Reads the `$job_status` of scripts/status.sh. */
export function parseStatus(word: string): JobStatus {
  if (word === 'running') return { state: 'running' };
  const [, code, stopped] = /^(\d{1,3})(:stopped)?$/.exec(word) ?? [];
  if (code) return { state: 'exited', code: exitCode(code), ...(stopped && { stopped: true }) };
  const startedOn = /^elsewhere:(.+)/.exec(word)?.[1];
  return startedOn === undefined ? { state: 'lost' } : { state: 'elsewhere', startedOn };
}

/** Whether no more output can come. */
export function hasEnded({ state }: JobStatus): boolean {
  return state === 'exited' || state === 'lost';
}

/** For death by signal n, ksh93 gives 256 + n and yash 384 + n. */
function exitCode(digits: string): number {
  const code = Number(digits);
  return code > 255 ? 128 + (code % 128) : code;
}
