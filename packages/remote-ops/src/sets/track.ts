// Saves some paths before a command, and afterwards keeps what the command changed there.
import { hasCode } from '@mcp-ssh/ssh-core';
import { cannotSave } from '../backends/change-errors.js';
import type { Attributes, Step } from '../backends/plan.js';
import { newId } from '../backends/plan-id.js';
import { allOf, linesOf } from '../backends/shell/program.js';
import { Reports } from '../backends/shell/reports.js';
import { withoutStandIns } from '../backends/stand-ins.js';
import { mountOf, type Found, type Probe, type Survey } from '../backends/survey.js';
import { digestOf } from '../changes/content.js';
import type { FileDigests } from '../changes/journal.js';
import { Report } from '../changes/report.js';
import { storeBudget } from '../changes/retention.js';
import { NOTHING_SAVED } from '../changes/seal.js';
import { NO_PATHS } from '../changes/tally.js';
import type { TreeChangeResult } from '../changes/types.js';
import { RemoteError } from '../errors.js';
import { Pace } from '../pace.js';
import { shownName } from '../paths/name-bytes.js';
import { childOf, isWithin } from '../paths/paths.js';
import { sh } from '../shell/script.js';
import type { Run } from './run.js';
import trackScript from './scripts/track.sh.js';
import { bytesOf, replacing, type Part } from './set-record.js';
import { touchesOf } from './way-in.js';

const MOST_PATHS = 100;
/** How many files are fetched to show a diff, and up to what size. */
const MOST_SHOWN = 20;
const LARGEST_SHOWN = 256 * 1024;
const LOCK_MINUTES = 30;

/** The paths that are tracked for one command. */
export class Tracked {
  readonly #run: Run;
  readonly #given: string[];
  readonly #part: string;
  #roots: string[] = [];
  #store = '';

  constructor(run: Run, paths: readonly string[]) {
    const { backend, nextPart } = run.journal;
    if (paths.length > MOST_PATHS) {
      throw new RemoteError('ELIMIT', `track takes at most ${MOST_PATHS} paths`, {
        hint: 'Nothing was run. Track the folder that holds them.',
      });
    }
    this.#run = run;
    this.#given = paths.map((path) => backend.resolve(path));
    this.#part = nextPart;
  }

  /** Throws `ELIMIT` if they cannot be saved. A dry run only finds that out. */
  async save(): Promise<void> {
    const { journal, options, guard, purpose } = this.#run;
    const { backend } = journal;
    // A command may write through a link, or replace it.
    const probes = this.#given.flatMap((path): Probe[] => [
      { path },
      { path, follow: true, summary: true },
    ]);
    const first = await backend.survey({ probes }, options);
    const survey = options.dryRun
      ? first
      : await withoutStandIns(backend, { probes }, first, options);
    const tops = survey.found.map(outermostMissing);
    const roots = [...new Set(tops)].filter(
      (top) => !tops.some((other) => other !== top && isWithin(top, other)),
    );
    this.#roots = roots;
    this.#store = survey.store.path;
    this.#run.budget = storeBudget(survey.store.freeBytes);
    const obstacle = obstacleTo(survey, roots, this.#run.budget - bytesOf(journal.record));
    if (obstacle) throw refusal(roots, obstacle);
    const real = survey.found.flatMap(({ path }, at) => (at % 2 === 1 ? path : []));
    const planned = {
      steps: roots.map(replacing),
      roots: real,
      backend,
      wayInLinks: survey.wayInLinks ?? [],
    };
    const touches = touchesOf(planned, this.#given);
    if (purpose === 'set' && touches.length > 0) await guard.engage();
    if (options.dryRun) return;

    const program = linesOf([
      trackScript(),
      sh`id=${newId()} lock_minutes=${LOCK_MINUTES} may_revert=1`,
      allOf(
        sh`each_lock`,
        roots.map((root) => sh`"$1" ${root}`),
      ),
      allOf(
        sh`each_tracked`,
        roots.map((root, at) => sh`"$1" ${at + 1} ${root}`),
      ),
      sh`run_part "$0" "$@"`,
    ]);
    const { parts } = journal.record;
    const counts = { ...NO_PATHS, paths: roots.map((root) => `~ ${shownName(root)}`) };
    journal.grow([
      ...parts,
      { steps: [], roots, digests: new Map(), counts, bytes: 0, isUnsettled: true },
    ]);
    try {
      journal.require(
        await journal.run(sh`save_part ${this.#part} ${program.toString()}`, options),
      );
    } catch (error) {
      journal.grow(parts);
      throw hasCode(error, 'ELIMIT')
        ? refusal(roots, error.message.replace(/^.*?undone: /s, ''))
        : error;
    }
  }

  /** Works out what the command has changed, and drops the copies of all else. */
  async settle(): Promise<TreeChangeResult> {
    const { journal } = this.#run;
    const finished = await journal.run(sh`sh "$set_folder"/${this.#part}/revert.sh settle`);
    journal.require(finished);
    const reports = Reports.parse(finished.stdout);
    const report = new Report();
    const steps: Step[] = [];
    await new Pace(undefined).over(reports.groups('step'), (group) =>
      steps.push(stepIn(group, report)),
    );
    const part: Part = {
      steps,
      roots: this.#roots,
      digests: await this.#showDiffs(steps, report),
      counts: report.tally.counts(),
      bytes: (reports.number('kibibytes') ?? 0) * 1024,
    };
    journal.grow([...journal.record.parts.slice(0, -1), part]);
    this.#run.changed ||= steps.length > 0;
    return { ...report.result(), ...part.counts };
  }

  async #showDiffs(steps: Step[], report: Report): Promise<Map<string, FileDigests>> {
    const { backend, changeId } = this.#run.journal;
    const denied = await backend.guard?.resolved({});
    const entries = steps.flatMap((step, index) =>
      'folder' in step
        ? step.names.map((name) => ({
            step: index + 1,
            path: childOf(step.folder, name),
            copy: `${this.#store}/${changeId}/${this.#part}/old-${index + 1}/${name}`,
          }))
        : [],
    );
    const allowed = entries.filter(({ path }) => denied?.globFor(path) === undefined);
    if (allowed.length < entries.length)
      report.note('The diff leaves out denied paths, and undo will refuse them.');
    if (allowed.length > MOST_SHOWN)
      report.note(`The diff covers only the first ${MOST_SHOWN} paths.`);
    const shown = allowed.slice(0, MOST_SHOWN);
    const digests = new Map<string, FileDigests>();
    if (shown.length === 0) return digests;
    const probes = shown.flatMap(({ path, copy }): Probe[] => [
      { path: copy, isSavedCopy: true, readUpTo: LARGEST_SHOWN },
      { path, readUpTo: LARGEST_SHOWN },
    ]);
    const { found } = await backend.survey({ probes }, {}).catch((error: unknown) => {
      if (!hasCode(error, 'EFS', 'EPOLICY', 'ECONFLICT')) throw error;
      report.note(`There is no diff: ${error.message}.`);
      return { found: new Array<Found>() };
    });
    for (const [at, { step, path }] of shown.entries()) {
      const [was, is] = [found[2 * at], found[2 * at + 1]];
      if (!was || !is) break;
      const files = [was, is].filter(({ stat }) => stat?.type === 'file');
      if (files.length === 0) continue;
      digests.set(path, { step, before: digestOf(was), after: digestOf(is) });
      if (files.every(({ bytes }) => bytes)) await report.showDiff(path, was.bytes, is.bytes, {});
      else report.note(`There is no diff of ${shownName(path)}, which is large or cannot be read.`);
    }
    return digests;
  }
}

/** The command may make the folders above a path, too. */
function outermostMissing({ path, stat, base }: Found): string {
  return stat ? path : childOf(base, path.slice(childOf(base, '').length).split('/')[0] ?? '');
}

function obstacleTo(
  { found, store, mounts }: Survey,
  roots: string[],
  room: number,
): string | undefined {
  if (!store.usable) return NOTHING_SAVED;
  if (roots.some((root) => isWithin(store.path, root) || isWithin(root, store.path)))
    return 'it holds the store itself, so name what is inside it';
  const existing = found.filter(({ stat }) => stat);
  if (existing.some(({ stat }) => stat?.type === 'other')) return 'it is no file, folder or link';
  const isInMemory = (path: string): boolean => mountOf(path, mounts)?.inMemory === true;
  if (!isInMemory(store.path) && existing.some(({ path }) => isInMemory(path)))
    return 'what lives in memory is not saved to disk';
  const sizes = new Map(
    existing.map(({ path, stat, summary }) => [path, summary?.bytes ?? stat?.size ?? 0]),
  );
  const bytes = roots.reduce((sum, root) => sum + (sizes.get(root) ?? 0), 0);
  return bytes > room ? 'it is too large for the store' : undefined;
}

function refusal(roots: string[], why: string): RemoteError {
  const { message, details } = cannotSave('track', roots.map(shownName).join(', '), why);
  return new RemoteError('ELIMIT', message, {
    hint: 'The command was not run. Track less, or leave out track to go ahead with no way back.',
    details,
  });
}

function stepIn(group: Reports, report: Report): Step {
  const { tally } = report;
  const [kind, names] = [group.text('step'), group.all('name')];
  if (kind === 'attributes') {
    const [oldMode, oldOwner, mode, owner] = (group.text('attributes') ?? '').split(',');
    for (const name of names) tally.add('updated', [name]);
    const [had = [], has = []] = group
      .all('extended')
      .map((list) => list.split('\n').filter(Boolean));
    if (had.length + has.length > 0) {
      report.note('ACLs, capabilities or other extended attributes changed, which no diff shows.');
      return { kind, paths: names, from: {}, to: {}, extended: { from: had, to: has } };
    }
    const to = attributesOf(mode, oldOwner && owner);
    return { kind, paths: names, from: attributesOf(oldMode, oldOwner), to };
  }
  const folder = group.text('folder') || '/';
  const fate = kind === 'add' ? 'added' : kind === 'remove' ? 'removed' : 'updated';
  const bare = names.map((name) => name.slice('./'.length));
  const counts = group.all('count');
  for (const [at, name] of bare.entries())
    tally.add(fate, [childOf(folder, name)], parseInt(counts[at] ?? '', 10) || 1);
  return {
    kind: kind === 'add' || kind === 'remove' ? kind : 'replace',
    folder,
    names: bare,
    disk: 'other',
  };
}

function attributesOf(mode = '', owner = ''): Attributes {
  const [uid, gid] = owner.split(':').map(Number);
  return { mode: parseInt(mode, 8), ...(owner && { uid, gid }) };
}
