import type { Abortable } from '@mcp-ssh/ssh-core';
import type {
  ChangeOptions,
  OwnerOptions,
  PathCounts,
  TreeChangeResult,
} from '../changes/types.js';
import type { Mode } from '../mode.js';

export const TRANSFER_OPTIONS = {
  overwrite: 'boolean',
  exclude: 'strings',
  verify: 'boolean',
  skipErrors: 'boolean',
  dryRun: 'boolean',
  local: 'object',
  onProgress: 'function',
  signal: 'signal',
} as const;

/** How any transfer acts. */
export interface TransferOptions extends Abortable {
  /** Replaces a file, or merges into a folder. Without it, a destination that exists is `ECONFLICT`. */
  overwrite?: boolean | undefined;
  /** Globs for what to leave out of a folder, such as `node_modules`, `*.log`, `build/` or `docs/tmp`. */
  exclude?: readonly string[] | undefined;
  /** Compares SHA-256 on both sides before the destination is touched. Sizes are always checked. */
  verify?: boolean | undefined;
  /** Copies the rest of a folder though some entries cannot be read, or are rewritten during a download, and names those in `warnings`. */
  skipErrors?: boolean | undefined;
  /** Works out the difference and touches nothing. */
  dryRun?: boolean | undefined;
  /** Where local files may be. */
  local?: LocalLimits | undefined;
  onProgress?: ((progress: TransferProgress) => void) | undefined;
}

/** How an upload acts. The owner is for the files and links that it names, and the folders that it makes. */
export type UploadOptions = TransferOptions &
  ChangeOptions &
  OwnerOptions & {
    /** Makes the destination equal to the source, modes included. What `exclude` matches is never removed. */
    mirror?: boolean | undefined;
  };

/** How a copy from a host acts. */
export type CopyOptions = UploadOptions & {
  /** For the file or folder that is named, in place of the source's. */
  mode?: Mode | undefined;
};

/** A local path outside these limits, once links are resolved, is `EPOLICY`. */
export interface LocalLimits {
  /**
   * The only folders to use: by default the working, temp and home folders. The home's dot-entries
   * and application data stay out of reach unless a root names them, or a folder inside them.
   */
  roots?: readonly string[] | undefined;
  /** Files and folders that no root opens. */
  protectedPaths?: readonly string[] | undefined;
  /** Stands in for the user's home folder. */
  home?: string | undefined;
}

/** How far a transfer has got. */
export interface TransferProgress {
  bytes: number;
  /** Unknown while a folder arrives as a tar stream. */
  totalBytes: number | undefined;
}

/** What a finished transfer wrote. */
export interface TransferResult {
  /** The absolute path of the file or folder that was written. */
  destination: string;
  /** Its last name. */
  filename: string;
  /** The bytes in the regular files, and how many those are. */
  size: number;
  files: number;
  /** The bytes of content that crossed a link. */
  sentBytes: number;
  /** How many entries `skipErrors` passed over. */
  skipped?: number;
  durationMs: number;
  /** Bytes a second. */
  averageSpeed: number;
  verified?: true;
  /** With `verify`, for a single file. */
  sha256?: string;
  /** What was left out because it cannot be copied, or changed while it was read. */
  warnings?: string[];
}

/** What a download changed, or would change. It removes nothing. */
export type DownloadResult = TransferResult & PathCounts & { changed: boolean };

/** What an upload or a copy changed, or would change. */
export type UploadResult = TransferResult & TreeChangeResult;

/** One member of a tree. `path` is relative, has `/` between names, and is empty for the top folder. */
export interface Entry {
  path: string;
  type: 'file' | 'directory' | 'symlink';
  size: number;
  /** Never with setuid, setgid or sticky, since the copy has another owner. */
  mode: number;
  mtime: Date;
  /** What a symlink holds. */
  target?: string;
}

export type Copied = Pick<TransferResult, 'destination' | 'size' | 'files' | 'sha256'>;
