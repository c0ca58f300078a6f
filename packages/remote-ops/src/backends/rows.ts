// The rows in which describe-paths.sh tells of entries, and in which a journal keeps what a change left.
import { RemoteError } from '../errors.js';
import { REMOTE_ADVICE } from '../hints.js';
import type { Pace } from '../pace.js';
import { nameFromBytes, nameToBytes } from '../paths/name-bytes.js';
import type { FileStat, FileType } from './types.js';

const TYPES: Record<string, FileType> = { '-': 'file', d: 'directory', l: 'symlink' };
const DAY_MS = 24 * 60 * 60 * 1000;
const ROW_END = '//\n';

export function parseDescription(row: string, now = Date.now()): FileStat {
  const [, kind = '', permissions, size, uid, gid, time] =
    /^(\S)([-a-zA-Z]{9})\S? (\d+) (\d+) (\d+) ([^/]+)/.exec(row) ?? [];
  const mtime = parseTime(time ?? '', now);
  if (permissions === undefined || Number.isNaN(mtime)) throw unexpectedAnswer();
  return {
    type: TYPES[kind] ?? 'other',
    size: Number(size),
    mtime: new Date(mtime),
    mode: modeOf(permissions),
    uid: Number(uid),
    gid: Number(gid),
  };
}

/** By their paths as they were given. What follows the last whole row is passed over. */
export function parseRows(output: Buffer): Map<string, FileStat> {
  return new Map(eachRow(output));
}

/** The same for the rows of whole trees, in turns. */
export async function parseManyRows(output: Buffer, pace: Pace): Promise<Map<string, FileStat>> {
  const rows = new Map<string, FileStat>();
  await pace.over(eachRow(output), ([path, stat]) => rows.set(path, stat));
  return rows;
}

/** There may be a million, so no path keeps its row alive, and neighbours share an equal time. */
export function* eachRow(output: Buffer, prefix = ''): Generator<[string, FileStat]> {
  let previous: Date | undefined;
  for (let at = 0, end; (end = output.indexOf(ROW_END, at)) >= 0; at = end + ROW_END.length) {
    const slash = output.indexOf('/', at);
    const stat = parseDescription(output.toString('latin1', at, slash));
    previous = stat.mtime = previous && +previous === +stat.mtime ? previous : stat.mtime;
    yield [nameFromBytes(output.subarray(slash + 1 + prefix.length, end)), stat];
  }
}

/** The inverse of `parseRows`. An owner that is not known is 0. */
export function formatRows(entries: Iterable<[string, FileStat]>): Buffer {
  const rows = Array.from(entries, ([path, { type, mode, size, uid = 0, gid = 0, mtime }]) => {
    const kind = Object.keys(TYPES).find((letter) => TYPES[letter] === type) ?? '?';
    const seconds = Math.floor(mtime.getTime() / 1000);
    return `${kind}${permissionsOf(mode)} ${size} ${uid} ${gid} ${seconds}/${path}${ROW_END}`;
  });
  return nameToBytes(rows.join(''));
}

export function unexpectedAnswer(): RemoteError {
  return new RemoteError('EFS', "The host's file tools gave an answer that cannot be read", {
    hint: `If the host has SFTP, ${REMOTE_ADVICE.plain} to use that instead.`,
  });
}

function permissionsOf(mode: number): string {
  return Array.from('rwxrwxrwx', (letter, index) => {
    const isSet = (mode & (0o400 >> index)) !== 0;
    if (letter !== 'x' || !(mode & (0o4000 >> Math.floor(index / 3)))) return isSet ? letter : '-';
    const special = index === 8 ? 't' : 's';
    return isSet ? special : special.toUpperCase();
  }).join('');
}

function modeOf(permissions: string): number {
  let mode = 0;
  for (let index = 0; index < permissions.length; index++) {
    const letter = permissions.charAt(index);
    if ('rwxst'.includes(letter)) mode |= 0o400 >> index;
    if ('stST'.includes(letter)) mode |= 0o4000 >> Math.floor(index / 3);
  }
  return mode;
}

function parseTime(text: string, now: number): number {
  if (/^-?\d+$/.test(text)) return Number(text) * 1000;
  const [, day, clock] = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)/.exec(text) ?? [];
  if (day && clock) return Date.parse(`${day}T${clock}Z`);
  // Plain ls gives the year of an old file, and for a recent one the minute instead.
  const [, date, minute] = /^(\w+ \d+) (\d+:\d+)$/.exec(text) ?? [];
  if (!date || !minute) return Date.parse(`${text} UTC`);
  const inYear = (year: number): number => Date.parse(`${date} ${year} ${minute} UTC`);
  const year = new Date(now + DAY_MS).getUTCFullYear();
  return inYear(year) > now + DAY_MS ? inYear(year - 1) : inYear(year);
}
