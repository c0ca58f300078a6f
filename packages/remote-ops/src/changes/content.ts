// Gives one file new content, for every operation that works out the bytes itself.
import { fileError } from '../backends/errors.js';
import type { Attributes, Content } from '../backends/plan.js';
import { LARGEST_FILE, type Found } from '../backends/survey.js';
import { RemoteError } from '../errors.js';
import { nameToBytes } from '../paths/name-bytes.js';
import { folderOf, nameOf } from '../paths/paths.js';
import { sha256Of } from '../sha256.js';
import { describeAttributes, differenceFrom, withoutGaps } from './attributes.js';
import { plannedStat, type Draft } from './draft.js';
import type { Report } from './report.js';
import { UNSEEN_NOTE } from './undo-extended.js';

/** Content that is too large to hold, or to show in a diff. */
export type LargeContent = Content & { sha256: string };

interface PutOptions {
  attributes?: Attributes;
  mtime?: Date;
  /** How to show the diff. */
  encoding?: string;
  /** Makes the folders above a new file. */
  parents?: boolean;
}

/** Refuses anything but a regular file or nothing. */
export function requireFile({ path, stat }: Found, action: string): void {
  if (!stat || stat.type === 'file') return;
  throw fileError(stat.type === 'directory' ? 'EISDIR' : 'ESPECIAL', action, path);
}

/** The bytes for a change that builds on them, or `undefined` if there is no file. */
export function contentOf({ path, stat, bytes, unreadable }: Found): Buffer | undefined {
  if (!stat || bytes) return bytes;
  if (unreadable) throw fileError('EACCES', 'read', path);
  throw new RemoteError('ELIMIT', `${path} is over 32 MiB, the limit for an edit`, {
    hint: 'Change it with a command on the host, or replace it whole.',
    details: { path },
  });
}

/** The SHA-256 of a file's content or a link's target, if the survey tells it. */
export function digestOf({ stat, bytes, sha256 }: Found): string | undefined {
  if (stat?.target !== undefined) return sha256Of(nameToBytes(stat.target));
  return sha256 ?? (bytes && sha256Of(bytes));
}

export function checkIfMatch(ifMatch: string, found: Found): void {
  const { path, stat } = found;
  const expected = ifMatch.trim().toLowerCase();
  if (!/^[\da-f]{64}$/.test(expected)) {
    throw new RemoteError('EBADREQ', 'ifMatch is not a SHA-256 of 64 hex digits', {
      hint: 'Pass the sha256 that reading the whole file returned.',
    });
  }
  if (digestOf({ ...found, bytes: contentOf(found) }) === expected) return;
  const state = stat ? 'has changed since it was read' : 'does not exist';
  throw new RemoteError('ECONFLICT', `${path} does not match ifMatch: it ${state}`, {
    hint: 'Nothing was written. Read it again, and redo the change.',
    details: { path },
  });
}

/** Makes a regular file hold `given`, or with `undefined` removes it. What is right already is left alone. */
export async function putContent(
  draft: Draft,
  report: Report,
  found: Found,
  given: Buffer | LargeContent | undefined,
  { attributes = {}, mtime, encoding, parents = false }: PutOptions = {},
): Promise<void> {
  const { path, stat } = found;
  const wanted = draft.backend.windows ? {} : attributes;
  const change = stat ? differenceFrom(stat, wanted) : withoutGaps(wanted);
  const bytes = Buffer.isBuffer(given) ? given : undefined;
  const content = Buffer.isBuffer(given) ? contentFrom(given) : given;
  const [before, after] = [digestOf(found), content?.sha256];
  if (!stat && !content) return;
  draft.reliesOn(found);
  if (stat && change) report.note(describeAttributes(stat, change));
  if (stat && content && before === after) {
    if (change) putAttributes(draft, report, found, change);
    return;
  }

  let step: number;
  if (!content) {
    if (found.baseObstacle && draft.dryRun) throw fileError(found.baseObstacle, 'delete', path);
    step = draft.change('remove', path);
    report.tally.add('removed', [path]);
  } else if (stat) {
    if (found.obstacle) throw fileError(found.obstacle, 'write', path);
    const mayRun = (stat.mode & 0o111) !== 0 || !bytes || looksLikeProgram(bytes);
    const item = { type: 'file', path: nameOf(path), content, mtime, mayRun } as const;
    step = draft.change('overwrite', path, [item], change);
    report.tally.add('updated', [path]);
  } else {
    if (!parents && found.base !== folderOf(path)) {
      throw fileError(found.blocked ? 'ENOTDIR' : 'ENOENT', 'write', path);
    }
    const { mode, ...ownership } = change ?? {};
    const item = { type: 'file', path, content, mtime, mode } as const;
    // A new owner clears setuid, so then the mode is set again.
    const added = draft.add(
      found,
      item,
      withoutGaps({ ...ownership, mode: parents ? undefined : mode }),
    );
    step = added.step;
    report.tally.add('added', added.paths);
  }

  draft.savedBytes += stat?.size ?? 0;
  draft.digests.set(path, { step, before, ...draft.digests.get(path), after });
  if (content) draft.written.set(path, step);
  const left = content && plannedStat('file', { ...stat, ...change, size: content.size });
  draft.leaves(path, { stat: left, bytes });
  if (found.unreadable) draft.unsaveable = 'the old content cannot be read by this account';
  if (content && !bytes) report.note('There is no diff: the new content is over 32 MiB.');
  else if (stat && !found.bytes) report.note(`There is no diff: ${whyNotFetched(found)}.`);
  else await report.showDiff(path, found.bytes, bytes, { encoding, signal: draft.signal });
}

/** Sets what `differenceFrom` has given. */
export function putAttributes(
  draft: Draft,
  report: Report,
  found: Pick<Found, 'path' | 'stat' | 'bytes'>,
  change: Attributes,
): void {
  const { path, stat, bytes } = found;
  if (!stat) return;
  if (draft.setAttributes(path, stat, change)) report.note(UNSEEN_NOTE);
  report.tally.add('updated', [path]);
  // Of a folder, the draft would take a record to mean that it is new, and so empty.
  if (stat.type === 'file') draft.leaves(path, { stat: { ...stat, ...change }, bytes });
}

/** Makes a symlink, or repoints one. */
export function putLink(
  draft: Draft,
  report: Report,
  found: Found,
  target: string,
  ownership?: Attributes,
): void {
  const { path, stat } = found;
  const item = { type: 'symlink', path: nameOf(path), target } as const;
  const added = stat ? undefined : draft.add(found, item, ownership);
  const step = added?.step ?? draft.change('replace', path, [item], ownership);
  report.tally.add(added ? 'added' : 'updated', added?.paths ?? [path]);
  const after = sha256Of(nameToBytes(target));
  draft.digests.set(path, { step, before: digestOf(found), ...draft.digests.get(path), after });
  draft.leaves(path, { stat: plannedStat('symlink', { target }) });
}

/** A library, a Java archive or a script runs with no right to execute it. */
function looksLikeProgram(bytes: Buffer): boolean {
  const start = bytes.toString('latin1', 0, 64);
  return start.startsWith('#!') || start.includes('\0');
}

function contentFrom(bytes: Buffer): Content & { sha256: string } {
  const size = bytes.length;
  return { size, sha256: sha256Of(bytes), use: (work) => work({ size, chunks: () => [bytes] }) };
}

function whyNotFetched({ stat, unreadable }: Found): string {
  if (unreadable) return 'the old content cannot be read';
  const size = stat?.size ?? 0;
  return size > LARGEST_FILE
    ? 'the old content is over 32 MiB'
    : `the ${size} old bytes were not fetched`;
}
