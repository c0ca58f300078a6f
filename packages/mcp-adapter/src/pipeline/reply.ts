import { keepEnds } from '@mcp-ssh/remote-ops';
import { CodedError, mayHaveHappened, messageOf } from '@mcp-ssh/ssh-core';
import { AdapterError, codeOf } from '../errors.js';
import { hintOf } from '../hints.js';
import { mapStrings, type JsonObject } from '../json.js';
import { formatSize, LIMITS } from '../limits.js';
import { maskFields, type Fields, type Masking } from '../masking/fields.js';
import type { Redactor } from '../masking/redactor.js';
import type { Tool } from '../toolkit/tool.js';
import { atOnce, inTurns } from '../turns.js';

export type Reply = {
  content: [{ type: 'text'; text: string }];
  structuredContent?: JsonObject;
  isError?: true;
};

/** A failed check or service prints lines that nobody asked for, and so does an edit that misses. */
const ERROR_FIELDS: Fields = { output: 'excerpt', revertOutput: 'excerpt' };
const MISS_FIELDS: Fields = { message: 'excerpt' };
/** A reply holds its JSON twice, and a character of that takes at most three bytes. */
const ALWAYS_FITS = LIMITS.reply / 8;
const CUT_HINT =
  'The reply was too large, and was cut. Send large output to a file, and read or download that.';

/** Masks a result, and fits the reply into what a client accepts. */
export async function resultReply(tool: Tool, raw: object, masking: Masking): Promise<Reply> {
  const result = await inTurns(maskFields(raw as JsonObject, { ...masking, fields: tool.fields }));
  const build = (value: JsonObject): Reply => ({
    content: [{ type: 'text', text: tool.text?.(value) ?? JSON.stringify(value) }],
    structuredContent: value,
  });
  const reply = build(result);
  const isSmall = !tool.text && reply.content[0].text.length <= ALWAYS_FITS;
  if (isSmall || fits(reply)) return reply;
  // A read can be repeated, and its offsets and content must stay true. A change has happened, and must be told.
  if (tool.effect.changes !== 'nothing') return shrink(result, build);
  throw new AdapterError('ELIMIT', `As JSON, the result is over ${formatSize(LIMITS.reply)}`, {
    hint: 'Ask for less with maxBytes or limit, or read binary content as base64.',
  });
}

/** An error as the model may see it. */
function maskedError(error: unknown, redactor: Redactor): JsonObject {
  const { hint, details } =
    error instanceof CodedError
      ? { hint: hintOf(error), details: error.details }
      : {
          hint: 'This is a fault in the server. Check the state before trying again.',
          details: {},
        };
  const lead = { code: codeOf(error), message: messageOf(error), hint };
  const isMiss = lead.code === 'EPATCH';
  // Spread twice, so that these fields come first and no detail replaces them.
  return atOnce(
    maskFields(
      { ...lead, ...details, ...lead },
      {
        redactor,
        fields: isMiss ? MISS_FIELDS : ERROR_FIELDS,
        otherwise: isMiss ? 'excerpt' : 'message',
      },
    ),
  );
}

/** Masks what one of many hosts answers, before a cut can part a value from the key that gives it away. */
export async function maskedAnswer(
  tool: Tool,
  answer: Promise<object>,
  masking: Masking,
): Promise<object> {
  try {
    const result = (await answer) as JsonObject;
    return await inTurns(maskFields(result, { ...masking, fields: tool.fields }));
  } catch (error) {
    if (!(error instanceof CodedError)) throw error;
    const { code, message, hint, ...details } = maskedError(error, masking.redactor);
    throw new CodedError(error.code, String(message), {
      hint: hint as string,
      details,
      mayHaveHappened: mayHaveHappened(error),
    });
  }
}

export function errorReply(
  error: unknown,
  redactor: Redactor,
  reword = (hint: string): string => hint,
): Reply {
  const body = maskedError(error, redactor);
  if (typeof body.hint === 'string') body.hint = reword(body.hint) || undefined;
  const build = (value: JsonObject): Reply => ({
    content: [{ type: 'text', text: JSON.stringify(value) }],
    isError: true,
  });
  const reply = build(body);
  return fits(reply) ? reply : shrink(body, build);
}

function fits(reply: Reply): boolean {
  return Buffer.byteLength(JSON.stringify(reply)) <= LIMITS.reply;
}

/** Shortens the longest strings until the reply fits. Failing that, drops its lists. */
function shrink(value: JsonObject, build: (value: JsonObject) => Reply): Reply {
  const cutTo = (whole: JsonObject, length: number): Reply =>
    build({
      ...mapStrings(whole, (text) => keepEnds(text, length)),
      truncated: true,
      hint: whole.hint ?? CUT_HINT,
    });
  for (let length = LIMITS.output / 2; length >= 128; length /= 4) {
    const reply = cutTo(value, length);
    if (fits(reply)) return reply;
  }
  const scalars = Object.entries(value).filter(([, field]) => typeof field !== 'object');
  return cutTo(Object.fromEntries(scalars), 1024);
}
