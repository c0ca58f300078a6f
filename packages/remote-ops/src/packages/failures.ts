import { hasCode, messageOf } from '@mcp-ssh/ssh-core';
import { RemoteError } from '../errors.js';
import type { JobResult } from '../jobs/types.js';
import { lastLines } from '../os/read-output.js';
import { keepStart } from '../output/cut.js';
import {
  HELD_BY,
  lastAttempt,
  NOT_REFRESHED,
  SAFE_RULE,
  STILL_LOCKED,
  withoutWaits,
  type Request,
} from './scripts.js';
import type { Transaction } from './types.js';

const HOLDER = new RegExp(`${HELD_BY} process.*|.*(?:locked by|running as pid|already locked).*`);

/** What is known of a run that failed. */
interface Facts extends Partial<Transaction> {
  output: string;
  changed: boolean;
  dryRun?: boolean;
  procId?: string;
}

function failure({ manager }: Request, facts: Facts, message: string, hint: string): RemoteError {
  const { output, changed, procId, installed = [], removed = [] } = facts;
  return new RemoteError('EPMGR', message, {
    hint,
    details: {
      pm: manager.name,
      changed,
      ...(installed.length > 0 && { installed }),
      ...(removed.length > 0 && { removed }),
      ...(procId && { procId }),
      output: lastLines(withoutWaits(output), 25),
    },
  });
}

/** The `EPMGR` for a run of the manager that failed, with the likeliest next step. */
export function managerFailure(request: Request, facts: Facts): RemoteError {
  const { manager, names, state } = request;
  const { output, dryRun = false } = facts;
  const lastTry = lastAttempt(output);
  const fail = (message: string, hint: string): RemoteError =>
    failure(request, facts, message, hint);

  if (lastTry.includes(STILL_LOCKED)) {
    const holder = HOLDER.exec(lastLines(lastTry, 25))?.[0];
    return fail(
      `${manager.name} is locked${holder ? `: ${holder}` : ', and no holder was found'}`,
      holder
        ? 'Let that program finish, then try again. Do not kill it or delete the lock.'
        : `Try again. If no package manager is running, a crash left ${manager.lockFile ?? 'the lock'} behind.`,
    );
  }
  const what = `${manager.name} could not ${state === 'absent' ? 'remove' : 'install'} ${shortList(names)}`;
  const reason = /^(?:E|error): .*|^No (?:provider|package).*/im.exec(lastTry)?.[0];
  return fail(
    reason ? `${what}: ${keepStart(reason, 300)}` : what,
    hintFor(request, lastTry, dryRun),
  );
}

/** The `EPMGR` for a run that the manager counts as a success. */
export function unmetFailure(request: Request, unmet: string[], facts: Facts): RemoteError {
  const { manager, state } = request;
  const verb = facts.dryRun ? 'would leave' : 'reported success, but left';
  return failure(
    request,
    facts,
    `${manager.name} ${verb} ${shortList(unmet.map((name) => request.pins.get(name)?.argument ?? name))} not ${state}`,
    'The output may say why: another package may need it or have replaced it, or it may go by another name.',
  );
}

const CALL_AGAIN = 'Call again: that reads the real state, and finishes what is missing.';

export function lostJobFailure({ manager }: Request, job: JobResult): RemoteError {
  const message = `${manager.name} ended with no exit code, as in a crash of the host`;
  return new RemoteError('EPMGR', message, {
    hint: CALL_AGAIN,
    details: { procId: job.id, output: lastLines(job.output, 25) },
    mayHaveHappened: true,
  });
}

/** The manager has run, and `cause` kept its work from being checked. */
export function uncheckedFailure(
  { manager }: Request,
  job: { id?: string; output: string },
  cause: unknown,
): RemoteError {
  const code = (['ECANCELED', 'ECONN', 'ETIMEOUT'] as const).find((one) => hasCode(cause, one));
  const message = `${manager.name} has run, but its work could not be checked: ${messageOf(cause)}`;
  return new RemoteError(code ?? 'EPMGR', message, {
    hint: CALL_AGAIN,
    details: { procId: job.id, output: lastLines(job.output, 25) },
    mayHaveHappened: true,
    cause,
  });
}

export function shortList(names: readonly string[]): string {
  const shown = names.slice(0, 10).join(', ');
  return names.length > 10 ? `${shown} and ${names.length - 10} more` : shown;
}

function hintFor({ manager }: Request, output: string, dryRun: boolean): string {
  if (output.includes('dpkg was interrupted')) {
    return 'An earlier run was cut short. Run dpkg --configure -a as root, then try again.';
  }
  if (output.includes('error: other packages need it'))
    return 'Nothing was removed. If those packages are to go too, name them all.';
  const rule = output.split('\n').find((line) => line.startsWith(SAFE_RULE));
  if (rule && !manager.stale.test(output)) return `Nothing was changed. ${keepStart(rule, 1000)}`;
  if (output.includes(NOT_REFRESHED))
    return `Check the name. The index may also be stale, and ${NOT_REFRESHED}`;
  if (!manager.stale.test(output)) {
    return `The output says why. Fix the cause, then try again.${manager.repair ? ` ${manager.repair}` : ''}`;
  }
  return dryRun && !manager.scratchIndex
    ? 'Check the name. The index may also be missing or stale: a real run refreshes it, and a dry run does not.'
    : 'A fresh index did not help. Check the name and the version for this distribution, and that its repository can be reached.';
}
