// What an undo does about extended attributes, ACLs and capabilities among them.
import { areEqual, attributeName, isCapabilities, type Extended } from '../backends/extended.js';
import { copiesEntries, setsOwner, type AttributesStep, type Step } from '../backends/plan.js';
import type { FileStat } from '../backends/types.js';
import type { Pace } from '../pace.js';
import type { Draft } from './draft.js';

export type ExtendedByPath = ReadonlyMap<string, Extended>;

export const UNSEEN_NOTE =
  'A new owner clears file capabilities. The host could not show whether a program here had any, so an undo brings none back.';

const COPIED_NOTE =
  'This host cannot copy ACLs or extended attributes, so what comes back from a copy lacks any that it had.';

/** What an undo of these steps cannot vouch for. */
export function doubtsAbout(steps: readonly Step[], { backend, lastSurvey }: Draft): string[] {
  const isUnseen = steps.some((step) => step.kind === 'attributes' && step.unseen);
  const isBare = steps.some(copiesEntries) && !backend.windows && !lastSurvey?.copiesAcls;
  return [...(isUnseen ? [UNSEEN_NOTE] : []), ...(isBare ? [COPIED_NOTE] : [])];
}

/** The paths whose extended attributes an undo of these steps must know. */
export function extendedPathsOf(steps: readonly Step[]): string[] {
  const paths = steps.flatMap((step) =>
    step.kind === 'attributes' && (step.extended ?? setsOwner(step)) ? step.paths : [],
  );
  return [...new Set(paths)];
}

/** For each path where an attribute that the steps set has been set again since, a step that discards that. */
export async function discardingLater(
  steps: readonly Step[],
  now: ReadonlyMap<string, FileStat>,
  present: ExtendedByPath | undefined,
  pace: Pace,
): Promise<AttributesStep[]> {
  if (!present) return [];
  const left = new Map<string, Map<string, string | undefined>>();
  await pace.over(steps, (step) => {
    if (step.kind !== 'attributes' || !step.extended) return;
    const { from, to } = step.extended;
    for (const path of step.paths) {
      const byName = left.get(path) ?? new Map<string, string | undefined>();
      left.set(path, byName);
      for (const each of from) byName.set(attributeName(each), undefined);
      for (const each of to) byName.set(attributeName(each), each);
      if (setsOwner(step)) for (const each of [...from, ...to]) byName.delete(attributeName(each));
    }
  });
  const discarding: AttributesStep[] = [];
  await pace.over(left, ([path, byName]) => {
    const from = (present.get(path) ?? []).filter((each) => byName.has(attributeName(each)));
    const to = [...byName.values()].filter((each) => each !== undefined);
    if (now.has(path) && !areEqual(from, to))
      discarding.push({
        kind: 'attributes',
        paths: [path],
        from: {},
        to: {},
        extended: { from, to },
      });
  });
  return discarding;
}

/** Gives the inverse of a step its extended attributes. A file that has got capabilities since a new owner keeps them. */
export function withExtended(
  inverse: AttributesStep,
  step: AttributesStep,
  present: ExtendedByPath | undefined,
): AttributesStep[] {
  const { extended } = step;
  if (!setsOwner(step))
    return [{ ...inverse, extended: extended && { from: extended.to, to: extended.from } }];
  const own: AttributesStep[] = [];
  const plain: string[] = [];
  for (const path of inverse.paths) {
    const from = (present?.get(path) ?? []).filter(isCapabilities);
    const isAsLeft = from.length === 0 || areEqual(from, extended?.to ?? []);
    const to = isAsLeft ? (extended?.from ?? []) : from;
    if (from.length + to.length === 0) plain.push(path);
    else own.push({ ...inverse, paths: [path], extended: { from, to } });
  }
  return [...own, { ...inverse, paths: plain }];
}
