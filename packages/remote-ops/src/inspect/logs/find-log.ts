import type { FileBackend } from '../../backends/backend.js';
import { LARGEST_KEY_FILE } from '../../backends/private-keys.js';
import { parseRows, unexpectedAnswer } from '../../backends/rows.js';
import { Reports } from '../../backends/shell/reports.js';
import { outputOf, type Shell } from '../../backends/shell/shell.js';
import { RemoteError } from '../../errors.js';
import findScript, { EXIT } from './find-log.sh.js';
import type { Moment, Query } from './query.js';
import { newestFirst, type LogFile } from './rotation.js';

const JOURNAL_FOLDERS = ['/var/log/journal', '/run/log/journal'];
/** Reading some of their files waits for ever, or takes what it gets from the system's logger. */
const KERNEL_FOLDER = /^\/(proc|sys)\//;

/** Seconds in UTC, and how many the host's zone is ahead of that then. */
export interface Bound {
  utc: number;
  offset: number;
  /** The host's clock showed that time twice. `offset` then leaves out no time that could be in range. */
  isInRepeatedHour?: true;
}

export type Source =
  | { kind: 'journal'; by: 'unit' | 'identifier' | undefined; bySudo?: string }
  | { kind: 'logread' }
  | { kind: 'files'; path: string; files: LogFile[] };

export interface FoundLog {
  source: Source | undefined;
  /** The name by which a unit is picked out of the system's log. */
  tag: string | undefined;
  now: number;
  since: Bound | undefined;
  before: Bound | undefined;
  /** The unit's files that are no part of the source. */
  others: string[];
  /** Whether the system's journal is hidden from this account. */
  isPartial: boolean;
  /** Whether the journal's clock was set back across a bound, so that journalctl cannot apply it. */
  wasSetBack: boolean;
  unavailable: string[];
}

/** `allowed` is how a call of journalctl starts that sudo allows. */
export async function findLog(
  shell: Shell,
  backend: FileBackend,
  query: Query,
  allowed?: string,
): Promise<FoundLog> {
  const { unit, signal } = query;
  const given = query.path === undefined ? undefined : backend.resolve(query.path);
  if (given) await backend.guard?.admit('read', given, { signal });
  const spelt = (moment?: Moment): string => (moment ? `${moment.kind} ${moment.seconds}` : '');
  const inputs = {
    log_path: given,
    unit,
    allowed,
    since: spelt(query.since),
    before: spelt(query.before),
  };
  const job = { action: 'read', path: given ?? 'the log', script: findScript(inputs), signal };
  const finished = await shell.ask(job);
  if (finished.code === EXIT.noAwk) throw cannotFilter('has no awk');
  const reports = Reports.parse(outputOf(finished, job), '');

  const [since, before] = [boundIn(reports, 'since'), boundIn(reports, 'before')];
  if (since && before && since.utc >= before.utc) {
    throw new RemoteError('EBADREQ', 'since is not earlier than before, so nothing can match', {
      hint: 'For the hour that ended an hour ago, give since 2h and before 1h.',
    });
  }
  const unavailable = reports
    .all('unlisted')
    .map((folder) => `The files in ${folder}: permission denied`);
  const source = sourceIn(reports, allowed);
  const denied = await backend.guard?.resolved({ signal });
  if (source?.kind === 'journal')
    for (const folder of JOURNAL_FOLDERS) denied?.refuse('read', folder);
  if (source?.kind === 'files') {
    const small = source.files.filter(({ size }) => size <= LARGEST_KEY_FILE);
    const keys = await backend.guard?.keysAmong(
      small.map(({ path }) => path),
      { signal },
    );
    source.files = source.files.filter(({ path, real }) => {
      const isKey = keys?.has(path) === true;
      if (path === source.path) denied?.refuseFile('read', path, [real], isKey);
      if (KERNEL_FOLDER.test(real)) throw madeByKernel(path);
      const isDenied = (denied?.globFor(path, isKey) ?? denied?.globFor(real, isKey)) !== undefined;
      if (isDenied) unavailable.push(`${path}: it is a denied path`);
      return !isDenied;
    });
  }
  return {
    source,
    tag: reports.has('tagged') ? unit?.replace(/\.service$/, '') : undefined,
    now: reports.number('now') ?? Math.floor(Date.now() / 1000),
    since,
    before,
    others: reports.all('other').filter((path) => source?.kind !== 'files' || path !== source.path),
    isPartial: reports.has('partial') && source?.kind !== 'files',
    wasSetBack: reports.has('set-back'),
    unavailable,
  };
}

export function cannotFilter(why: string): RemoteError {
  return new RemoteError('EUNSUPPORTED', `Logs are filtered on the host, and this one ${why}`, {
    hint: "Read the file's last lines, or search it.",
  });
}

function sourceIn(reports: Reports, allowed: string | undefined): Source | undefined {
  const by = reports.text('journal');
  const bySudo = reports.has('by-sudo') ? allowed : undefined;
  if (by !== undefined)
    return { kind: 'journal', by: by === 'unit' || by === 'identifier' ? by : undefined, bySudo };
  if (reports.has('logread')) return { kind: 'logread' };
  if (!reports.has('file')) return undefined;
  const rows = parseRows(reports.bytes('rows') ?? Buffer.alloc(0));
  const reals = reports.all('real');
  const [current, ...beside] = reports.all('file').map((path, at): LogFile | undefined => {
    const [stat, real] = [rows.get(path), reals[at]];
    return stat && real
      ? { path, real, size: stat.size, mtime: stat.mtime.getTime() / 1000 }
      : undefined;
  });
  if (!current) throw unexpectedAnswer();
  const files = newestFirst(
    current,
    beside.filter((file) => file !== undefined),
  );
  return { kind: 'files', path: current.path, files };
}

function boundIn(reports: Reports, name: 'since' | 'before'): Bound | undefined {
  const text = reports.text(name);
  if (text === undefined) return undefined;
  if (!/^-?\d{1,15} -?\d{1,6}( -?\d{1,15}( -?\d{1,6}){2})?$/.test(text)) throw unexpectedAnswer();
  const [utc = 0, offset = 0, setback = 0, old = 0, next = 0] = text.split(' ').map(Number);
  if (Math.abs(utc - setback) >= old - next) return { utc, offset };
  // Any time of that hour may come after a moment in its first run, and before one in its second.
  const needsAll = name === 'since' ? utc <= setback : utc >= setback;
  const edge = setback + (name === 'since' ? next : old);
  return { utc, offset: needsAll ? edge - utc : offset, isInRepeatedHour: true };
}

function madeByKernel(path: string): RemoteError {
  return new RemoteError('EFS', `Cannot read ${path} as a log: the kernel makes it as it is read`, {
    hint: "The kernel's messages are in the system's log, under the unit kernel.",
    details: { path },
  });
}
