export const RUN_BY_BASH = new Set(
  `! . : [ [[ { } alias bg bind break builtin caller cd command compgen complete compopt continue coproc declare dirs
  disown do done echo elif else enable esac eval exec exit export false fc fg fi for function getopts hash help history
  if jobs kill let local logout mapfile popd printf pushd pwd read readarray readonly return select set shift shopt source
  suspend test then time times trap true type typeset ulimit umask unalias unset until wait while`.split(
    /\s+/,
  ),
);

const GAP = /(?:[ \t]|\\\n)+|#[^\n]*/y;
const OPERATOR = /&&|\|[|&]?|<<<|<<-?[ \t]*(?:\\?\w+|'\w+'|"\w+")(?![^\s;&|<>])|<(?!<)|[>;&\n]/y;
const WORD_END = /[ \t\n;&|<>)]/;
const PIECE = /\\[^]|\$'(?:[^'\\]|\\[^])*'|'[^']*'|\$[$({]|<<|[\s(;&|]#|[\w./-]+|[^]/y;
const PIECE_IN_QUOTES = /\\[^]|\$[$({]|[^]/y;
const UNREADABLE = /^(?:'|case|<<|[\s(;&|]#)$/;
const CLOSERS = new Map([
  ['(', ')'],
  ['$(', ')'],
  ['${', '}'],
  ['"', '"'],
]);
const ASSIGNMENT = /^\w+\+?=/;
/** No relative path, since `exec` would make a script's $0 absolute. */
const PLAIN_NAME = /^(?:~?\/[\w./+@:-]+|[\w.][\w.+@:-]*)$/;
/** Looking the name up first would change the status, or use another PATH. `exec` warns of a missing locale. */
const SEES_EXEC = /\$\{?\?|PIPESTATUS|PATH\+?=|\bLC_[A-Z]+=(?!C\s)/;

interface Span {
  start: number;
  end: number;
}

/** A command that `bash -c` would become, and not wait for, unless its name turns out to be a function's. */
export interface LastProgram extends Span {
  name: string;
  nameStart: number;
}

/** `none` if the text ends in anything else, such as a pipeline or a built-in. Undefined if that is not certain. */
export function findLastProgram(text: string): LastProgram | 'none' | undefined {
  const words = wordsOfLastCommand(text);
  if (!words) return undefined;
  const textOf = ({ start, end }: Span): string => text.slice(start, end);
  const [first, last] = [words[0], words.at(-1)];
  const program = words.find((word) => !ASSIGNMENT.test(textOf(word)));
  if (!first || !last || !program || textOf(last) === ']]') return 'none';
  const name = textOf(program);
  if (RUN_BY_BASH.has(name)) return 'none';
  const span = { start: first.start, end: last.end };
  const isPlain = PLAIN_NAME.test(name) && !SEES_EXEC.test(textOf(span));
  return isPlain ? { ...span, name, nameStart: program.start } : undefined;
}

/** Empty if it is no simple command, or has a redirection. */
function wordsOfLastCommand(text: string): Span[] | undefined {
  const hereDocuments: RegExp[] = [];
  let words: Span[] = [];
  let state: 'simple' | 'other' | 'piping' | 'ended' = 'ended';
  for (let at = 0; at < text.length;) {
    const gap = matchAt(GAP, text, at);
    const operator = matchAt(OPERATOR, text, at);
    const end = gap || operator ? at + (gap || operator).length : endOfWord(text, at);
    if (end === undefined) return undefined;
    const start = at;
    at = end;
    if (gap) continue;
    if (operator === '\n') {
      for (const lastLine of hereDocuments.splice(0)) {
        const found = lastLine.exec(text.slice(at));
        if (!found) return undefined;
        at += found.index + found[0].length;
      }
      if (state !== 'piping') state = 'ended';
    } else if ([';', '&&', '||'].includes(operator)) state = 'ended';
    else if (operator || text[start] === '(' || state === 'other' || state === 'piping') {
      [words, state] = [[], operator.startsWith('|') ? 'piping' : 'other'];
      const [, dash, name] = /^<<(-?)\W*(\w+)/.exec(operator) ?? [];
      if (name) hereDocuments.push(new RegExp(`(?<=^|\\n)${dash && '\\t*'}${name}(?:\\n|$)`));
    } else {
      if (state === 'ended') [words, state] = [[], 'simple'];
      words.push({ start, end });
    }
  }
  return words;
}

/** A word includes all that it opens. Undefined where reading that would take bash's whole grammar. */
function endOfWord(text: string, start: number): number | undefined {
  const closers: string[] = [];
  let at = start;
  while (at < text.length && (closers.length > 0 || !WORD_END.test(text.charAt(at)))) {
    const closer = closers.at(-1);
    const piece = matchAt(closer === '"' ? PIECE_IN_QUOTES : PIECE, text, at);
    if (piece === '`' || (closer !== '"' && UNREADABLE.test(piece))) return undefined;
    const opened = piece === '(' && closer && closer !== ')' ? undefined : CLOSERS.get(piece);
    if (piece === closer) closers.pop();
    else if (opened) closers.push(opened);
    at += piece.length;
  }
  return closers.length > 0 || at === start ? undefined : at;
}

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}
