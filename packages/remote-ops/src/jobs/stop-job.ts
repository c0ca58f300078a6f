import { hasCode, type Abortable } from '@mcp-ssh/ssh-core';
import { RemoteError } from '../errors.js';
import { keepStart } from '../output/cut.js';
import { parseKillReport } from '../process/kill-result.js';
import { killTree } from '../process/posix/kill-tree.js';
import type { Runner } from '../process/runner.js';
import type { Elevation } from '../process/types.js';
import { lines, sh } from '../shell/script.js';
import { formatJobId, noSuchJob, type JobId } from './job-id.js';
import enter from './scripts/enter.sh.js';
import stop from './scripts/stop.sh.js';

/** Ends a job's whole tree. False if nothing of it was running. `sudo` is for what it ran through sudo. */
export async function stopJob(
  runner: Runner,
  id: JobId,
  { signal, sudo }: Abortable & { sudo: Elevation },
): Promise<boolean> {
  const options = { signal, killOnAbort: false, purpose: `stop ${id.name}` };
  const { stdout } = await runner.exec(stop({ job_name: id.name }), options);
  const [line = '', root] = stdout.trim().split('\n');
  if (line === 'missing') throw noSuchJob(formatJobId(id));
  const startedOn = /^elsewhere (.+)/.exec(line)?.[1];
  if (startedOn !== undefined) throw startedElsewhere(id, startedOn);
  const { result, survivors } = parseKillReport(line);
  if (result !== 'unconfirmed') return result === 'killed';

  // The survivors hold the group's number, so it cannot have been given out again.
  if (/^\d+$/.test(root ?? '') && Number(root) > 1) {
    const retry = await runner
      .as(sudo)
      .exec(killTree(Number(root), { survivors }), options)
      .catch((error: unknown) => {
        if (!hasCode(error, 'ENOSUDO')) throw error;
      });
    if (retry && parseKillReport(retry.stdout).result !== 'unconfirmed') {
      await runner.exec(lines(enter({ job_name: id.name }), sh`true >stopped`), options);
      return true;
    }
  }
  throw new RemoteError('ETIMEOUT', `Part of ${formatJobId(id)} may have survived the kill`, {
    hint: `It may belong to another user or be stuck in the kernel. Look for process group ${root ?? 'leftovers'} on the host.`,
    details: { killed: false },
  });
}

function startedElsewhere(id: JobId, host: string): RemoteError {
  const message = `${formatJobId(id)} was started on ${keepStart(host, 255)}, and may still run there`;
  return new RemoteError('EUNSUPPORTED', message, {
    hint: 'Nothing was stopped. If that is another machine with the same home, stop it there. If this one had that name, the job is gone.',
  });
}
