import type { Abortable } from '@mcp-ssh/ssh-core';
import { Capture } from '../output/capture.js';
import { statusOf } from '../process/result.js';
import type { Runner } from '../process/runner.js';
import type { Errand } from '../process/types.js';
import type { Script } from '../shell/script.js';
import { ReportParser, type Report } from './reports.js';

const STDERR_BYTES = 4096;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface WatchOptions extends Abortable, Errand {
  /** When to ask the script for its last report. */
  waitMs: number;
  /** Returns true once it has heard enough. */
  onReport: (report: Report) => boolean;
}

/**
 * Runs a script that prints reports, on one channel. Returns its stderr if it failed. It is never
 * killed, since it may be starting a job: it leaves by itself once its stdin ends.
 */
export async function watch(
  runner: Runner,
  script: Script,
  { waitMs, onReport, signal, purpose = 'read a job', makesFiles }: WatchOptions,
): Promise<{ failure?: string }> {
  const deadline = performance.now() + waitMs;
  const { stdin, stdout, stderr, ended } = await runner.start(script, {
    signal,
    purpose,
    makesFiles,
    killOnAbort: false,
  });
  const said = new Capture(STDERR_BYTES);
  stderr.on('data', (chunk: Buffer) => said.add(chunk)).resume();
  const remaining = Math.min(deadline - performance.now(), LONGEST_TIMER_MS);
  const timer = setTimeout(() => stdin.end(), Math.max(0, remaining));

  const parser = new ReportParser();
  const faults: unknown[] = [];
  const heardEnough = new Promise<undefined>((resolve) => {
    const onData = (chunk: Buffer): void => {
      try {
        if (![...parser.parse(chunk)].map(onReport).includes(true)) return;
      } catch (error) {
        faults.push(error);
      }
      stdout.off('data', onData);
      resolve(undefined);
    };
    stdout.on('data', onData).resume();
  });
  try {
    const end = await Promise.race([heardEnough, ended]);
    if (faults.length > 0) throw faults[0];
    return !end || statusOf(end).code === 0 ? {} : { failure: said.text() };
  } finally {
    clearTimeout(timer);
    stdin.end();
  }
}
