import { createHash, randomInt } from 'node:crypto';
import type { Pace } from '../pace.js';
import { LF, lineNumberAt } from './text-bytes.js';

const FNV_PRIME = 0x01000193;
/** From this length on, a native call is faster than a loop over a line's bytes. */
const LONG_LINE = 1024;

/** Lines with their ends, one character for each byte. It holds only offsets: strings would take many times the text's size. */
export class LineList {
  readonly #text: Buffer;
  /** Where each line starts, and where the last one ends. */
  readonly #edges: Uint32Array;

  private constructor(text: Buffer, edges: Uint32Array) {
    this.#text = text;
    this.#edges = edges;
  }

  /** The first `most` lines of `text`. */
  static async of(text: Buffer, most: number, pace: Pace): Promise<LineList> {
    const edges = new Uint32Array(Math.min(most, await lineNumberAt(text, text.length, pace)) + 1);
    let [count, at] = [0, 0];
    await pace.slices(text.length, (_from, to) => {
      while (at < to && count < most) edges[++count] = at = text.indexOf(LF, at) + 1 || text.length;
    });
    return new LineList(text, edges.subarray(0, count + 1));
  }

  get length(): number {
    return this.#edges.length - 1;
  }

  get bytes(): number {
    return (this.#edges.at(-1) ?? 0) - (this.#edges[0] ?? 0);
  }

  at(index: number): string {
    return this.#text.toString('latin1', this.#edges[index], this.#edges[index + 1]);
  }

  hashAt(index: number, seed: number): number {
    const from = this.#edges[index] ?? 0;
    const to = this.#edges[index + 1] ?? 0;
    if (to - from < LONG_LINE) return hashOf(this.#text, from, to, seed);
    const digest = createHash('sha256').update(this.#text.subarray(from, to)).digest();
    return hashOf(digest, 0, digest.length, seed);
  }

  /** Whether its line at `index` is the same as the other's at `otherIndex`. */
  matches(index: number, other: LineList, otherIndex: number): boolean {
    const from = this.#edges[index] ?? 0;
    const otherFrom = other.#edges[otherIndex] ?? 0;
    const length = (this.#edges[index + 1] ?? 0) - from;
    if (length !== (other.#edges[otherIndex + 1] ?? 0) - otherFrom) return false;
    if (length >= LONG_LINE)
      return (
        this.#text.compare(other.#text, otherFrom, otherFrom + length, from, from + length) === 0
      );
    for (let at = 0; at < length; at++)
      if (this.#text[from + at] !== other.#text[otherFrom + at]) return false;
    return true;
  }

  slice(from: number, to = this.length): LineList {
    return new LineList(this.#text, this.#edges.subarray(Math.max(0, from), to + 1));
  }

  *[Symbol.iterator](): Generator<string> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }
}

/** A number for each line, the same for equal ones. Numbers compare at once, however long their lines are. */
export async function idsOf(
  old: LineList,
  now: LineList,
  pace: Pace,
): Promise<[number[], number[]]> {
  const total = old.length + now.length;
  const listOf = (at: number): LineList => (at < old.length ? old : now);
  const indexOf = (at: number): number => (at < old.length ? at : at - old.length);
  // A hash table of each line's first copy, since a Map would hold every line as a string.
  const bits = 33 - Math.clz32(total);
  const firsts = new Int32Array(2 ** bits).fill(-1);
  const hashes = new Int32Array(firsts.length);
  // Whoever wrote the text must not be able to make its lines collide.
  const seed = randomInt(2 ** 32);
  const ids = new Array<number>(total);
  await pace.each(total, (at) => {
    const lines = listOf(at);
    const index = indexOf(at);
    const hash = lines.hashAt(index, seed);
    let slot = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> (32 - bits);
    for (let first; (first = firsts[slot] ?? -1) !== -1; slot = (slot + 1) % firsts.length) {
      if (hashes[slot] === hash && lines.matches(index, listOf(first), indexOf(first))) break;
    }
    if (firsts[slot] === -1) [firsts[slot], hashes[slot]] = [at, hash];
    ids[at] = firsts[slot] ?? at;
  });
  return [ids.slice(0, old.length), ids.slice(old.length)];
}

function hashOf(bytes: Buffer, from: number, to: number, seed: number): number {
  let hash = seed | 0;
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ (bytes[at] ?? 0), FNV_PRIME);
  return hash;
}
