import { abortError, mayHaveHappened, unlessAborted, type Sftp } from '@mcp-ssh/ssh-core';
import { RemoteError } from '../../errors.js';
import { resolvePath, type PathStyle } from '../../paths/paths.js';
import { doubtLinkIfAborted } from '../../process/giving-up.js';
import type { Runner } from '../../process/runner.js';
import { within } from '../../process/within.js';
import type { FileBackend } from '../backend.js';
import { applyPlan } from './apply.js';
import { Change, type Server } from './change.js';
import { errorFromSftp } from './errors.js';
import type { SftpContext } from './handles.js';
import { list, read, stat } from './inspect.js';
import { holdKeys, holdsKey } from './keys.js';
import { realPaths } from './locate.js';
import { markReverted } from './journal.js';
import { mend } from './mend.js';
import { partsOf, saveSet } from './set-journal.js';
import { revertJournal } from './revert.js';
import { search } from './search.js';
import { dropRecords, listRecords, readRecord, recordPath, storeOf } from './store.js';
import { accountOf, survey } from './survey.js';

const CLEARING_UP_MS = 3000;

/** What has been found out about a host's SFTP server. */
class Known {
  style: PathStyle | undefined;
  habits: Server['known']['habits'];
}

/** For messages, as in "Cannot ACTION PATH". */
interface Errand {
  action: string;
  path: string;
  signal?: AbortSignal | undefined;
}

/** Files through SFTP alone, for hosts and accounts that have no POSIX shell. */
export async function sftpBackend(
  runner: Runner,
  first: Sftp,
  opening: AbortSignal | undefined,
): Promise<FileBackend> {
  const { connection } = runner;
  const known = runner.shared(Known);
  const style = (known.style ??= styleOf(
    await doubtLinkIfAborted(
      connection,
      opening,
      unlessAborted(first.realpath('.'), opening, 'asking for the home folder'),
    ),
  ));
  const reach = async (signal: AbortSignal | undefined): Promise<SftpContext> => {
    const sftp = (await connection.sftp({ signal, evenIfForced: true })) ?? first;
    return { ...style, sftp, signal, known };
  };
  const run = async <T>(errand: Errand, work: (context: SftpContext) => Promise<T>): Promise<T> => {
    const { signal } = errand;
    const context = await reach(signal);
    return doubtLinkIfAborted(
      connection,
      signal,
      untilStopped(errand, () => work(context)),
    );
  };
  const runChange = async <T>(errand: Errand, work: (change: Change) => Promise<T>): Promise<T> => {
    const { signal } = errand;
    const change = new Change(await reach(signal), { known, reach });
    return doubtLinkIfAborted(connection, signal, untilSettled(errand, change, work));
  };
  const store = storeOf(style);

  return {
    kind: 'sftp',
    ...style,
    resolve: (path) => resolvePath(path, style),
    stat: (path, { follow, signal } = {}) =>
      run({ action: 'stat', path, signal }, (context) => stat(context, path, follow)),
    realPaths: (paths, { signal }) =>
      run({ action: 'reach', path: paths[0] ?? '/', signal }, (context) =>
        realPaths(context, paths),
      ),
    holdKeys: (paths, { signal }) =>
      run({ action: 'read', path: paths[0] ?? '/', signal }, (context) => holdKeys(context, paths)),
    read: (path, span, { signal, trace }) =>
      run({ action: 'read', path, signal }, async (context) => {
        const reading = read(context, path, span);
        if (!trace) return reading;
        const [reals, isKey] = await Promise.all([
          realPaths(context, trace.paths),
          trace.seeksKey && holdsKey(context, path),
          reading.catch(() => {}),
        ]);
        trace.judge(reals, isKey);
        return reading;
      }),
    list: (path, { signal }) =>
      run({ action: 'list', path, signal }, (context) => list(context, path)),
    describe: ({ described }) => Promise.resolve(described ?? new Map()),
    search: (path, query, found) =>
      run({ action: 'search', path, ...query }, (context) => search(context, path, query, found)),
    survey: (request, { signal }) =>
      run({ action: 'reach', path: request.probes[0]?.path ?? store, signal }, (context) =>
        survey(context, request),
      ),
    hashes: () => Promise.resolve(new Map()),
    apply: (plan, { signal }) =>
      runChange({ action: plan.action, path: plan.path, signal }, (change) =>
        applyPlan(change, plan),
      ),
    mend: (paths, { signal }) =>
      runChange({ action: 'mend', path: paths[0] ?? '/', signal }, async (change) =>
        mend(change, paths, await accountOf(change.context)),
      ),
    async revert(changeId, { signal }) {
      const errand = { action: 'take back change', path: changeId, signal };
      const parts = await run(errand, (context) => partsOf(context, changeId));
      for (const journal of parts ?? [changeId])
        await runChange(errand, (change) => revertJournal(change, journal));
      if (parts)
        await run(errand, (context) => markReverted(context, recordPath(context, changeId), ''));
    },
    saveSet: (files) =>
      run({ action: 'save change', path: files.changeId }, (context) => saveSet(context, files)),
    listRecords: ({ signal }) => run({ action: 'list', path: store, signal }, listRecords),
    readRecord: (changeId, { signal }) =>
      run({ action: 'read the saved copy for change', path: changeId, signal }, (context) =>
        readRecord(context, changeId),
      ),
    dropRecords: (changeIds, { signal }) =>
      run({ action: 'drop records from', path: store, signal }, (context) =>
        dropRecords(context, changeIds),
      ),
  };
}

async function untilStopped<T>(
  { action, path, signal }: Errand,
  work: () => Promise<T>,
): Promise<T> {
  const during = `trying to ${action} ${path}`;
  if (signal?.aborted) throw abortError(signal, during);
  try {
    return await unlessAborted(work(), signal, during);
  } catch (error) {
    throw signal?.aborted ? abortError(signal, during) : errorFromSftp(error, action, path);
  }
}

/** A change that is stopped gets a moment to finish or to clear up, so that its outcome is known. */
async function untilSettled<T>(
  errand: Errand,
  change: Change,
  work: (change: Change) => Promise<T>,
): Promise<T> {
  const { path, signal } = errand;
  const started: Promise<T>[] = [];
  try {
    return await untilStopped(errand, () => (started[0] = work(change)));
  } catch (error) {
    if (!signal?.aborted) throw error;
    const [end] = (await within(CLEARING_UP_MS, Promise.allSettled(started))) ?? [];
    if (end?.status === 'fulfilled') return end.value;
    if (end && mayHaveHappened(end.reason)) throw end.reason;
    if (end || change.reached === 0) throw error;
    const stopped = abortError(signal, `trying to ${errand.action} ${path}`);
    const code = stopped.code === 'ETIMEOUT' ? 'ETIMEOUT' : 'ECANCELED';
    throw new RemoteError(code, `${stopped.message}, so the outcome is unknown`, {
      hint: 'Look at the path on the host before trying again.',
      details: { path },
      mayHaveHappened: true,
    });
  }
}

/** The home says more than the shell does, since PowerShell also runs on Linux. */
function styleOf(home: string): PathStyle {
  const windows = /^\/?[a-z]:([\\/]|$)/i.test(home);
  return { windows, home: resolvePath(home || '/', { home: '/', windows }) };
}
