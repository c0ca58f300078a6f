// The one place where a result or an error is masked on its way to the model.
import { isObject, type JsonObject } from '../json.js';
import type { Pausable } from '../turns.js';
import { maskLikelySecrets, maskLikelySecretsInLog } from './likely-secrets.js';
import type { Redactor } from './redactor.js';

/** What a field holds, where that changes how it is masked. Any other loses the operator's secrets. */
export type FieldKind =
  /** Made by us, such as an id, and useless if altered. */
  | 'verbatim'
  /** A path, host or account, which keeps a password that is an everyday word. */
  | 'name'
  /** Our own words, which also lose the secrets that the model gave. */
  | 'message'
  /** A terminal's rows, where a secret can wrap. */
  | 'screen'
  /** Lines that the model did not ask to see, which also lose whatever looks like a secret. */
  | 'excerpt'
  /** The same, from a log. */
  | 'log'
  /** The same, as a unified diff. */
  | 'diff';

/** By the name of a field, at any depth. */
export type Fields = Readonly<Record<string, FieldKind>>;

const all = (kind: FieldKind, names: string): Fields =>
  Object.fromEntries(names.split(' ').map((name) => [name, kind]));

/** The fields that mean the same in every tool's results and errors. */
const SHARED: Fields = {
  ...all('verbatim', 'code id procId changeId sessionId nextToken sha256 mtime'),
  ...all('name', 'path paths destination filename name type host hosts skipped username'),
  ...all('message', 'message hint error safetyWarning'),
  screen: 'screen',
  diff: 'diff',
};

/** Past this, what a call sent is not searched for the values in its diff. */
const LONGEST_SEARCHED = 64 * 1024;

type Holder = Record<string | number, unknown>;
type MaskedKind = Exclude<FieldKind, 'verbatim'>;

/** Where a text lies in the copy of a result. */
interface Place {
  holder: Holder;
  key: string | number;
  kind: MaskedKind | undefined;
}

export interface Masking {
  redactor: Redactor;
  fields?: Fields;
  /** The kind of a field that is not declared. */
  otherwise?: FieldKind;
  /** The content that the call sent, which its diff need not hide from it. */
  sent?: readonly string[];
}

export function* maskFields(
  result: JsonObject,
  { redactor, fields, otherwise, sent = [] }: Masking,
): Pausable<JsonObject> {
  const kinds = new Map(Object.entries({ ...SHARED, ...fields }));
  const isShort = sent.reduce((sum, { length }) => sum + length + 1, 0) <= LONGEST_SEARCHED;
  const searched = isShort ? sent.join('\n') : '';
  const wasSent = (value: string): boolean => searched.includes(value);
  const masks: Record<MaskedKind, (text: string) => string | Pausable<string>> = {
    name: (text) => redactor.maskName(text),
    message: (text) => redactor.maskMessage(text),
    screen: (text) => redactor.maskScreen(text),
    excerpt: (text) => maskLikelySecrets(redactor.maskMessage(text)),
    log: (text) => maskLikelySecretsInLog(redactor.maskMessage(text)),
    diff: (text) => maskLikelySecrets(redactor.maskOutput(text), { wasSent }),
  };

  const places: Place[] = [];
  const copy = (holder: Holder, key: string | number, kind: FieldKind | undefined): void => {
    const value = holder[key];
    if (typeof value === 'string' || (kind === 'excerpt' && isLines(value))) {
      if (kind !== 'verbatim') places.push({ holder, key, kind });
    } else if (Array.isArray(value)) {
      const items = (holder[key] = [...(value as unknown[])]);
      for (const index of items.keys()) copy(items as unknown as Holder, index, kind);
    } else if (isObject(value) && typeof value.toJSON !== 'function') {
      const object = (holder[key] = { ...value });
      for (const name in object) copy(object, name, kinds.get(name) ?? otherwise);
    }
  };
  const top = { result };
  copy(top, 'result', undefined);

  for (const { holder, key, kind } of places) {
    const value = holder[key] as string | string[];
    // A list of lines is read as one text, since a secret can run over several.
    const text = typeof value === 'string' ? value : value.join('\n');
    const masking = kind ? masks[kind](text) : redactor.maskOutput(text);
    yield;
    const masked = typeof masking === 'string' ? masking : yield* masking;
    holder[key] = typeof value === 'string' ? masked : masked.split('\n');
  }
  return top.result;
}

function isLines(value: unknown): boolean {
  return Array.isArray(value) && value.length > 0 && value.every((one) => typeof one === 'string');
}
