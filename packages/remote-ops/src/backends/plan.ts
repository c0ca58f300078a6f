// What a back end is asked to carry out. Every path is absolute, with the links in its folder resolved.
import { childOf, folderOf } from '../paths/paths.js';
import type { Script } from '../shell/script.js';
import type { Extended } from './extended.js';
import type { Watch } from './survey.js';

/** Whatever is left out stays as it is. */
export interface Attributes {
  mode?: number;
  uid?: number;
  gid?: number;
}

/** The bytes of a file that is to be sent. */
export interface Content {
  /** As last seen. Only the size of the open content counts. */
  size: number;
  /**
   * Rejects once `work` is done if the bytes changed meanwhile, so nothing may land before it settles.
   * `from` foretells where reading will start.
   */
  use<T>(work: (open: OpenContent) => Promise<T>, from?: number): Promise<T>;
  /** A file on the same host that holds the bytes, so that they need not cross the link. */
  onHost?: string;
  /** The SHA-256 of a part, or the start of that. With it, what arrived before a cut is kept. */
  digestOf?: (from: number, length: number) => Promise<string | undefined>;
}

export interface OpenContent {
  size: number;
  /** Only content that has `digestOf` is ever asked to start further on. */
  chunks(from?: number): AsyncIterable<Buffer> | Iterable<Buffer>;
  /** A faster way to fill an empty file on the host. False, with nothing written, if there is none after all. */
  fill?: (stagedPath: string, filling?: Filling) => Promise<boolean>;
}

/** Pieces are written in any order, so the size of a file says nothing about how much of it is there. */
export interface Filling {
  /** Where in the content to start. */
  from: number;
  /** Kept up to date: how many bytes at the file's start have arrived with no gap. */
  arrived: number;
}

/** A new entry. `path` starts with one of its step's names. A folder comes before what it holds. */
export type Item = { path: string; mode?: number; mtime?: Date } & (
  | {
      type: 'file';
      content: Content;
      /** Whether it, or the file that it overwrites, may be a program. */ mayRun?: boolean;
    }
  | { type: 'directory' }
  | { type: 'symlink'; target: string }
);

/**
 * Changes which entries a folder holds. What goes out is saved.
 *
 * - `add`: the names must be free.
 * - `remove`: nothing comes in.
 * - `overwrite`: regular files get new content, and keep their mode, owner, ACL, labels and hard links.
 * - `replace`: whatever is there gives way to what comes in, as that is.
 */
export interface EntryStep {
  kind: 'add' | 'remove' | 'overwrite' | 'replace';
  folder: string;
  names: string[];
  /** What comes in: new items, or what the change being undone has saved in that folder of its journal. */
  source?: { items: Item[] } | { savedIn: string };
  /** For what comes in. The mode is for the named entries, and the owner also for all inside them. */
  attributes?: Attributes;
  disk?: Disk;
}

/** Renames one entry. Only if it `replaces` may `to` exist, as a regular file, which is then saved. */
export interface MoveStep {
  kind: 'move';
  from: string;
  to: string;
  replaces: boolean;
  betweenDisks: boolean;
  disk?: Disk;
}

/** Sets modes and owners, and follows no link. `from` has the old value of each field in `to`. */
export interface AttributesStep {
  kind: 'attributes';
  paths: string[];
  from: Attributes;
  to: Attributes;
  /** The extended attributes that differ, before and after. They are set last, since a new owner or group clears capabilities. */
  extended?: { from: Extended; to: Extended };
  /** Set if a program among the paths may have had capabilities that the host could not show. */
  unseen?: boolean;
}

/** Steps are numbered from 1, here and in the journal. */
export type Step = EntryStep | MoveStep | AttributesStep;

/** Set where a folder is not known to share the store's file system, so that a rename cannot reach the store. */
export type Disk = 'other' | 'memory';

/** A file that gets content which the plan holds in full. */
export interface WrittenFile {
  path: string;
  step: number;
}

export interface Validation {
  /** For `sh`. With `%s`, the plan's first step puts one file in place, and the command checks that first. */
  command: string;
  timeoutMs: number;
}

/** What to leave in the store. docs/changes.md has the format. */
export interface Journal {
  /** For a part of a set, the set's id and then `/part-N`. */
  changeId: string;
  /** The content of the files with these names: one line each. */
  summary: string;
  plan: string;
  /** What the file `after` describes. */
  watch: Watch;
  /** Whether the change must be taken back if it cannot be saved. */
  required: boolean;
}

/** All of it happens, or none. */
export interface Plan {
  /** Hex digits, for the names of temporary files. */
  id: string;
  /** For messages, as in "Cannot ACTION PATH". */
  action: string;
  path: string;
  steps: Step[];
  /** The paths to hold against other changes, sorted. */
  locks: string[];
  /** The fingerprints that paths must still have once they are locked. */
  expected: { path: string; fingerprint: string }[];
  written: WrittenFile[];
  validate?: Validation;
  /** The SHA-256 that the staged files must have, taken together in the order of their items. */
  sha256?: string;
  /** Two of the items' paths differ only in case. This is one, to name if the disk takes them for one. */
  twin?: string;
  /** A transfer goes on after a lost link, and does without modes that the disk refuses. */
  isTransfer?: boolean;
  /** Whether the items may travel as one archive: the host has tar, and each folder can be written. */
  archive: boolean;
  journal?: Journal;
  /** The set that it belongs to, whose hold on the paths does not keep it out. */
  setId?: string;
  /** For a part of a set, what a shell runs once the paths are locked, and once the part stands. */
  inSet?: { enter: Script; extend: Script };
  /** What a shell goes on to run once the change stands and its paths are free, which saves a round trip. */
  followUp?: Script | undefined;
  /** The change that this one takes back, which must not have been taken back already. */
  undoes?: string;
  /** Records to drop from the store once the change stands. */
  expired: string[];
}

export interface Applied {
  /** Whether the whole journal is in the store. */
  saved: boolean;
  /** The names in the store now. */
  records: string[];
  /** What did not go as planned, though the change stands. */
  warnings: string[];
  /** How the plan's `followUp` ends, if that has begun. */
  followUp?: Promise<{ code: number; stdout: Buffer; stderr: string }> | undefined;
}

/** Stands for the staged file in a command. `%%s` is a literal `%s`. */
export const STAGED_FILE_SLOT = /(?<!%)%s/;

export function checksStagedFile({ command }: Validation): boolean {
  return STAGED_FILE_SLOT.test(command);
}

export function itemsOf(step: Step): Item[] {
  return 'source' in step && step.source && 'items' in step.source ? step.source.items : [];
}

/** Whether whole entries are copied to another disk. A file that is overwritten keeps its attributes either way. */
export function copiesEntries(step: Step): boolean {
  if (step.kind === 'move') return step.betweenDisks || (step.replaces && step.disk !== undefined);
  return (step.kind === 'remove' || step.kind === 'replace') && step.disk !== undefined;
}

export function setsOwner(step: Step): boolean {
  return step.kind === 'attributes' && (step.to.uid ?? step.to.gid) !== undefined;
}

export function pathsOf(step: Step): string[] {
  if (step.kind === 'attributes') return step.paths;
  if (step.kind === 'move') return [step.from, step.to];
  return step.names.map((name) => childOf(step.folder, name));
}

/** Gives, for any path, the outermost entry that holds it and that these steps add, remove or move. */
export function outermostIn(steps: readonly Step[]): (path: string) => string {
  const unstable = new Set(
    steps.flatMap((step) => (step.kind === 'attributes' ? [] : pathsOf(step))),
  );
  return (path) => {
    let outermost = path;
    for (let at = path; folderOf(at) !== at; at = folderOf(at))
      if (unstable.has(at)) outermost = at;
    return outermost;
  };
}

/**
 * For each step that needs one, the folder to hold its stage: a private folder where new entries
 * wait and old ones are set aside. It is the nearest that stays put, so a rename leads in and out.
 */
export function stageFolders(steps: readonly Step[]): (string | undefined)[] {
  const outermost = outermostIn(steps);
  return steps.map((step) => {
    if (step.kind === 'attributes' || (step.kind === 'move' && !step.replaces)) return undefined;
    return folderOf(
      outermost(step.kind === 'move' ? step.to : childOf(step.folder, step.names[0] ?? '')),
    );
  });
}

/** Whether a failure can come after part of the plan has happened. If not, old content is needed only for the journal. */
export function mayNeedReverting({ steps, validate, journal }: Plan): boolean {
  return steps.flatMap(pathsOf).length > 1 || validate !== undefined || journal?.required === true;
}
