import type { Abortable } from '@mcp-ssh/ssh-core';
import type { RemoteHost } from '../remote-host.js';

/** How to pace work across hosts, and how to judge and group its results. */
export interface FleetOptions<T> extends Abortable {
  /** How many hosts to work on at once. Default: 32. */
  concurrency?: number | undefined;
  /** Starts no more hosts once this many have failed. 0 acts as 1. Those running still finish. */
  maxFailures?: number | undefined;
  /** Works on one host at a time until one has succeeded. */
  canary?: boolean | undefined;
  /** Whether a result counts as a failure. By default, one with a non-zero `code` does. */
  isFailure?: ((result: T) => boolean) | undefined;
  /** Results with the same key are one group. By default it is the result as JSON, less `durationMs`. */
  keyOf?: ((result: T) => string) | undefined;
  /** The most text to keep over all groups: 16 MiB by default. Past it, long strings lose their middle. */
  maxBytes?: number | undefined;
  /** Called as each host finishes. */
  onProgress?: ((progress: FleetProgress) => void) | undefined;
}

/** How to pace a change across hosts. */
export interface RolloutOptions {
  /** How many hosts to change at once, after the first. Default: 4. */
  concurrency?: number | undefined;
  /** How many hosts may fail before no more are started. Default: 0. */
  maxFailures?: number | undefined;
}

/** Reported as each host finishes. */
export interface FleetProgress {
  host: string;
  ok: boolean;
  done: number;
  total: number;
}

/** Hosts that gave the same result. */
export interface FleetGroup<T> {
  hosts: string[];
  result: T;
  /** Set if `maxBytes` cut text out of the result. */
  truncated?: true;
}

/** Hosts on which the work threw the same error. Where they are several, `<host>` stands for each name. */
export interface FleetFailure {
  hosts: string[];
  code: string;
  message: string;
  hint?: string;
  /** Set if the work may have taken effect, so that repeating it could do it twice. */
  mayHaveHappened?: true;
  /** Set if it may have, and was not a command that was stopped. */
  outcome?: 'unknown';
  /** For a command that was stopped: whether it is known to be dead, and what it had printed. */
  killed?: boolean;
  stdout?: string;
  stderr?: string;
  lossy?: true;
  /** For a login: the server's own words, which may hold a link to approve it at. */
  banner?: string;
  instructions?: string;
  /** For a rate limit: the wait that the last of these hosts was told. */
  retryAfterMs?: number;
  /** For a change: where it failed, what that printed, and whether the host is as it was. */
  stage?: string;
  step?: number;
  exitCode?: number;
  output?: string;
  reverted?: boolean;
  revertOutput?: string;
  irreversible?: string[];
  /** For one that was not reverted: its id, and when the host will revert it. */
  changeId?: string;
  revertsInMs?: number;
  /** A job that goes on, or that has more of the output. */
  procId?: string;
  truncated?: true;
}

/** Every host is in exactly one place. Larger groups come first, and hosts keep the order given. */
export interface FleetReport<T> {
  groups: FleetGroup<T>[];
  failed: FleetFailure[];
  /** Never started, because of `maxFailures` or a cancel. */
  skipped: string[];
}

/** What a `Fleet` did. */
export interface FleetResult<T> extends FleetReport<T> {
  /** What was thrown for each host in `failed`: whole, with its `details` and `cause`. `maxBytes` does not cut it. */
  errors: Map<string, unknown>;
  /** The hosts whose `ELOCKOUT` was not taken back. Each link may be the last way in, so it stays open until the fleet's `close()`. */
  lockedOut: Map<string, RemoteHost>;
}
