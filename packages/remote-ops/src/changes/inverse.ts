// The steps that take a change back.
import { pathsOf, type Step } from '../backends/plan.js';
import type { FileStat } from '../backends/types.js';
import { RemoteError } from '../errors.js';
import { childOf, folderOf, nameOf } from '../paths/paths.js';
import { savedFolder, type StoredPlan } from './journal.js';
import { withExtended, type ExtendedByPath } from './undo-extended.js';

type Rows = ReadonlyMap<string, FileStat>;

/** Each inverse has the number of the step that it takes back. `left` and `now` say what has come or gone since. */
export function inverseOf(
  plan: StoredPlan,
  { left, now }: { left: Rows; now: Rows },
  extended: ExtendedByPath | undefined,
): { step: Step; undoes: number }[] {
  const hasGone = (path: string): boolean => left.has(path) && !now.has(path);
  const hasCome = (path: string): boolean => !left.has(path) && now.has(path);

  const invert = (step: Step, number: number): Step[] => {
    const source = { savedIn: savedFolder(plan, number) };
    switch (step.kind) {
      case 'attributes': {
        const paths = step.paths.filter((path) => !hasGone(path));
        const [from, to] = [{ ...step.from, ...step.to }, step.from];
        return withExtended({ kind: 'attributes', paths, from, to }, step, extended);
      }
      case 'move': {
        const { from, to, replaces, betweenDisks } = step;
        if (hasGone(to)) throw nothingToMoveBack(to);
        const at = (path: string): { folder: string; names: string[] } => ({
          folder: folderOf(path),
          names: [nameOf(path)],
        });
        return [
          ...(hasCome(from) ? [{ kind: 'remove' as const, ...at(from) }] : []),
          { kind: 'move', from: to, to: from, replaces: false, betweenDisks },
          ...(replaces ? [{ kind: 'add' as const, ...at(to), source }] : []),
        ];
      }
      case 'add': {
        const { folder } = step;
        return [
          {
            kind: 'remove',
            folder,
            names: step.names.filter((name) => !hasGone(childOf(folder, name))),
          },
        ];
      }
      default: {
        const isFree = step.kind === 'remove' && !pathsOf(step).some(hasCome);
        return [
          { kind: isFree ? 'add' : 'replace', folder: step.folder, names: step.names, source },
        ];
      }
    }
  };
  return plan.steps
    .map((step, index) =>
      invert(step, index + 1).map((each) => ({ step: each, undoes: index + 1 })),
    )
    .reverse()
    .flat()
    .filter(({ step }) => pathsOf(step).length > 0);
}

function nothingToMoveBack(path: string): RemoteError {
  return new RemoteError('ECONFLICT', `${path} is no longer there to be moved back`, {
    hint: 'Nothing was changed. First undo the change that took it away.',
    details: { path },
  });
}
