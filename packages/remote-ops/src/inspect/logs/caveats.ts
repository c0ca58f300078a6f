// What a reader must know of a log's answer: what was not seen, and how the rest was judged.
import { fileError } from '../../backends/errors.js';
import { RemoteError } from '../../errors.js';
import { NOT_TRIED } from '../access.js';
import type { FoundLog } from './find-log.js';
import type { Query } from './query.js';
import type { Scan } from './scanned.js';

const MOST_UNAVAILABLE = 20;
const REASONS: Record<string, string> = {
  unreadable: 'permission denied',
  gone: 'it was rotated away meanwhile',
  packed: 'the host has no program to unpack it',
  binary: 'it is binary or UTF-16',
  untimed: 'its times cannot be read',
  damaged: 'it is damaged, or could not be read to its end',
  failed: 'a program that filters it failed',
  many: 'it and those beyond it are too many files for one call',
};

/** Refuses to answer from a log of which nothing could be read, since that would look like no match. */
export function requireRead({ source }: FoundLog, scan: Scan, notRoot: string | undefined): void {
  if (source?.kind !== 'files') return;
  const { path } = source;
  const read = scan.parts.filter(({ file }) => file && file.size > 0);
  const [failure] = scan.failures;
  const allFailed = read.every(({ file }) => scan.failures.some((each) => each.file === file));
  if (!failure || !allFailed || scan.matched > 0) return;
  if (failure.reason === 'untimed') {
    throw new RemoteError(
      'EBADREQ',
      `The times in ${path} cannot be read, so since and before cannot apply`,
      {
        hint: 'Leave them out, and narrow it with grep or limit. ISO, syslog, nginx and Apache times are understood.',
        details: { path },
      },
    );
  }
  const { message, hint, details } = fileError('EACCES', 'read', path);
  if (failure.reason === 'unreadable') {
    throw new RemoteError('EFS', notRoot ? `${message}. ${notRoot}` : message, {
      hint:
        notRoot === NOT_TRIED
          ? hint
          : 'If sudo lacks only a password, give that. Otherwise an administrator must let this account read the log, such as through its group.',
      details,
    });
  }
  throw new RemoteError('EFS', `Cannot read ${failure.file?.path ?? path}: ${reasonOf(failure)}`, {
    hint: 'Name a log that is text, or download this one.',
    details: { path },
  });
}

export function unavailableIn(
  found: FoundLog,
  scan: Scan | undefined,
  { unit }: Query,
  notRoot = 'This is not root',
): string[] {
  const { source, isPartial } = found;
  const missing = unit
    ? `A log of ${unit}: there is none by that name in the journal or in /var/log`
    : "The system's log: there is no journal, logread, /var/log/syslog or /var/log/messages";
  const all = [
    isPartial && `The system's journal: only this account's own entries can be read. ${notRoot}`,
    !source && !isPartial && missing,
    ...found.unavailable,
    ...(scan?.failures ?? []).map(
      (each) => `${each.file?.path ?? source?.kind}: ${reasonOf(each)}`,
    ),
    ...(scan?.unsearched ?? []).map(
      ({ path }) =>
        `${path}: it is too large to search all of it for entries that are out of order, or that lie before a long stretch with no times`,
    ),
    scan?.unplaced &&
      `${scan.unplaced} matching lines: they have no time, and follow no line with one`,
    scan?.ungrouped &&
      `${scan.ungrouped} matching entries: there were too many patterns to group them`,
  ].filter((line) => typeof line === 'string');
  if (all.length <= MOST_UNAVAILABLE) return all;
  return [...all.slice(0, MOST_UNAVAILABLE), `And ${all.length - MOST_UNAVAILABLE} more`];
}

export function notesOn(
  { source, tag, others, since, before }: FoundLog,
  scan: Scan | undefined,
  query: Query,
): string[] {
  const isJournal = source?.kind === 'journal';
  const hasLevel = query.level !== undefined && query.level < 6 && source !== undefined;
  return [
    tag && source && `These are the lines of ${tag} in the system's log.`,
    others.length > 0 && `It also logs to ${others.join(', ')}.`,
    hasLevel &&
      !isJournal &&
      'Priority was judged by words such as "error". A line with none counts as info.',
    hasLevel &&
      isJournal &&
      query.unit &&
      'What a service prints counts as info in the journal, whatever it says, so try grep too.',
    !isJournal &&
      [since, before].some((bound) => bound?.isInRepeatedHour) &&
      'The clocks went back then. Times of the repeated hour that name no zone are included if either reading could be meant.',
    query.summary &&
      scan?.stopped &&
      `This covers the ${query.first ? 'oldest' : 'newest'} ${scan.matched} matches.`,
  ].filter((note) => typeof note === 'string');
}

function reasonOf({ reason }: Scan['failures'][number]): string {
  return Object.hasOwn(REASONS, reason) ? String(REASONS[reason]) : 'it could not be read';
}
