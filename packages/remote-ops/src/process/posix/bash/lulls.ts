// A lull is a time in which nothing that this process started can have changed a machine, over any connection and as
// any account. Nothing shows all that a program in an rc file has read, so its work holds only for the lull in which it ran.
import type { Login } from '../login.js';

const lulls = new Map<string, symbol>();
const unseenWork = new Map<string, Set<unknown>>();

/** Undefined while unseen work goes on. */
export function currentLull({ boot }: Login): symbol | undefined {
  if (unseenWork.has(boot)) return undefined;
  const lull = lulls.get(boot) ?? Symbol('lull');
  lulls.set(boot, lull);
  return lull;
}

/** Call it when a script starts or ends. */
export function endLull({ boot }: Login): void {
  lulls.delete(boot);
}

/** Unseen work, such as a job or a terminal, changes the machine with no script starting or ending. */
export function noteUnseenWork({ boot }: Login, work: unknown, goesOn: boolean): void {
  const all = unseenWork.get(boot) ?? new Set();
  if (goesOn) {
    unseenWork.set(boot, all.add(work));
    lulls.delete(boot);
  } else if (all.delete(work) && all.size === 0) unseenWork.delete(boot);
}
