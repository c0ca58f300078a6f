import { appendFileSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { decodeText, isMissing } from '../config/local-files.js';
import { messageOf } from '../errors.js';
import { readEntry, type Entry } from './entries.js';

/** One known_hosts file, as of the latest `refresh()`. */
export class KnownHostsFile {
  readonly path: string;
  /** Why the file could not be read, if it is there and could not. */
  problem: string | undefined;
  #lines: string[] = [''];
  // Testing a hashed line is slow, so no line is tested twice for one name.
  readonly #tested = new Map<string, { lines: string[]; entries: Map<number, Entry> }>();

  constructor(path: string) {
    this.path = path;
  }

  refresh(): void {
    this.problem = undefined;
    this.#lines = [''];
    try {
      if (statSync(this.path, { throwIfNoEntry: false })?.isFile())
        this.#lines = decodeText(readFileSync(this.path)).split('\n');
    } catch (error) {
      if (!isMissing(error)) this.problem = messageOf(error);
    }
  }

  entriesFor(name: string): Entry[] {
    const before = this.#tested.get(name);
    const entries = new Map<number, Entry>();
    for (const [index, text] of this.#lines.entries()) {
      const entry =
        before?.lines[index] === text ? before.entries.get(index) : readEntry(text, name);
      if (entry) entries.set(index, { ...entry, file: this.path, line: index + 1 });
    }
    this.#tested.set(name, { lines: this.#lines, entries });
    return [...entries.values()];
  }

  createFolder(): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
  }

  /** One appending write, which cannot interleave with that of an `ssh` that takes no lock. */
  append(line: string): void {
    const separator = this.#lines.at(-1) === '' ? '' : '\n';
    appendFileSync(this.path, `${separator}${line}\n`, { mode: 0o600 });
  }
}
