import { keepEnds } from '../../output/cut.js';
import type { Source } from './find-log.js';
import type { Query } from './query.js';
import { mayHaveMore, type Entry, type Scan } from './scanned.js';
import type { LogLines } from './types.js';

/** The entries nearest to the wanted end that fit the limits, in the log's order. */
export function pickLines(
  scan: Scan,
  source: Source,
  { first, limit, maxBytes }: Query,
): Pick<LogLines, 'output' | 'files' | 'truncated'> {
  const nearestFirst = (entries: Entry[]): Entry[] => {
    if (first) return entries;
    return source.kind === 'journal' ? withPartsReversed(entries) : entries.toReversed();
  };
  const candidates = scan.parts.flatMap(({ file, entries }) =>
    nearestFirst(entries).map(({ lines }) => ({ file, text: `${lines.join('\n')}\n` })),
  );
  let bytes = 0;
  const over = candidates.findIndex(
    ({ text }, at) => at === limit || ((bytes += Buffer.byteLength(text)) > maxBytes && at > 0),
  );
  const picked = over < 0 ? candidates : candidates.slice(0, over);
  if (!first) picked.reverse();

  const whole = picked.map(({ text }) => text).join('');
  const output = keepEnds(whole, maxBytes);
  const files = [...new Set(picked.flatMap(({ file }) => file?.path ?? []))];
  const hasOlder = source.kind === 'files' && files.some((path) => path !== source.path);
  const truncated = mayHaveMore(scan) || scan.matched > picked.length || output !== whole;
  return { output, truncated, ...(hasOlder && { files }) };
}

/** The journal gives its newest entry first, but the parts of a long one from their start. */
function withPartsReversed(entries: Entry[]): Entry[] {
  const wholes: Entry[][] = [];
  for (const entry of entries) {
    if (entry.continues && wholes.length > 0) wholes.at(-1)?.unshift(entry);
    else wholes.push([entry]);
  }
  return wholes.flat();
}
