// A survey of several files reads them together, since starting a program costs more than a small file.
import { sh, type Script } from '../../shell/script.js';
import type { Probe } from '../survey.js';
import type { Reports } from './reports.js';

/** A shell is slow at taking a long list apart. */
const MOST_POOLED = 25;
const FEWEST_POOLED = 3;

/** A file may have changed between its stat and its cat, so no part of the pool can be trusted. */
export class PoolShifted extends Error {}

export function isWorthPooling(probes: Probe[]): boolean {
  return probes.filter(canBePooled).length >= FEWEST_POOLED;
}

export function canBePooled({ path, readUpTo }: Probe): boolean {
  return readUpTo !== undefined && !path.includes('\n');
}

/** The probes' calls, between those that open and close each pool. */
export function inPools(probes: Probe[], callsOf: (probe: Probe) => Script[]): Script[] {
  const calls: Script[] = [];
  for (let at = 0; at < probes.length; at += MOST_POOLED) {
    const some = probes.slice(at, at + MOST_POOLED);
    const paths = some.filter(canBePooled).map(({ path }) => path);
    calls.push(sh`open_pool ${paths}`, ...some.flatMap(callsOf), sh`close_pool`);
  }
  return calls;
}

/** The bytes of each probe that was pooled. */
export function pooledBytes(groups: Reports[]): (Buffer | undefined)[] {
  const bytes: (Buffer | undefined)[] = [];
  let waiting: [index: number, size: number][] = [];
  for (const [index, group] of groups.entries()) {
    const [size, pool] = [group.number('pooled'), group.bytes('pool')];
    if (size !== undefined) waiting.push([index, size]);
    if (!pool) continue;
    let at = 0;
    for (const [each, length] of waiting) bytes[each] = pool.subarray(at, (at += length));
    if (at !== pool.length) throw new PoolShifted();
    waiting = [];
  }
  if (waiting.length > 0) throw new PoolShifted();
  return bytes;
}
