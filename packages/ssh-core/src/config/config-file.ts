import { readDirective, wordsOf, type Directive } from './directive.js';
import { readCriteria, type Criterion } from './match.js';
import { isLiteral } from './patterns.js';

/** A `Host` or `Match` line and what follows it, or the lines before the first of those. */
export interface Block {
  position: number;
  condition:
    | { kind: 'always' }
    | { kind: 'host'; patterns: string[] }
    | { kind: 'match'; criteria: Criterion[]; directive: Directive };
  directives: Directive[];
}

/** One parsed file, indexed so that a look-up does not slow down with the number of aliases. */
export class ConfigFile {
  readonly blocks: Block[];
  readonly #byAlias = new Map<string, Block[]>();
  readonly #general: Block[] = [];

  constructor(text: string, path: string) {
    this.blocks = readBlocks(text, path);
    for (const block of this.blocks) {
      const { condition, directives } = block;
      // ssh reads an included file even when its block does not apply.
      const includes = directives.some(({ keyword }) => keyword === 'include');
      if (condition.kind !== 'host' || includes || !condition.patterns.every(isLiteral)) {
        this.#general.push(block);
        continue;
      }
      for (const alias of new Set(condition.patterns)) {
        const blocks = this.#byAlias.get(alias);
        if (blocks) blocks.push(block);
        else this.#byAlias.set(alias, [block]);
      }
    }
  }

  /** The blocks that could matter to `host`, in the file's order. */
  blocksFor(host: string): Block[] {
    const own = this.#byAlias.get(host) ?? [];
    return [...this.#general, ...own].sort((a, b) => a.position - b.position);
  }
}

function readBlocks(text: string, path: string): Block[] {
  let block: Block = { position: 0, condition: { kind: 'always' }, directives: [] };
  const blocks = [block];
  // Most lines of a long config repeat, such as each host's `User`.
  const known = new Map<string, Directive>();
  for (const [index, source] of text.split('\n').entries()) {
    const line = index + 1;
    const first = known.get(source);
    const directive = first ? { ...first, line } : readDirective(source, path, line);
    if (!directive) continue;
    if (!first) known.set(source, directive);
    const condition = conditionOf(directive);
    if (condition) {
      block = { position: blocks.length, condition, directives: [] };
      blocks.push(block);
    } else {
      block.directives.push(directive);
    }
  }
  return blocks;
}

function conditionOf(directive: Directive): Block['condition'] | undefined {
  if (directive.keyword === 'host') {
    // ssh accepts a Host line whose patterns are all commented out.
    return { kind: 'host', patterns: directive.text.startsWith('#') ? [] : wordsOf(directive) };
  }
  return directive.keyword === 'match'
    ? { kind: 'match', criteria: readCriteria(directive), directive }
    : undefined;
}
