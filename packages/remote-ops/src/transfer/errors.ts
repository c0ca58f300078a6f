import { MOST_NAMED } from '../backends/survey.js';
import { RemoteError } from '../errors.js';
import { shownName } from '../paths/name-bytes.js';

const UNCHANGED = 'The destination is unchanged.';

export function kindsDiffer(
  path: string,
  why = 'only mirror lets a file, a folder and a symlink replace one another',
): RemoteError {
  return new RemoteError('ECONFLICT', `${path} exists, and ${why}`, {
    hint: `${UNCHANGED} Move it away, or exclude it.`,
    details: { path },
  });
}

export function unusableName(path: string, problem: string): RemoteError {
  return new RemoteError('EFS', `Cannot copy ${JSON.stringify(path.slice(0, 500))}: ${problem}`, {
    hint: `${UNCHANGED} Rename it, or exclude it.`,
  });
}

export function namesCollide(path: string): RemoteError {
  return unusableName(path, 'the destination takes it and another entry for the same name');
}

export function sourceShrank(path: string, expected: number, got: number): RemoteError {
  return new RemoteError('EFS', `${path} gave ${got} of its ${expected} bytes`, {
    hint: `${UNCHANGED} Make sure that the source is not changing, and try again.`,
    details: { path },
  });
}

export function linkLost(path: string, cause?: unknown): RemoteError {
  return new RemoteError('ECONN', `The link was lost while copying ${path}`, {
    hint: `${UNCHANGED} Try again.`,
    cause,
  });
}

/** Putting a merge back failed too. `kept` is a folder with what was replaced. */
export function halfMerged(path: string, cause: string, kept?: string): RemoteError {
  return new RemoteError('EFS', `${path} is only partly updated. ${cause}`, {
    hint: `Repeat the transfer with overwrite.${kept ? ` The old files are under ${kept}.` : ''}`,
    details: { path },
    mayHaveHappened: true,
  });
}

export function rewrittenInTree(path: string): RemoteError {
  return new RemoteError('EFS', `${shownName(path)} was rewritten while it was being copied`, {
    hint: 'Nothing was copied. Try again, exclude it, or set skipErrors to take it as it was read.',
    details: { path },
  });
}

/** Takes its code and details from the first. */
export function cannotCopyAll(failures: RemoteError[]): RemoteError {
  const [{ code, hint = '', details }] = failures as [RemoteError];
  const named = failures
    .slice(0, MOST_NAMED)
    .map(({ message }) => shownName(message).slice(0, 500));
  const more = failures.length > named.length ? [`And ${failures.length - named.length} more`] : [];
  const count = failures.length > 1 ? [`${failures.length} entries cannot be copied:`] : [];
  return new RemoteError(code, [...count, ...named, ...more].join('\n'), {
    hint: `Nothing was copied. Set skipErrors to copy the rest, or exclude these. ${hint}`,
    details,
  });
}
