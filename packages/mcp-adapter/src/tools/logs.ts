import * as z from 'zod';
import { LIMITS } from '../limits.js';
import {
  defineFleetTool,
  maxBytesArg,
  optionalTextArg,
  rootArgs,
  withRole,
  type ToolProvider,
} from '../toolkit/index.js';

const flag = z.boolean().optional();

const logRead = defineFleetTool({
  name: 'log_read',
  title: 'Read a log',
  description:
    "The newest limit (100) entries of a unit, a file at path with its rotated ones, or else the system's log. since/before: ISO or 2h. grep: regex. summary groups like lines.",
  returns:
    '`source`, `output` (oldest first) or with `summary` `patterns[{text, count, first?, last?}]`, `matched?` (absent where counting would have meant reading much more), `files?` (if any line is from a rotated file), `truncated?`, `unavailable?`, `hint?`. At most `maxBytes`, 16 KiB by default.',
  effect: { changes: 'nothing' },
  input: {
    unit: optionalTextArg,
    path: withRole(optionalTextArg, 'path'),
    since: optionalTextArg,
    before: optionalTextArg,
    // A model writes a priority as a number as often as by name.
    priority: z
      .preprocess((value) => (Number.isInteger(value) ? String(value) : value), optionalTextArg)
      .optional(),
    grep: optionalTextArg,
    limit: z.int().min(1).optional(),
    first: flag,
    summary: flag,
    maxBytes: maxBytesArg,
    ...rootArgs,
  },
  fields: {
    output: 'log',
    text: 'log',
    source: 'name',
    files: 'name',
    unavailable: 'message',
    first: 'verbatim',
    last: 'verbatim',
  },
  async run({ summary, maxBytes = LIMITS.defaultOutput, ...query }, { host, access }) {
    const options = { ...query, maxBytes, ...(await access()) };
    const found = await (summary ? host.logs.summarize(options) : host.logs.read(options));
    const { truncated, note, ...rest } = found;
    const more = `More entries ${found.matched === undefined ? 'may ' : ''}match. Narrow it, raise limit or maxBytes, or set summary.`;
    const hint = [note, truncated && !summary && more].filter(Boolean).join(' ');
    return { ...rest, ...(truncated && { truncated }), ...(hint && { hint }) };
  },
});

export const logTools: ToolProvider = [logRead];
