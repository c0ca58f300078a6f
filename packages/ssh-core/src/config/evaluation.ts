import { hostname } from 'node:os';
import type { Block } from './config-file.js';
import { meetsCriteria, type MatchFacts } from './match.js';
import type { Options } from './options.js';
import { matchesPatternList } from './patterns.js';
import type { Source, Sources } from './sources.js';

/** Reads the config from top to bottom for one destination, and gathers the lines that apply. */
export class Evaluation {
  /** Whether a `Match final` was seen, which asks for a second pass. */
  wantsFinalPass = false;
  /** Whether a line needed a command that was not run. */
  isUndecided = false;
  readonly #sources: Sources;
  readonly #options: Options;
  readonly #run: MatchFacts['run'];
  readonly #reads: { find: () => Source[]; found: Source[] }[] = [];
  readonly #localHostname = hostname();
  #askedNetwork = false;

  constructor(sources: Sources, options: Options, run: MatchFacts['run']) {
    this.#sources = sources;
    this.#options = options;
    this.#run = run;
  }

  /** `host` is what `Host` lines are compared with. */
  async pass(host: string): Promise<void> {
    for (const source of this.#read(() => this.#sources.roots()))
      await this.#walk(source, host, true);
  }

  /** Whether the same passes would give the same lines now, if they ran no command. It looks at the files again. */
  isCurrent(): boolean {
    if (this.#askedNetwork || hostname() !== this.#localHostname) return false;
    return this.#reads.every(({ find, found }) => {
      const now = find();
      return now.length === found.length && now.every(({ file }, at) => file === found[at]?.file);
    });
  }

  #read(find: () => Source[]): Source[] {
    const found = find();
    this.#reads.push({ find, found });
    return found;
  }

  async #walk(source: Source, host: string, canApply: boolean): Promise<void> {
    for (const { condition, directives } of source.file.blocksFor(host)) {
      this.wantsFinalPass ||= asksForFinalPass(condition);
      const applies = canApply && (await this.#holds(condition, host));
      for (const directive of directives) {
        if (directive.keyword === 'include') {
          const values = this.#options.tokenValues;
          const find = (): Source[] => this.#sources.included(directive, source, values);
          for (const included of this.#read(find)) {
            await this.#walk(included, host, applies);
          }
        } else if (applies) {
          this.#options.add(directive);
        }
      }
    }
  }

  #holds(condition: Block['condition'], host: string): boolean | Promise<boolean> {
    if (condition.kind === 'always') return true;
    if (condition.kind === 'host') return matchesPatternList(host, condition.patterns);
    this.#askedNetwork ||= condition.criteria.some(({ name }) => name === 'localnetwork');
    const facts = {
      values: this.#options.tokenValues,
      tag: this.#options.word('tag') ?? '',
      isFinalPass: this.#options.finalHostname !== undefined,
      run: this.#run,
      onUndecided: () => void (this.isUndecided = true),
    };
    return meetsCriteria(condition.criteria, facts, condition.directive);
  }
}

function asksForFinalPass(condition: Block['condition']): boolean {
  return condition.kind === 'match' && condition.criteria.some(({ name }) => name === 'final');
}
