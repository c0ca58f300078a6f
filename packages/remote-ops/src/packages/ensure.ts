import { driverFor } from '../os/detect.js';
import type { Runner } from '../process/runner.js';
import { checkState, wantedPackages } from './check-request.js';
import { pendingNames, providerNotes, versionsOf } from './compare.js';
import { lostJobFailure, uncheckedFailure } from './failures.js';
import { judgeChange, judgePreview, type Verdict } from './judge.js';
import { MANAGERS } from './managers/index.js';
import { resolvePins } from './pins.js';
import { RemoteManager } from './remote-manager.js';
import type { Request } from './scripts.js';
import type { EnsurePackageOptions, InstalledPackage, PackageJob, PackageResult } from './types.js';

const DEFAULT_LOCK_WAIT_MS = 30_000;
// Three weeks: as good as for ever, and within what a timer can hold.
const LONGEST_WAIT_MS = 21 * 86_400_000;

/** Reads, compares, acts if there is a difference, and reads again. */
export async function ensurePackages(
  runner: Runner,
  given: string | readonly string[],
  options: EnsurePackageOptions & { waitMs?: number },
): Promise<PackageResult | PackageJob> {
  const {
    state = 'present',
    lockWaitMs = DEFAULT_LOCK_WAIT_MS,
    waitMs = LONGEST_WAIT_MS,
    signal,
  } = options;
  const waitUntil = performance.now() + Math.min(waitMs, LONGEST_WAIT_MS);
  const wanted = wantedPackages(given);
  checkState(state);
  const manager = await driverFor(runner, 'packageManager', MANAGERS, signal);
  const remote = new RemoteManager(runner, signal);
  const asked = {
    manager,
    state,
    lockWaitMs,
    ...(await resolvePins(remote, manager, wanted, state)),
  };
  const everything = { manager, names: [] };

  const named = await remote.installed(asked);
  const request = { ...asked, names: pendingNames(named, asked) };
  if (request.names.length === 0) return resultOf(asked, named, { changed: false });
  const before = { named, all: await remote.installed(everything) };

  if (options.dryRun) {
    return resultOf(asked, named, judgePreview(request, before, await remote.preview(request)));
  }

  const job = await remote.change(request, Math.max(0, waitUntil - performance.now()));
  if (job.state === 'running') return { running: true, procId: job.id, pm: manager.name };
  if (job.state !== 'exited') throw lostJobFailure(request, job);
  const after = await Promise.all([remote.installed(asked), remote.installed(everything)]).then(
    ([now, all]) => ({ named: now, all }),
    (error: unknown) => {
      throw uncheckedFailure(request, job, error);
    },
  );
  return resultOf(asked, after.named, judgeChange(request, before, after, job));
}

function resultOf(
  { manager, names }: Request,
  named: readonly InstalledPackage[],
  { changed, installed = [], removed = [], warnings = [] }: Verdict,
): PackageResult {
  const note = [...warnings, ...providerNotes(named, names)].join(' ');
  return {
    ok: true,
    changed,
    pm: manager.name,
    ...versionsOf(named, names),
    ...(note && { note }),
    ...(installed.length > 0 && { installed: [...new Set(installed)].sort() }),
    ...(removed.length > 0 && { removed: [...new Set(removed)].sort() }),
  };
}
