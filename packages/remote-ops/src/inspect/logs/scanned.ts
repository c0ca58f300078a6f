// Reads the rows that scan.sh prints.
import { NEWLINE } from '../../backends/lines.js';
import { unexpectedAnswer } from '../../backends/rows.js';
import { characterStart, cutMarker } from '../../output/cut.js';
import { Pace } from '../../pace.js';
import type { LogFile } from './rotation.js';

const LINE_ROW = /^([ecl])(\d+) /;
const PATTERN_ROW = /^p(\d+),(\d),(-?\d{1,12}),(-?\d{0,5}),(-?\d{1,12}),(-?\d{0,5}),(\d+) /;

export interface Entry {
  lines: string[];
  /** Whether it is the next part of one that grew too long. */
  continues: boolean;
}

/** Seconds from 1970 on the log's own clock, and that clock's offset if the log names it. */
export interface LoggedTime {
  wall: number;
  zone: number | undefined;
}

export interface Group {
  key: string;
  text: string;
  count: number;
  level: number;
  first: LoggedTime;
  last: LoggedTime;
}

export interface Scan {
  /** One for each file, in the order of reading. Entries are in the order of their input. */
  parts: { file: LogFile | undefined; entries: Entry[] }[];
  groups: Group[];
  matched: number;
  /** Matching lines that are too far from any time to be placed. */
  unplaced: number;
  ungrouped: number;
  /** Whether something was left unread because there was enough. */
  stopped: boolean;
  /** The files that may hold more entries of the wanted times, out of their order. */
  unsearched: LogFile[];
  failures: { file: LogFile | undefined; reason: string }[];
}

export async function parseScan(
  output: Buffer,
  files: readonly LogFile[],
  signal: AbortSignal | undefined,
): Promise<Scan> {
  if (!/(^|\n)\.\n$/.test(output.subarray(-3).toString())) throw unexpectedAnswer();
  const counts = { matched: 0, unplaced: 0, ungrouped: 0 };
  let part: Scan['parts'][number] = { file: undefined, entries: [] };
  const lists = { parts: [part], groups: [], failures: [], unsearched: [] };
  const scan: Scan = { ...lists, ...counts, stopped: false };
  const pace = new Pace(signal, 'reading the log');
  for (let start = 0, end; (end = output.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
    await pace.pause();
    const row = output.subarray(start, end);
    const head = row.toString('latin1', 0, 80);
    const [kind, rest] = [head.charAt(0), head.slice(1)];
    if (kind === 'e' || kind === 'c')
      part.entries.push({ lines: [lineIn(row)], continues: kind === 'c' });
    else if (kind === 'l') part.entries.at(-1)?.lines.push(lineIn(row));
    else if (kind === 'p') scan.groups.push(groupIn(row, head));
    else if (kind === 'f') scan.parts.push((part = { file: files[Number(rest)], entries: [] }));
    else if (kind === '!') scan.failures.push({ file: part.file, reason: rest });
    else if (kind === '+') scan.stopped = true;
    else if (kind === '?' && part.file) scan.unsearched.push(part.file);
    else if (kind === '=') {
      const [matched = 0, unplaced = 0, ungrouped = 0] = rest.split(' ').map((n) => Number(n) || 0);
      scan.matched += matched;
      scan.unplaced += unplaced;
      scan.ungrouped += ungrouped;
    }
  }
  return scan;
}

/** Whether entries may match that were not counted. */
export function mayHaveMore({ stopped, unsearched }: Scan): boolean {
  return stopped || unsearched.length > 0;
}

function lineIn(row: Buffer): string {
  const [prefix, , cut] = LINE_ROW.exec(row.toString('latin1', 0, 24)) ?? [];
  if (prefix === undefined) throw unexpectedAnswer();
  if (cut === '0') return row.toString('utf8', prefix.length);
  // The host may have cut through a character.
  const end = characterStart(row, row.length - 1, -1);
  return row.toString('utf8', prefix.length, end) + cutMarker(Number(cut) + row.length - end);
}

function groupIn(row: Buffer, head: string): Group {
  const [prefix, count, level, first, firstZone, last, lastZone, length] =
    PATTERN_ROW.exec(head) ?? [];
  if (prefix === undefined) throw unexpectedAnswer();
  const time = (wall = '', zone = ''): LoggedTime => ({
    wall: Number(wall),
    zone: zone === '' ? undefined : Number(zone),
  });
  const keyEnd = prefix.length + Number(length);
  return {
    key: row.toString('latin1', prefix.length, keyEnd),
    text: lineIn(row.subarray(keyEnd)),
    count: Number(count),
    level: Number(level),
    first: time(first, firstZone),
    last: time(last, lastZone),
  };
}
