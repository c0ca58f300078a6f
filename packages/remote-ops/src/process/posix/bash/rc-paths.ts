import { RUN_BY_BASH } from './last-program.js';

const MOST_PATHS = 2000;
const MOST_WORDS = 50_000;
/** The most folders that a name may start from, and the most things that its variables may make of it. */
const MOST_CHOICES = 20;
const MOST_VARIABLES = 5;
const LONGEST_PATH = 512;

/** What stops or hides the trace, or makes the rc files depend on the command. */
const UNTRACEABLE =
  /^\++ (?:builtin )?set [^\n]{0,80}(?:[+-]\w{0,20}x|xtrace)|PS4|BASH_XTRACEFD|BASH_EXECUTION_STRING/m;
const SOURCED = /^\++ (?:builtin )?(?:\.|source) ('[^'\n]*'(?!\S)|\S+)/gm;
const CHANGES_FOLDER = /^\++ (?:builtin |command )?(?:cd|pushd)\b/m;
const ENTERED = /^\++ (?:builtin |command )?(?:cd|pushd) (?:-\S* )*'?([^'\n]+)/gm;
const ASSIGNED = /^\++ (?:(?:export|local|declare|readonly) (?:-\w+ )?)?'?(\w+)='?([^'\n]+)/gm;
const PROGRAM = /^\++ (?:command |exec )?([\w./~][^\s=]*)(?: (.*))?$/gm;
const TESTED = /^\++ (?:test|'\['|\[\[) (?:'!' |! )?-[defrsx] '?([^'\s]+)/gm;
const TRACED_WORD = /'([^'\n]*)'|[^\s'=]+/g;
const REDIRECTED = /(?<!<)<\s*("[^"\n]*"[^\s;|&)]*|[^\s;|&()<]+)/g;
const VARIABLE = /\$(?:(\w+)|\{(\w+)(?::?-[^{}]*)?\})/;
const ALWAYS_CHANGING = /^\/(?:(?:dev|proc|sys)(?:\/|$)|(?:tmp|var\/tmp|run)$)/;
/** Programs there are replaced by a rename, which shows in the folder. */
const SYSTEM_FOLDER = /^(?:\/usr)?\/s?bin$/;

/** What bash may read by itself when sshd starts it. Builds differ in the name of the system's file. */
export function rcFilesOf(home: string): string[] {
  return [`${home}/.bashrc`, '/etc/bash.bashrc', '/etc/bash/bashrc', '/etc/bashrc'];
}

/**
 * Every path that a trace of the rc files names, whether it exists or not, and the folders above each file that
 * they source. Undefined if the trace may not show all that they source.
 */
export function pathsInTrace(trace: string, home: string): string[] | undefined {
  const sourced = UNTRACEABLE.test(trace) ? undefined : sourcedIn(trace, home);
  if (!sourced) return undefined;
  const values = valuesIn(trace, home);
  const words = new Set(sourced);
  // Any of these may be a path from a folder that the rc files were in.
  const names = new Set(captured(trace, TESTED));
  const programs = new Set<string>();
  for (const line of trace.split('\n')) {
    if (line.startsWith('< ')) for (const name of captured(line, REDIRECTED)) names.add(name);
    else if (line.startsWith('* ')) names.add(line.slice(2));
    else for (const word of wordsIn(line)) for (const part of partsOf(word)) words.add(part);
  }
  for (const [, program = '', rest = ''] of trace.matchAll(PROGRAM)) {
    if (RUN_BY_BASH.has(program) || program === 'case') continue;
    (program.includes('/') ? names : programs).add(program);
    for (const word of wordsIn(rest)) for (const name of namesInArgument(word)) names.add(name);
  }
  const folders = foldersIn(trace, home);
  const searched = new Set(values.get('PATH')?.flatMap((path) => path.split(':')));
  if (
    names.size > MOST_PATHS ||
    folders.length > MOST_CHOICES ||
    programs.size * searched.size > MOST_WORDS
  )
    return undefined;
  for (const name of names) {
    for (const path of expanded(name, values))
      for (const folder of folders) words.add(path.startsWith('/') ? path : `${folder}/${path}`);
    if (words.size > MOST_WORDS) return undefined;
  }
  for (const folder of searched)
    if (!SYSTEM_FOLDER.test(folder)) for (const name of programs) words.add(`${folder}/${name}`);

  const paths = new Set([...words].map(fixedPart));
  const watched = [...paths].filter(
    (path) =>
      path.startsWith('/') && !ALWAYS_CHANGING.test(path) && !`${home}/`.startsWith(`${path}/`),
  );
  return watched.length > MOST_PATHS ? undefined : watched;
}

/** With the folders above each. */
function sourcedIn(trace: string, home: string): string[] | undefined {
  const paths: string[] = [];
  for (const word of captured(trace, SOURCED)) {
    const file = /^'([^']*)'$/.exec(word)?.[1] ?? word;
    // A bare name is looked for on PATH.
    const isKnown = file.startsWith('/') || (file.includes('/') && !CHANGES_FOLDER.test(trace));
    if (!isKnown || file.length > LONGEST_PATH || /['\uFFFD]/.test(file)) return undefined;
    const path = file.startsWith('/') ? file : `${home}/${file}`;
    paths.push(path);
    for (const { index } of path.matchAll(/\//g)) paths.push(path.slice(0, index));
  }
  return paths;
}

/** The latest values that each variable has had. */
function valuesIn(trace: string, home: string): Map<string, string[]> {
  const values = new Map([['HOME', [home]]]);
  for (const [, name = '', value = ''] of trace.matchAll(ASSIGNED)) {
    const others = values.get(name)?.filter((other) => other !== value) ?? [];
    values.set(name, [value, ...others].slice(0, MOST_CHOICES));
  }
  return values;
}

/** A relative folder is taken both from the home and from the one before, since a subshell's `cd` does not last. */
function foldersIn(trace: string, home: string): string[] {
  const folders = [home];
  for (const name of captured(trace, ENTERED).slice(0, MOST_CHOICES)) {
    if (name.startsWith('/')) folders.push(name);
    else
      folders.push(`${folders.at(-1) ?? home}/${name}`.slice(0, LONGEST_PATH), `${home}/${name}`);
  }
  return [...new Set(folders)];
}

function captured(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, found = '']) => found);
}

function wordsIn(line: string): string[] {
  return Array.from(line.matchAll(TRACED_WORD), ([word, inner]) => inner ?? word);
}

function partsOf(word: string): string[] {
  return [word, ...word.split(':', MOST_PATHS)];
}

/** An argument may be a name, an option with a name joined to it, or a script with paths in it. */
function namesInArgument(word: string): string[] {
  if (word.startsWith('-')) return /^-\w.*[./]/.test(word) ? [word.slice(2)] : [];
  const inside = word
    .split(/[\s;|&<>()=,]+/, MOST_PATHS)
    .filter((part) => /\w[./]|\/[\w.]|^\.\w/.test(part));
  return [word, ...inside].filter((name) => /^[\w./~$"]/.test(name));
}

/** What a word may stand for. A variable with no known value stands for anything. */
function expanded(word: string, values: Map<string, string[]>): string[] {
  if (word.length > LONGEST_PATH) return [];
  const text = word.replaceAll('"', '').replace(/^~(?=\/)/, () => '$HOME');
  const [start = '', ...rest] = text.split(VARIABLE, 1 + 3 * MOST_VARIABLES);
  let texts = [start];
  for (let at = 0; at < rest.length; at += 3) {
    const [bare, braced, after = ''] = rest.slice(at, at + 3) as (string | undefined)[];
    const choices = values.get(bare ?? braced ?? '') ?? ['*'];
    texts = texts.flatMap((each) => choices.map((value) => each + value + after));
    texts = texts.filter(({ length }) => length <= LONGEST_PATH).slice(0, MOST_CHOICES);
  }
  return texts;
}

/** A pattern stands for the folder that it lists. */
function fixedPart(path: string): string {
  const wildcard = path.search(/[*?[\0]/);
  const fixed = wildcard < 0 ? path : path.slice(0, path.lastIndexOf('/', wildcard) + 1);
  return fixed.replace(/\/\.?$/, '');
}
