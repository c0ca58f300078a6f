import systemEnvironment from '../os/system-environment.sh.js';
import { lines, sh, type Script } from '../shell/script.js';
import runManager from './run-manager.sh.js';
import type { PackageManager, PackageState, Pin } from './types.js';

export const REFRESHING = 'Refreshing the package index, to try once more.';
export const NOT_REFRESHED = 'sudoers does not allow a refresh of the package index.';
export const SAFE_RULE = 'Have sudoers allow:';
const WAITING = 'Waiting for the lock.';
export const STILL_LOCKED = 'Gave up waiting for the lock.';
export const HELD_BY = 'It is held by';

export interface Request {
  manager: PackageManager;
  names: readonly string[];
  pins: ReadonlyMap<string, Pin>;
  state: PackageState;
  lockWaitMs: number;
}

/** What the manager printed on its last run. The runs before it planned things that they did not do. */
export function lastAttempt(output: string): string {
  return output.slice(Math.max(0, output.lastIndexOf(REFRESHING), output.lastIndexOf(WAITING)));
}

/** Whether another program held the lock for a while. dnf 5 says so in the same first words. */
export function hasWaited(output: string): boolean {
  return /^Waiting for (?:the|a) lock/m.test(output);
}

export function withoutWaits(output: string): string {
  return output.replaceAll(`${WAITING}\n`, '');
}

/** With no names, it lists every package. */
export function queryScript({ manager, names }: Pick<Request, 'manager' | 'names'>): Script {
  return lines(systemEnvironment(), manager.functions, sh`query ${names}`);
}

/** A dry run leaves the host's index as it is. With `fetch`, it goes by a fresh one in a scratch folder. */
export function previewScript(request: Request, fetch?: Script): Script {
  return managerScript(request, request.manager.preview, {
    script: fetch ?? sh`:`,
    when: fetch && 'first',
    inScratch: fetch !== undefined,
  });
}

/** Holds every step, so that it needs nothing more from here once it has started. */
export function changeScript(request: Request): Script {
  const { manager, state } = request;
  const when = ({ present: 'if-stale', latest: 'first', absent: undefined } as const)[state];
  return managerScript(request, manager.change, { script: manager.refresh, when });
}

/** The names, versions or files that the manager is given. */
export function argumentsOf({ names, pins }: Request): string[] {
  return names.map((name) => pins.get(name)?.argument ?? name);
}

function managerScript(
  request: Request,
  steps: PackageManager['change'],
  refresh: { script: Script; when: 'first' | 'if-stale' | undefined; inScratch?: boolean },
): Script {
  const { manager, state, lockWaitMs } = request;
  return lines(
    systemEnvironment(),
    manager.functions,
    sh`act() { ${steps[state]}; }`,
    sh`refresh() { ${refresh.script}; }`,
    sh`set -- ${argumentsOf(request)}`,
    runManager({
      patience: Math.min(Math.ceil(lockWaitMs / 1000), 86_400),
      locked: manager.locked.source,
      lock_file: manager.lockFile,
      stale: refresh.when === 'if-stale' && manager.stale.source,
      refresh_first: refresh.when === 'first',
      needs_refresh: state === 'latest',
      in_scratch: refresh.inScratch,
      note_waiting: WAITING,
      note_holder: HELD_BY,
      note_gave_up: STILL_LOCKED,
      note_refreshing: REFRESHING,
    }),
  );
}
