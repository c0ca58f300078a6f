import { reading } from '../../backends/choose-backend.js';
import { Shell } from '../../backends/shell/shell.js';
import type { Runner } from '../../process/runner.js';
import { ShellRefusedError } from '../../process/sudo/shell-refused.js';
import { withAccess, type Access } from '../access.js';
import { allowedJournalctl } from './allowed-journalctl.js';
import { notesOn, requireRead, unavailableIn } from './caveats.js';
import { cannotFilter, findLog, type Source } from './find-log.js';
import { pickLines } from './pick-lines.js';
import { pickPatterns } from './pick-patterns.js';
import { queryOf, type Query } from './query.js';
import { scanLog } from './scan.js';
import { mayHaveMore, type Scan } from './scanned.js';
import type { LogFacts, LogLines, LogOptions, LogSummary } from './types.js';

interface Looked {
  facts: Omit<LogFacts, 'truncated'>;
  /** Absent if there is no such log. */
  read?: { source: Source; scan: Scan };
}

/** A host's logs. They are filtered there, as root if that needs no new password, and nothing changes. */
export class Logs {
  readonly #runner: Runner;

  /** @internal */
  constructor(runner: Runner) {
    this.#runner = runner;
  }

  /**
   * The newest entries that match.
   *
   * @example await host.logs.read({ unit: 'nginx', since: '2h', grep: 'upstream' })
   */
  async read(options: LogOptions = {}): Promise<LogLines> {
    const query = queryOf(options, false);
    const { facts, read } = await this.#look(query, options);
    if (!read) return { ...facts, output: '', truncated: false };
    return { ...facts, ...pickLines(read.scan, read.source, query) };
  }

  /** The kinds of entry that match, each with its count and an example. */
  async summarize(options: LogOptions = {}): Promise<LogSummary> {
    const query = queryOf(options, true);
    const { facts, read } = await this.#look(query, options);
    if (!read) return { ...facts, patterns: [], truncated: false };
    const { patterns, omitted } = pickPatterns(read.scan, query);
    const left = omitted > 0 && `${omitted} patterns of middling counts are left out.`;
    const note = [facts.note, left].filter(Boolean).join(' ');
    return {
      ...facts,
      ...(note && { note }),
      patterns,
      truncated: omitted > 0 || mayHaveMore(read.scan),
    };
  }

  #look(query: Query, options: LogOptions): Promise<Looked> {
    const look = ({ runner, notRoot }: Access): Promise<Looked> =>
      reading(runner, query.signal, async (backend) => {
        if (backend.kind !== 'shell') throw cannotFilter('has no POSIX shell');
        const shell = new Shell(runner);
        let found = await findLog(shell, backend, query);
        const mayAsk = found.isPartial && options.sudo !== false && !runner.elevation;
        const allowed = mayAsk && (await allowedJournalctl(runner, query));
        if (allowed) found = await findLog(shell, backend, query, allowed);
        const { source } = found;
        const scan = source && (await scanLog(shell, source, found, query));
        if (scan) requireRead(found, scan, notRoot);
        const unavailable = unavailableIn(found, scan, query, notRoot);
        const note = notesOn(found, scan, query).join(' ');
        const facts = {
          ...(source && { source: source.kind === 'files' ? source.path : source.kind }),
          ...(scan && !mayHaveMore(scan) && { matched: scan.matched }),
          ...(note && { note }),
          ...(unavailable.length > 0 && { unavailable }),
        };
        return { facts, read: source && scan && { source, scan } };
      });
    return withAccess(this.#runner, options, look).catch(async (error: unknown) => {
      // Root was asked for, which for the journal needs no shell.
      const isForRoot = (this.#runner.elevation?.user ?? 'root') === 'root';
      if (!(error instanceof ShellRefusedError) || !isForRoot || query.path !== undefined)
        throw error;
      const looked = await look({ runner: this.#runner.as(undefined) });
      const source = looked.read?.source;
      if (source?.kind !== 'journal' || !source.bySudo) throw error;
      return looked;
    });
  }
}
