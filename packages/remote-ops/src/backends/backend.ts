import type { Abortable } from '@mcp-ssh/ssh-core';
import type { Guard } from './denying.js';
import type { Guess, Guessed } from './guess.js';
import type { Applied, Plan } from './plan.js';
import type { FileReader } from './reader.js';
import type { Survey, SurveyRequest, Watch } from './survey.js';

/** What SFTP and the shell both do. Every path must come from `resolve`. */
export interface FileBackend extends FileReader, ChangeEngine {
  readonly kind: 'shell' | 'sftp';
  readonly windows: boolean;
  readonly home: string;
  /** Present if the host has denied paths, which every method that takes a path then refuses. */
  readonly guard?: Guard;
  /** The absolute form of a path as a user gave it. It looks at nothing on the host. */
  resolve(path: string): string;
}

/** The half of a back end that changes a host, and keeps the store of what can be undone. */
export interface ChangeEngine {
  /** Waits for a change that holds one of the probed paths, since that may yet be taken back. */
  survey(request: SurveyRequest, options: Abortable): Promise<Survey>;
  /** The SHA-256 of those of a folder's files that the host can hash without sending them. */
  hashes(folder: string, paths: string[], options: HashOptions): Promise<Map<string, string>>;
  /** After a failure nothing has changed, unless the error `mayHaveHappened`. */
  apply(plan: Plan, options: Abortable): Promise<Applied>;
  /** Surveys, and in the same round trip applies the plan that was made for what that finds, if one was. */
  applyGuess?(guess: Guess, options: Abortable): Promise<Guessed>;
  /** Puts back those of these files for which a killed change has left a copy standing. Says whether there were any. */
  mend(paths: string[], options: Abortable): Promise<boolean>;
  /** Takes back a change that broke off before its journal was whole. */
  revert(changeId: string, options: Abortable): Promise<void>;

  /** Writes a set's own journal, where there is no shell to do that. */
  saveSet?(files: SetFiles): Promise<void>;

  /** The start of each record, by its name. */
  listRecords(options: Abortable): Promise<Map<string, RecordStart>>;
  readRecord(changeId: string, options: Abortable): Promise<StoredRecord | undefined>;
  /** Spares a journal that is pending, unless it is 30 days old. */
  dropRecords(changeIds: string[], options: Abortable): Promise<void>;
}

/** 128 bits, which tell two versions of a file apart for half the bytes. */
export const SHORT_DIGITS = 32;

export interface HashOptions extends Abortable {
  /** Asks for only the first `SHORT_DIGITS` of each. */
  short?: boolean;
}

export interface SetFiles {
  changeId: string;
  summary: string;
  plan: string;
  isNew: boolean;
  /** Set once the set stands: what its `after` describes, and the name that gives its size. */
  kept: { watch: Watch; weight: string } | undefined;
}

export type ChangeState = 'applied' | 'pending' | 'reverted';

export interface RecordStart {
  /** A journal's `summary`, or the first line of a record of version 1. */
  line: string;
  state: ChangeState;
}

export type StoredRecord = { kind: 'file'; bytes: Buffer } | StoredJournal;

/** The files of a journal. One that is missing is empty. */
export interface StoredJournal {
  kind: 'journal';
  /** The journal's folder. */
  path: string;
  state: ChangeState;
  summary: string;
  plan: string;
  after: Buffer;
  /** The change that took it back, if that was saved. */
  revertedBy: string;
  /** The saved files that have been written to since the change, by their paths from the folder. */
  altered: string[];
}

/** The most bytes that `readRecord` takes. */
export const LARGEST_RECORD = 128 * 1024 * 1024;
