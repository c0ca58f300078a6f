// What a back end finds out before a change is planned. A survey alters nothing on the host.
import { isWithin } from '../paths/paths.js';
import type { Reason } from './errors.js';
import type { Extended } from './extended.js';
import type { FileStat } from './types.js';

/** The largest file that is read or hashed for a change. */
export const LARGEST_FILE = 32 * 1024 * 1024;

/** How many paths a result names. */
export const MOST_NAMED = 50;

export interface Probe {
  path: string;
  /** Whether it is in the store and an undo needs it, so that no list of denied paths applies. */
  isSavedCopy?: boolean;
  /** Whether a link at the end of the path is followed, even if it dangles. */
  follow?: boolean;
  /** Asks for a regular file's fingerprint, and for its bytes if there are at most this many. */
  readUpTo?: number;
  /** Asks for a folder's other names. */
  aliases?: boolean;
  /** Asks for the capabilities of a file, or with `members` of all in a folder. */
  capabilities?: boolean;
  /** Asks what a delete would take. */
  summary?: boolean;
  /** Asks for a folder's members: all, or only those directly in these relative folders, where '' is itself. */
  members?: 'all' | string[];
  /** With `all`, patterns for `find -name`. A folder that fits one is listed, but need not be entered. */
  prune?: string[];
}

export interface Found {
  /** With every link on the way resolved. */
  path: string;
  /** Undefined if there is nothing. A link has its `target`. */
  stat: FileStat | undefined;
  /** The nearest folder above it that exists. */
  base: string;
  /** Whether something that is no folder stands between `base` and the path. */
  blocked: boolean;
  /** Why the entry cannot be written, where that is known. */
  obstacle?: Reason;
  /** Why `base` cannot be, or cannot lose this entry. */
  baseObstacle?: Reason;
  /** Whether a stage beside it may hide a file, for which it may be standing in. */
  isBesideHidden?: boolean;
  bytes?: Buffer;
  unreadable?: boolean;
  /** If the host could tell without sending the bytes. */
  sha256?: string;
  /** The back end's own token for the content, mode and owner. */
  fingerprint?: string;
  aliases?: string[];
  summary?: TreeSummary;
  /** By their paths from the folder. No link is followed. */
  members?: Map<string, Member>;
  /** Set if `members` is not complete. */
  unlisted?: Error;
}

/** A link has its `target`. */
export type Member = FileStat & { readOnly?: boolean; unreadable?: boolean };

export interface TreeSummary {
  /** Links count as files, and the folder counts itself. */
  files: number;
  folders: number;
  bytes: number;
  /** The first of the paths inside, up to `MOST_NAMED`. */
  paths: string[];
  /** A folder in it that this account could not empty. */
  fixed?: string;
  /** A mount point in it that `mounts` does not show. */
  mountPoint?: string;
}

/** What is compared to tell whether a change has been built upon. */
export interface Watch {
  /** Each with all that is inside it. */
  trees: string[];
  /** Each by itself. */
  entries: string[];
}

export interface SurveyRequest {
  probes: Probe[];
  watch?: Watch;
  /** Names to look up. */
  user?: string;
  group?: string;
  /** Asks for the groups of the running account. */
  groups?: boolean;
  /** Asks for the extended attributes of these entries. */
  extendedOf?: string[];
  /** Asks whether a copy keeps its ACL. */
  copying?: boolean;
}

export interface Store {
  /** The real path of the folder of records, whether or not it exists yet. */
  path: string;
  /** False if it is known that nothing can be saved there. */
  usable: boolean;
  records: string[];
  freeBytes: number | undefined;
}

export interface Mount {
  path: string;
  inMemory: boolean;
  readOnly: boolean;
}

export interface Survey {
  /** One for each probe. */
  found: Found[];
  /** Those of the watched paths that exist. */
  watched: Map<string, FileStat>;
  /** Undefined for a name that was not found. */
  uid?: number;
  gid?: number;
  /** The uid of the running account, if a probe asked for aliases and the host can tell. */
  account?: number;
  /** Its groups, if they were asked for and there is a shell. */
  groups?: number[];
  store: Store;
  /** Those that the host shows, of which a later one hides an earlier one at the same path. */
  mounts: Mount[];
  /** Other names of the login's home and the running account's, if a probe asked for aliases. */
  homes: string[];
  hasTar: boolean;
  /** A token for the mounts, the store's place and the links, by which the host can tell that they still hold. */
  surroundings?: string;
  /** The links among the files that a login depends on, on a host with a shell. They may be only those that bear on the probes. */
  wayInLinks?: Link[];
  /** By path, of the entries that were asked about and have any that the host can show. It takes a shell. */
  extended?: Map<string, Extended>;
  /** Whether it would show capabilities, if they were asked for. */
  seesCapabilities?: boolean;
  copiesAcls?: boolean;
}

/** A link, and one of the names that it leads through. */
export interface Link {
  path: string;
  target: string;
}

/** The mount that holds a path. */
export function mountOf(path: string, mounts: readonly Mount[]): Mount | undefined {
  let nearest: Mount | undefined;
  for (const mount of mounts) {
    if (isWithin(path, mount.path) && mount.path.length >= (nearest?.path.length ?? 0))
      nearest = mount;
  }
  return nearest;
}
