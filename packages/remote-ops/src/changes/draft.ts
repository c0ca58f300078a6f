import type { FileBackend } from '../backends/backend.js';
import { fileError } from '../backends/errors.js';
import { isCapabilities } from '../backends/extended.js';
import {
  itemsOf,
  type Attributes,
  type AttributesStep,
  type EntryStep,
  type Item,
  type Step,
} from '../backends/plan.js';
import { withoutStandIns } from '../backends/stand-ins.js';
import type { Found, Link, Probe, Survey, SurveyRequest } from '../backends/survey.js';
import type { FileStat } from '../backends/types.js';
import { childOf, folderOf, isWithin, nameOf } from '../paths/paths.js';
import type { FileDigests } from './journal.js';

/** Few enough for any command line. */
const MOST_NAMES = 100;

export type Surveyor = (request: SurveyRequest) => Promise<Survey>;

/** What a path will hold once the steps so far have been applied. */
export interface Planned {
  stat: FileStat | undefined;
  bytes?: Buffer;
}

/** A plan that is being made. What it looks up is as the steps so far will leave it. */
export class Draft {
  readonly backend: FileBackend;
  readonly signal: AbortSignal | undefined;
  readonly dryRun: boolean;
  readonly steps: Step[] = [];
  /** The paths that the caller named, with links resolved. */
  readonly roots: string[] = [];
  readonly fingerprints = new Map<string, string>();
  readonly digests = new Map<string, FileDigests>();
  /** The files whose new content a `validate` is about, with the step that puts each in place. */
  readonly written = new Map<string, number>();
  /** The latest, of which the store and the mounts count. */
  lastSurvey: Survey | undefined;
  /** Those that any survey has found. */
  readonly wayInLinks: Link[] = [];
  /** How much old content the steps put aside. */
  savedBytes = 0;
  /** Why that cannot be saved, if it is known. */
  unsaveable: string | undefined;
  /** Whether the change is refused if it cannot be saved. */
  mustBeSaved = false;
  undoes: string | undefined;
  /** How an upload wants its items sent and checked. */
  shipping: { archive?: boolean; sha256?: string; twin?: string; isTransfer?: boolean } = {};
  readonly #surveyor: Surveyor;
  readonly #planned = new Map<string, Planned>();

  constructor(
    backend: FileBackend,
    { signal, dryRun = false }: { signal?: AbortSignal; dryRun?: boolean },
    surveyor: Surveyor = (request) => backend.survey(request, { signal }),
  ) {
    this.backend = backend;
    this.signal = signal;
    this.dryRun = dryRun;
    this.#surveyor = surveyor;
  }

  async survey(request: SurveyRequest): Promise<Survey> {
    const { backend, signal, dryRun } = this;
    const first = await this.#surveyor(request);
    const survey = dryRun ? first : await withoutStandIns(backend, request, first, { signal });
    this.lastSurvey = survey;
    for (const link of survey.wayInLinks ?? []) this.wayInLinks.push(link);
    return { ...survey, found: survey.found.map((found) => this.current(found)) };
  }

  async look(probe: Probe): Promise<Found> {
    const [found] = (await this.survey({ probes: [probe] })).found;
    if (!found) throw fileError('ENOENT', 'reach', probe.path);
    return found;
  }

  /** Brings what a survey found up to date with the steps since. */
  current(found: Found): Found {
    const { path } = found;
    const own = this.#planned.get(path);
    if (own) return { path, base: this.#baseOf(found), blocked: false, ...own };
    for (let at = folderOf(path); folderOf(at) !== at; at = folderOf(at)) {
      const above = this.#planned.get(at);
      if (!above) continue;
      const blocked = above.stat !== undefined && above.stat.type !== 'directory';
      return { path, stat: undefined, base: this.#baseOf(found), blocked };
    }
    return found;
  }

  /** Records what a step leaves at a path, for those that follow. */
  leaves(path: string, planned: Planned): void {
    this.#planned.set(path, planned);
  }

  /** The change is refused unless the path is still as it was found. */
  reliesOn({ path, fingerprint }: Found): void {
    if (fingerprint && !this.fingerprints.has(path)) this.fingerprints.set(path, fingerprint);
  }

  /** Returns the step's number. */
  push(step: Step): number {
    return this.steps.push(step);
  }

  /**
   * Changes one entry, in the last step if that can take it. `items` is the entry and all inside it,
   * with paths from its folder. Returns the step's number.
   */
  change(
    kind: EntryStep['kind'],
    path: string,
    items: Item[] = [],
    attributes?: Attributes,
  ): number {
    const source = kind === 'remove' ? undefined : { items };
    return this.merge({ kind, folder: folderOf(path), names: [nameOf(path)], source, attributes });
  }

  /** Adds a step, or its entries to the last step if that can take them. Returns that step's number. */
  merge(step: Step): number {
    const last = this.steps.at(-1);
    if (!isBatch(step)) return this.push(step);
    const fits =
      isBatch(last) &&
      last.kind === step.kind &&
      last.folder === step.folder &&
      last.names.length + step.names.length <= MOST_NAMES &&
      !step.names.some((name) => last.names.includes(name)) &&
      JSON.stringify(last.attributes) === JSON.stringify(step.attributes);
    if (!fits) {
      const source = step.source && { items: [...itemsOf(step)] };
      return this.push({ ...step, names: [...step.names], source });
    }
    last.names.push(...step.names);
    for (const item of itemsOf(step)) itemsOf(last).push(item);
    return this.steps.length;
  }

  /** Adds an entry, and the folders above it that are missing. Returns the paths, outermost first. */
  add(found: Found, item: Item, attributes?: Attributes): { paths: string[]; step: number } {
    const { path, base } = found;
    const names = path.slice(childOf(base, '').length).split('/');
    if (found.blocked) throw fileError('ENOTDIR', 'make', path);
    if (names.includes('..')) throw fileError('ENOENT', 'make', path);
    // This is only a forecast, and the real attempt knows better.
    if (found.baseObstacle && this.dryRun) throw fileError(found.baseObstacle, 'make', path);
    const relative = names.map((_, index) => names.slice(0, index + 1).join('/'));
    const folders = relative.slice(0, -1).map((each): Item => ({ type: 'directory', path: each }));
    const items = [...folders, { ...item, path: names.join('/') }];
    const paths = relative.map((each) => childOf(base, each));
    for (const folder of paths.slice(0, -1))
      this.leaves(folder, { stat: plannedStat('directory') });
    return { paths, step: this.change('add', paths[0] ?? path, items, attributes) };
  }

  /** Sets `to` on one entry, in the last step if that does the same to its own. Says whether that may clear capabilities unseen. */
  setAttributes(path: string, stat: FileStat, to: Attributes): boolean {
    // A new owner clears setuid, so taking that back must set the mode again.
    const losesBits = stat.type === 'file' && stat.mode > 0o1777;
    const from: Attributes = {
      ...((to.mode !== undefined || losesBits) && { mode: stat.mode }),
      ...(to.uid !== undefined && { uid: stat.uid }),
      ...(to.gid !== undefined && { gid: stat.gid }),
    };
    // An undo must open such a folder before it can reach what is inside.
    const shuts = stat.type === 'directory' && to.mode !== undefined && !(to.mode & 0o100);
    const clears = stat.type === 'file' && (to.uid ?? to.gid) !== undefined;
    const cleared = (clears && this.lastSurvey?.extended?.get(path)?.filter(isCapabilities)) || [];
    if (cleared.length > 0) {
      const extended = { from: cleared, to: [] };
      this.push({ kind: 'attributes', paths: [path], from, to, extended });
      return false;
    }
    const unseen = clears && (stat.mode & 0o111) !== 0 && !this.lastSurvey?.seesCapabilities;
    const last = this.steps.at(-1);
    const fits =
      last?.kind === 'attributes' &&
      !last.extended &&
      last.paths.length < MOST_NAMES &&
      !(shuts && last.paths.some((other) => isWithin(other, path))) &&
      JSON.stringify([last.from, last.to]) === JSON.stringify([from, to]);
    const step: AttributesStep = fits ? last : { kind: 'attributes', paths: [], from, to };
    if (!fits) this.push(step);
    step.paths.push(path);
    if (unseen) step.unseen = true;
    return unseen;
  }

  #baseOf({ path, base }: Found): string {
    for (let at = folderOf(path); ; at = folderOf(at)) {
      const planned = this.#planned.get(at);
      const exists = planned ? planned.stat?.type === 'directory' : isWithin(base, at);
      if (exists || folderOf(at) === at) return at;
    }
  }
}

function isBatch(step: Step | undefined): step is EntryStep {
  return step !== undefined && 'names' in step && !(step.source && 'savedIn' in step.source);
}

/** For an entry that a step will make. Its mode is the usual one, unless it is given. */
export function plannedStat(type: FileStat['type'], facts: Partial<FileStat> = {}): FileStat {
  const { mode = type === 'file' ? 0o644 : 0o755, ...rest } = facts;
  return { type, size: 0, mtime: new Date(), mode, ...rest };
}
