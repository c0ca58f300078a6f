// The ways in which a plan fails, on any back end.
import { RemoteError } from '../errors.js';
import { REMOTE_ADVICE } from '../hints.js';

export function changedMeanwhile(path: string): RemoteError {
  return new RemoteError('ECONFLICT', `${path} changed on the host after it was read`, {
    hint: 'Nothing was changed. Read it again, and redo the change.',
    details: { path },
  });
}

export function heldByAnother(path: string, lock: string): RemoteError {
  return new RemoteError('ECONFLICT', `Another change holds ${path}, and has not finished`, {
    hint: `Nothing was changed. Try again shortly. If no change is running, delete ${lock}.`,
    details: { path, lock },
  });
}

export function namesCollide(path: string): RemoteError {
  const problem = 'the destination takes it and another entry for the same name';
  return new RemoteError('EFS', `Cannot copy ${JSON.stringify(path)}: ${problem}`, {
    hint: 'The destination is unchanged. Rename it, or exclude it.',
  });
}

export function sameFile(action: string, path: string): RemoteError {
  return new RemoteError('EFS', `Cannot ${action} ${path}: the two names are one file`, {
    hint: 'Delete the name that is not wanted.',
  });
}

export function mayLoseAcl(path: string): RemoteError {
  const problem = 'it is running, so only a new file can take its place';
  const loss = 'an ACL that this host cannot copy may grant access to it';
  return new RemoteError('EFS', `Cannot write ${path}: ${problem}, and ${loss}`, {
    hint: 'Nothing was changed. Stop the program first. If it needs no ACL, give it mode 755 or 700, or delete it first.',
    details: { path, reason: 'EBUSY' },
  });
}

export function wouldLoseCapabilities(path: string): RemoteError {
  const problem = 'that would clear its capabilities, which only root can set again';
  return new RemoteError('EFS', `Cannot write ${path}: ${problem}`, {
    hint: `Nothing was changed. Try again ${REMOTE_ADVICE.sudo}, or delete the file first.`,
    details: { path, reason: 'EPERM' },
  });
}

/** `why` completes "The old state cannot be saved:". */
export function cannotSave(action: string, path: string, why: string): RemoteError {
  const message = `Refusing to ${action} ${path}, because that could not be undone: ${why}`;
  return new RemoteError('ELIMIT', message, {
    hint: 'Nothing was changed. To go ahead with no way back, set undo to false.',
    details: { path },
  });
}

export function savedCopyDamaged(changeId: string): RemoteError {
  return new RemoteError('EFS', `The saved copy for change ${changeId} is damaged`, {
    hint: 'Nothing was changed. Restore the files from a backup.',
  });
}

/** What is saved is the old file itself, so its other links and open handles still lead to it. */
export function savedCopyAltered(changeId: string, path: string): RemoteError {
  return new RemoteError(
    'EFS',
    `The saved copy of ${path} for change ${changeId} has been written to since, or is damaged`,
    {
      hint: 'Nothing was changed. A program may still have it open, as with a log. Set force to bring it back as it is now.',
    },
  );
}

/** A change failed, and so did taking it back. `kept` are the folders with the old and the new entries. */
export function halfApplied(path: string, cause: string, kept: string[]): RemoteError {
  return new RemoteError('EFS', `${path} may be partly changed, or damaged. ${cause}`, {
    hint: `Look at it on the host.${kept.length > 0 ? ` Whole copies, old and new, are under ${kept.join(' and ')}.` : ''}`,
    details: { path, copy: kept[0] },
    mayHaveHappened: true,
  });
}

export function lostBeforeChange(action: string, path: string, cause: unknown): RemoteError {
  return new RemoteError('ECONN', `The link was lost while trying to ${action} ${path}`, {
    hint: 'The destination is unchanged. Try again.',
    cause,
  });
}
