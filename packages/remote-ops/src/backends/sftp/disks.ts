// What SFTP tells of a host's file systems.
import { randomUUID } from 'node:crypto';
import { SftpError, type SftpFileSystem } from '@mcp-ssh/ssh-core';
import { inParallel } from '../../in-parallel.js';
import { childOf, folderOf } from '../../paths/paths.js';
import type { Mount } from '../survey.js';
import { succeeds, unlessRefused } from './errors.js';
import { allDone, MOST_IN_FLIGHT, type SftpContext } from './handles.js';

export function measureDisk(
  { sftp }: SftpContext,
  path: string,
): Promise<SftpFileSystem | undefined> {
  return unlessRefused(sftp.statvfs(path));
}

/** Equal for folders on one file system, and undefined if the server does not say. */
export async function diskOf(context: SftpContext, folder: string): Promise<string | undefined> {
  const disk = await measureDisk(context, folder);
  // Where there is no id, as on tmpfs before Linux 5.13, the size stands in.
  return disk?.fileSystemId === '0' ? `of ${disk.totalBytes} bytes` : disk?.fileSystemId;
}

export function disksDiffer(one: string | undefined, other: string | undefined): boolean {
  return one !== undefined && other !== undefined && one !== other;
}

/**
 * statvfs cannot tell a bind mount from the disk that it shows. But Linux refuses a rename out of a mount
 * before it looks for the name, so renaming what does not exist tells, and changes nothing.
 */
export async function isBindMount(
  { sftp, windows }: SftpContext,
  folder: string,
): Promise<boolean> {
  if (windows || !sftp.supports.posixRename) return false;
  const name = `.mcp-ssh-${randomUUID()}`;
  const refusalOf = (to: string): Promise<unknown> =>
    sftp
      .posixRename(childOf(folderOf(folder), name), childOf(to, `${name}-2`))
      .catch((error: unknown) => {
        if (error instanceof SftpError) return error.status;
        throw error;
      });
  // Some servers have only the one word for every refusal.
  return (
    (await refusalOf(folder)) === 'failure' &&
    (await refusalOf(folderOf(folder))) === 'no-such-file'
  );
}

/**
 * No Unix renames a mount point, so this tells on any server. It dates the folder above, so it is only for what is
 * being removed. A server in front of an object store would move every file.
 */
export async function refusesRename(
  { sftp, known }: SftpContext,
  folder: string,
): Promise<boolean> {
  if (known?.habits?.writesInPlace === false) return false;
  const aside = childOf(folderOf(folder), `.mcp-ssh-${randomUUID()}`);
  const [isMoved] = await allDone([
    succeeds(sftp.rename(folder, aside)),
    succeeds(sftp.rename(aside, folder)),
  ]);
  return !isMoved;
}

/** The mount points at or above these folders. Among those that may be `emptied`, bind mounts too. */
export async function mountsAbove(
  context: SftpContext,
  folders: string[],
  emptied: string[],
): Promise<Mount[]> {
  const disks = new Map<string, string | undefined>();
  for (const folder of [...folders, ...emptied]) {
    for (let at = folder; !disks.has(at); at = folderOf(at)) disks.set(at, undefined);
  }
  const bound = new Set<string>();
  await Promise.all([
    inParallel([...disks.keys()], MOST_IN_FLIGHT, async (folder) =>
      disks.set(folder, await diskOf(context, folder)),
    ),
    inParallel(
      emptied,
      MOST_IN_FLIGHT,
      async (folder) => (await isBindMount(context, folder)) && bound.add(folder),
    ),
  ]);
  return [...disks]
    .filter(
      ([path, disk]) =>
        folderOf(path) === path || bound.has(path) || disksDiffer(disk, disks.get(folderOf(path))),
    )
    .map(([path]) => ({ path, inMemory: false, readOnly: false }));
}
