// Sets modes, owners and times. A server may refuse, or agree and do nothing, so each is read back.
import type { SftpAttributes, SftpStats } from '@mcp-ssh/ssh-core';
import { RemoteError } from '../../errors.js';
import { fileError } from '../errors.js';
import type { Attributes, Step } from '../plan.js';
import { isDenial, succeeds } from './errors.js';
import { allDone, type SftpContext } from './handles.js';

const LAST_SFTP_TIME = 2 ** 32 - 1;

export function timesOf(seconds: number | undefined): SftpAttributes {
  if (seconds === undefined) return {};
  const time = Math.min(Math.max(Math.floor(seconds), 0), LAST_SFTP_TIME);
  return { times: { atime: time, mtime: time } };
}

export function refuseExtended(steps: Step[]): void {
  if (!steps.some((step) => step.kind === 'attributes' && step.extended)) return;
  throw new RemoteError(
    'EUNSUPPORTED',
    'SFTP cannot set ACLs, capabilities or extended attributes',
    {
      hint: 'Nothing was changed. Undo it with a shell.',
    },
  );
}

/** Follows no link, and fails unless the entry then has them. `shown` is the path to name. */
export async function setAttributes(
  context: SftpContext,
  path: string,
  wanted: Attributes,
  shown = path,
): Promise<void> {
  if ((wanted.mode ?? wanted.uid ?? wanted.gid) === undefined) return;
  const { sftp, windows } = context;
  const before = await sftp.lstat(path);
  const isLink = before.type === 'symlink';
  const { uid = before.uid, gid = before.gid } = wanted;
  const mode = isLink ? undefined : wanted.mode;
  const isAsWanted = (stats: SftpStats): boolean =>
    stats.uid === uid && stats.gid === gid && (mode ?? stats.mode) === stats.mode;
  if (isAsWanted(before)) return;

  const calls: Promise<void>[] = [];
  if (
    !windows &&
    uid !== undefined &&
    gid !== undefined &&
    (uid !== before.uid || gid !== before.gid)
  ) {
    const owner = { uid, gid };
    calls.push(isLink ? sftp.lsetstat(path, { owner }) : sftp.setstat(path, { owner }));
  }
  // It comes second, since a new owner clears setuid and setgid.
  if (!windows && mode !== undefined) calls.push(sftp.setstat(path, { mode }));
  const [answers, after] = await allDone([Promise.allSettled(calls), sftp.lstat(path)]);
  if (isAsWanted(after)) return;
  const action = `set the ${after.uid === uid && after.gid === gid ? 'mode' : 'owner'} of`;
  if (answers.some((answer) => answer.status === 'rejected' && isDenial(answer.reason))) {
    throw fileError('EPERM', action, shown);
  }
  throw new RemoteError(
    'EUNSUPPORTED',
    `Cannot ${action} ${shown}: the SFTP server does not set it`,
    {
      hint: 'The server, or that disk, may have no modes or owners. Leave them out.',
      details: { path: shown },
    },
  );
}

/** Gives an entry of ours, which is no link, the owner, mode and time of another. Says whether it has the first two. */
export async function makeLike(
  { sftp, windows }: SftpContext,
  path: string,
  like: SftpStats,
): Promise<boolean> {
  const { uid, gid, mode, mtime } = like;
  const hasOwner = uid !== undefined && gid !== undefined;
  const [, , , now] = await allDone([
    !windows && hasOwner && succeeds(sftp.setstat(path, { owner: { uid, gid } })),
    !windows && succeeds(sftp.setstat(path, { mode })),
    succeeds(sftp.setstat(path, timesOf(mtime))),
    sftp.lstat(path),
  ]);
  return now.uid === uid && now.gid === gid && now.mode === mode;
}
