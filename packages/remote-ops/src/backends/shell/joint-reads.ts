// A survey of several files reads them together, since starting a program costs more than a small file.
import { sh, type Script } from '../../shell/script.js';
import type { Probe } from '../survey.js';
import type { Reports } from './reports.js';

/** A shell is slow at taking a long list apart. */
const MOST_JOINED = 25;
const FEWEST_JOINED = 3;

/** A file may have changed between its stat and its cat, so no part of what was read can be trusted. */
export class JointReadShifted extends Error {}

export function isWorthJoining(probes: Probe[]): boolean {
  return probes.filter(canBeJoined).length >= FEWEST_JOINED;
}

export function canBeJoined({ path, readUpTo }: Probe): boolean {
  return readUpTo !== undefined && !path.includes('\n');
}

/** The probes' calls, between those that begin and end each joint read. */
export function inJointReads(probes: Probe[], callsOf: (probe: Probe) => Script[]): Script[] {
  const calls: Script[] = [];
  for (let at = 0; at < probes.length; at += MOST_JOINED) {
    const some = probes.slice(at, at + MOST_JOINED);
    const paths = some.filter(canBeJoined).map(({ path }) => path);
    calls.push(sh`begin_joint_read ${paths}`, ...some.flatMap(callsOf), sh`end_joint_read`);
  }
  return calls;
}

/** The bytes of each probe that was joined. */
export function joinedBytes(groups: Reports[]): (Buffer | undefined)[] {
  const bytes: (Buffer | undefined)[] = [];
  let waiting: [index: number, size: number][] = [];
  for (const [index, group] of groups.entries()) {
    const [size, joint] = [group.number('joined'), group.bytes('joint')];
    if (size !== undefined) waiting.push([index, size]);
    if (!joint) continue;
    let at = 0;
    for (const [each, length] of waiting) bytes[each] = joint.subarray(at, (at += length));
    if (at !== joint.length) throw new JointReadShifted();
    waiting = [];
  }
  if (waiting.length > 0) throw new JointReadShifted();
  return bytes;
}
