import type { Runner } from '../../process/runner.js';
import type { FileBackend } from '../backend.js';
import { resolvePath } from '../../paths/paths.js';
import { apply } from './apply.js';
import { hashes } from './hashes.js';
import { describe, list, read, realPaths, stat } from './inspect.js';
import { holdKeys } from './keys.js';
import { mend } from './mend.js';
import { dropRecords, listRecords, readRecord, revert } from './records.js';
import { search } from './search.js';
import { Shell } from './shell.js';
import { survey } from './survey.js';

/** Files through POSIX `sh` and the tools that even BusyBox has. Each call is one script. */
export function shellBackend(runner: Runner, { home }: { home: string }): FileBackend {
  const shell = new Shell(runner);
  return {
    kind: 'shell',
    windows: false,
    home,
    resolve: (path) => resolvePath(path, { home, windows: false }),
    stat: (path, options = {}) => stat(shell, path, options),
    realPaths: realPaths.bind(undefined, shell),
    holdKeys: holdKeys.bind(undefined, shell),
    read: read.bind(undefined, shell),
    list: list.bind(undefined, shell),
    describe: describe.bind(undefined, shell),
    search: search.bind(undefined, shell),
    survey: survey.bind(undefined, shell, home),
    hashes: hashes.bind(undefined, shell),
    apply: apply.bind(undefined, shell),
    applyGuess: async (guess, options) =>
      (await import('./guess.js')).applyGuess(shell, home, guess, options),
    mend: mend.bind(undefined, shell),
    revert: revert.bind(undefined, shell),
    listRecords: listRecords.bind(undefined, shell),
    readRecord: readRecord.bind(undefined, shell),
    dropRecords: dropRecords.bind(undefined, shell),
  };
}
