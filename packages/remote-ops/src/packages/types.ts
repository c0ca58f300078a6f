import type { Abortable } from '@mcp-ssh/ssh-core';
import type { PackageManagerName } from '../os/types.js';
import type { Script } from '../shell/script.js';

/** `present` is installed at any version, unless one is named. Only `latest` upgrades. */
export type PackageState = 'present' | 'latest' | 'absent';

/** How `packages.ensure` acts. */
export interface EnsurePackageOptions extends Abortable {
  /** `present` by default. */
  state?: PackageState | undefined;
  /** Says what would be installed and removed, and changes nothing. */
  dryRun?: boolean | undefined;
  /** How long to wait for another program's lock: 30 s by default. */
  lockWaitMs?: number | undefined;
}

/** What the package manager did, or would do. */
export interface PackageResult {
  ok: true;
  changed: boolean;
  pm: PackageManagerName;
  /** The installed version, if one package was named. */
  version?: string;
  /** The installed versions, if several were named. */
  versions?: Record<string, string>;
  /** All that the manager installed or upgraded, or would, with dependencies. */
  installed?: string[];
  /** All that it removed, or would, with those that an installed one replaces. */
  removed?: string[];
  /** Explains a result that could mislead. */
  note?: string;
}

/** The manager is still at work. Follow it with `host.jobs.read(procId)`. */
export interface PackageJob {
  running: true;
  procId: string;
  pm: PackageManagerName;
}

export interface InstalledPackage {
  name: string;
  version: string;
  /** False if its installation or removal stopped halfway. */
  complete: boolean;
  /** Set if this is only a second spelling of a package that is listed too. */
  isAlias?: true;
  /** The other names that it answers to. */
  provides: string[];
}

/** The one version that a package must have, and what tells the manager so. */
export interface Pin {
  version: string;
  argument: string;
  /** Set for a file that only root can read. */
  needsRoot?: boolean;
}

/** How one run of the manager ended. */
export interface Run {
  code: number;
  output: string;
}

export interface Transaction {
  installed: string[];
  removed: string[];
}

/** `anyone` and `user` are the login's own account, but `user` must not be root. */
export type Account = 'anyone' | 'user' | 'root';

/** Every script finds the package names in `"$@"`. `stale` and `locked` are also read by `grep -E`. */
export interface PackageManager {
  name: PackageManagerName;
  /** Who must run a dry run, and who a real one. */
  runsAs: { preview: Account; change: Account };
  /** What its names look like, beyond what all names must. */
  names?: RegExp;
  /**
   * Defines what the other scripts call, and `query`. That prints what is installed under the names
   * that it is given, or everything if given none, and fails if the database cannot be read.
   */
  functions: Script;
  /** What stands between a name and the version to install, if one can be chosen. */
  beforeVersion?: string;
  /** Whether a version may be given without its epoch and its release. */
  shortVersions?: true;
  /** Prints the name and the version of the package in the file `$1`. */
  describeFile?: Script;
  parseInstalled(output: string): InstalledPackage[];
  change: Record<PackageState, Script>;
  preview: Record<PackageState, Script>;
  /** Reads the output of `change` or `preview`. */
  parseTransaction(output: string): Transaction;
  refresh: Script;
  /** Fetches an index into the folder `$scratch`, which `preview` then goes by, and changes nothing else. */
  scratchIndex?: { fetch: Script; needsRoot?: true };
  /** Output of a failure that a fresh index may cure. */
  stale: RegExp;
  /** Output of a failure to take the lock. */
  locked: RegExp;
  /** Where to look for the lock's holder, if the manager does not name it. */
  lockFile?: string;
  /** Whether even a dry run fails while an earlier run's package is half installed. */
  previewCountsOldFailures?: true;
  /** How to finish a half-installed package, if installing it again does not. */
  repair?: string;
  /** Output of a run that found its work done. */
  idle: RegExp;
  /** Output of a run that succeeded although a package's own script failed. */
  scriptFailed?: RegExp;
}
