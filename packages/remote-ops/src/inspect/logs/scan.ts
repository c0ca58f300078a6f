import { hasCode } from '@mcp-ssh/ssh-core';
import { outputOf, type Shell } from '../../backends/shell/shell.js';
import { RemoteError } from '../../errors.js';
import { badPattern } from '../../output/extended-regex.js';
import { lines, sh, type Script } from '../../shell/script.js';
import type { Bound, FoundLog, Source } from './find-log.js';
import type { Query } from './query.js';
import { PACKED, type LogFile } from './rotation.js';
import fileScript from './scan-file.sh.js';
import scanScript, { EXIT } from './scan.sh.js';
import { parseScan, type Scan } from './scanned.js';

/** A summary goes on until it has grouped this many entries. */
const SUMMARY_ENTRIES = 20_000;
/** Once there are enough entries, the rest is read only to count them, and only if it is this small. */
const COUNTED_BYTES = 256 * 1024;
const PACKING = 10;
const MOST_FILES = 500;
const LARGEST_ANSWER = 64 * 1024 * 1024;
/** More than any two zones differ by, in seconds. */
const TWO_DAYS = 2 * 86_400;

export async function scanLog(
  shell: Shell,
  source: Source,
  found: FoundLog,
  query: Query,
): Promise<Scan> {
  const { signal, summary } = query;
  const journalctlBounds = source.kind === 'journal' && !found.wasSetBack;
  const spelt = (bound?: Bound): string =>
    bound && !journalctlBounds ? `${bound.utc} ${bound.offset}` : '';
  const inRange = source.kind === 'files' ? filesInRange(source.files, found, query) : [];
  const files = inRange.slice(0, MOST_FILES);
  const script = lines(
    scanScript({
      pattern: query.pattern,
      ignore_case: query.ignoreCase,
      level: query.level,
      tag: found.tag,
      since: spelt(found.since),
      before: spelt(found.before),
      newest: newestAt(found.now),
      count: summary ? SUMMARY_ENTRIES : query.limit,
      bytes: query.maxBytes,
      first: query.first,
      summary,
    }),
    source.kind === 'journal' &&
      sh`scan_journal ${journalctl(source.bySudo)} ${journalOptions(source.by, found, query)}`,
    source.kind === 'logread' && sh`scan_logread`,
    source.kind === 'files' && lines(fileScript(), ...fileCalls(files)),
    sh`finish`,
  );
  const path = source.kind === 'files' ? source.path : 'the log';
  const job = { action: 'read', path, script, signal };
  const finished = await shell.ask(job, { maxBytes: LARGEST_ANSWER }).catch(adviseOnTimeout);
  if (finished.code === EXIT.badPattern)
    throw badPattern(finished.stderr.trim().replace(/^grep: /, ''));
  const scan = await parseScan(outputOf(finished, job), files, signal);
  const unread = inRange[MOST_FILES];
  if (unread && !scan.stopped) scan.failures.push({ file: unread, reason: 'many' });
  return scan;
}

function adviseOnTimeout(error: unknown): never {
  if (!hasCode(error, 'ETIMEOUT')) throw error;
  const hint = 'Where few entries match, all of the log has to be read. Narrow it with since.';
  throw new RemoteError('ETIMEOUT', error.message, { hint, cause: error });
}

/**
 * In the order in which they are read. A file holds nothing that is newer than its last change, unless
 * the clock was set back, which shows in a predecessor that was changed later.
 */
function filesInRange(files: LogFile[], { since }: FoundLog, { first }: Query): LogFile[] {
  let latest = -Infinity;
  const recent = files.toReversed().filter((file) => {
    latest = Math.max(latest, file.mtime);
    const wasSetBack = file.mtime + TWO_DAYS < latest;
    return file === files[0] || !since || wasSetBack || file.mtime + TWO_DAYS > since.utc;
  });
  return first ? recent : recent.reverse();
}

function fileCalls(files: LogFile[]): Script[] {
  const unpacked = ({ path, size }: LogFile): number => size * (PACKED.test(path) ? PACKING : 1);
  let rest = files.reduce((sum, file) => sum + unpacked(file), 0);
  return files.map((file, at) => {
    const isWorthCounting = rest <= COUNTED_BYTES;
    rest -= unpacked(file);
    return sh`scan_file ${at} ${file.real} ${newestAt(file.mtime)} ${isWorthCounting ? '1' : ''}`;
  });
}

function journalctl(bySudo: string | undefined): string[] {
  return bySudo ? ['sudo', '-n', '--', ...bySudo.split(' ')] : ['journalctl'];
}

/** Each value is joined to its option, so none can be taken for another. */
function journalOptions(
  by: 'unit' | 'identifier' | undefined,
  { since, before, wasSetBack }: FoundLog,
  { unit, level }: Query,
): string[] {
  return [
    by && `--${by}=${unit}`,
    level !== undefined && `--priority=${level}`,
    since && !wasSetBack && `--since=@${Math.max(since.utc, 1)}`,
    before && !wasSetBack && `--until=@${Math.max(before.utc - 1, 1)}.999999`,
  ].filter((option) => typeof option === 'string');
}

function newestAt(seconds: number): string {
  const latest = seconds + TWO_DAYS;
  return `${new Date(latest * 1000).getUTCFullYear()} ${latest}`;
}
