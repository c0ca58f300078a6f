// The two JSON files of a journal, in version 2 of the store. docs/changes.md has the format.
import { pathsOf, type Step } from '../backends/plan.js';
import type { Watch } from '../backends/survey.js';
import { RemoteError } from '../errors.js';
import { commonFolder } from '../paths/paths.js';
import type { PathCounts } from './types.js';

const VERSION = 2;
/** A longer list in a summary gives way to the folder that holds it all. */
const LONGEST_LIST = 8192;
const STEP_KINDS = ['add', 'remove', 'overwrite', 'replace', 'move', 'attributes'];

/** All that a listing needs. */
export interface Summary extends PathCounts {
  /** In ISO 8601. */
  time: string;
  path: string;
  /** What the steps changed, and those of them whose old content is saved. */
  touched: string[];
  saved: string[];
}

/** The SHA-256 of a file's content, or of a link's target, where it is known. */
export interface FileDigests {
  /** The step that put it in place or took it away. */
  step: number;
  before?: string;
  after?: string;
}

/** One action on a service. */
export interface ServiceAction {
  name: string;
  scope: 'system' | 'user';
  state: 'started' | 'stopped' | 'restarted' | 'reloaded' | 'enabled' | 'disabled';
}

/** What it takes, beside its files, to take a set back. */
export interface Effects {
  services: ServiceAction[];
  reload?: string;
}

export interface StoredPlan {
  id: string;
  /** Without their `source`. */
  steps: Step[];
  roots: string[];
  digests: Record<string, FileDigests>;
  /** For a set, how many of the steps each of its parts has. */
  parts?: number[];
  effects?: Effects;
}

export function writeSummary(counts: PathCounts, path: string, steps: Step[], now: Date): string {
  const bounded = (paths: string[]): string[] =>
    paths.length > LONGEST_LIST || JSON.stringify(paths).length > LONGEST_LIST
      ? [commonFolder(paths)]
      : paths;
  const summary: Summary = {
    time: now.toISOString(),
    path,
    ...counts,
    touched: bounded(steps.flatMap(pathsOf)),
    saved: bounded(steps.flatMap(savedBy)),
  };
  return JSON.stringify({ version: VERSION, ...summary });
}

export function writePlan(plan: StoredPlan): string {
  const steps = plan.steps.map((step) => ({ ...step, source: undefined }));
  return JSON.stringify({ ...plan, steps });
}

/** Gives `undefined` for anything but a summary of this version. */
export function readSummary(line: string): Summary | undefined {
  const fields = fieldsOf(line);
  const { version, time, path, added, updated, removed, paths, touched, saved } = fields;
  const valid =
    version === VERSION &&
    isTime(time) &&
    isPath(path) &&
    [added, updated, removed].every(Number.isSafeInteger) &&
    isListOf(paths, (each) => typeof each === 'string') &&
    [touched, saved].every((list) => isListOf(list, isPath));
  return valid ? (fields as unknown as Summary) : undefined;
}

export function readPlan(text: string): StoredPlan | undefined {
  const fields = fieldsOf(text);
  const { steps, roots, digests, parts = [], effects = { services: [] } } = fields;
  const valid =
    isListOf(steps, isStep) &&
    isListOf(roots, isPath) &&
    digests instanceof Object &&
    isListOf(parts, Number.isSafeInteger) &&
    isEffects(effects);
  if (!valid) return undefined;
  const plan = fields as unknown as StoredPlan;
  return { ...plan, steps: plan.steps.map(withCapabilitiesAsExtended) };
}

/** A stored step may have `capabilities`, as setcap takes them, in place of `extended`. */
function withCapabilitiesAsExtended(
  step: Step & { capabilities?: { from?: string; to?: string } },
): Step {
  const { capabilities, ...rest } = step;
  if (!capabilities || rest.kind !== 'attributes') return step;
  const listed = (text?: string): string[] => (text ? [`capabilities=${text}`] : []);
  return { ...rest, extended: { from: listed(capabilities.from), to: listed(capabilities.to) } };
}

export function refuseNewerFormat(changeId: string, line: string): void {
  const { version } = fieldsOf(line);
  if (typeof version !== 'number' || version <= VERSION) return;
  throw new RemoteError('EUNSUPPORTED', `Change ${changeId} is saved in a newer format`, {
    hint: 'Nothing was changed. Undo it with the version that made it, or a later one.',
  });
}

/** The folder of a journal that holds what a step has saved. */
export function savedFolder({ parts = [] }: Pick<StoredPlan, 'parts'>, step: number): string {
  let number = step;
  for (const [index, count] of parts.entries()) {
    if (number <= count) return `part-${index + 1}/old-${number}`;
    number -= count;
  }
  return `old-${number}`;
}

/** The paths whose old entries a step puts aside. */
export function savedBy(step: Step): string[] {
  if (step.kind === 'move') return step.replaces ? [step.to] : [];
  return step.kind === 'add' || step.kind === 'attributes' ? [] : pathsOf(step);
}

/** An undo takes away all that came in, so that is watched with all inside it. */
export function watchOf(steps: readonly Step[]): Watch {
  const bringsIn = ({ kind }: Step): boolean => ['add', 'overwrite', 'replace'].includes(kind);
  const trees = new Set(steps.filter(bringsIn).flatMap(pathsOf));
  const entries = new Set(steps.flatMap(pathsOf).filter((path) => !trees.has(path)));
  return { trees: [...trees], entries: [...entries] };
}

export function fieldsOf(line: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(line) as object) };
  } catch {
    return {};
  }
}

export function isTime(value: unknown): boolean {
  return typeof value === 'string' && !Number.isNaN(Date.parse(value));
}

export function isPath(value: unknown): boolean {
  return typeof value === 'string' && value.startsWith('/');
}

function isListOf(value: unknown, fits: (item: unknown) => boolean): boolean {
  return Array.isArray(value) && value.every(fits);
}

function isStep(value: unknown): boolean {
  const { kind, folder, names, paths, from, to, extended }: Record<string, unknown> = {
    ...(value as object),
  };
  if (!STEP_KINDS.includes(kind as string)) return false;
  if (kind === 'move') return isPath(from) && isPath(to);
  if (kind === 'attributes')
    return isListOf(paths, isPath) && [from, to].every(isAttributes) && isExtended(extended);
  const isName = (name: unknown): boolean => typeof name === 'string' && !/^\.{0,2}$|\//.test(name);
  return isPath(folder) && isListOf(names, isName);
}

function isEffects(value: unknown): boolean {
  const { services, reload = '' }: Record<string, unknown> = { ...(value as object) };
  const isAction = (action: unknown): boolean => {
    const { name, scope, state }: Record<string, unknown> = { ...(action as object) };
    return [name, scope, state].every((each) => typeof each === 'string');
  };
  return typeof reload === 'string' && isListOf(services, isAction);
}

function isExtended(value: unknown = { from: [], to: [] }): boolean {
  const { from, to }: Record<string, unknown> = { ...(value as object) };
  const isAttribute = (each: unknown): boolean =>
    typeof each === 'string' && /^[^\n=]+=[^\n]*$/.test(each);
  return [from, to].every((list) => isListOf(list, isAttribute));
}

function isAttributes(value: unknown): boolean {
  return value instanceof Object && Object.values(value).every(Number.isSafeInteger);
}
