// Without /proc, a login shows its variables only after the rc files. Running those again from next to nothing shows
// which are their work, and the rest is what sshd gave.

const GIVEN = ['HOME', 'USER', 'LOGNAME', 'SHELL', 'SSH_CLIENT', 'SSH_CONNECTION', 'SSH_AUTH_SOCK'];
const GIVEN_PATH = '/usr/bin:/bin:/usr/local/bin:/usr/sbin:/sbin';
const EXPORT =
  /^export (\w+)(?:=((?:\$'(?:[^'\\]|\\[^])*'|'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|[^\n'"\\])*))?/gm;

/** Prints the login's variables, `divider`, and those that the rc files make. It is quoted as the probe is. */
export function listVariables(divider: string): string {
  const given = GIVEN.map((name) => `\${${name}+"${name}=$${name}"}`).join(' ');
  const rerun = `env -i ${given} PATH=${GIVEN_PATH} "$SHELL" -c sh 2>/dev/null`;
  return `export -p; echo ${divider}; echo "echo; export -p" | ${rerun}`;
}

/** Shell text that exports what sshd gave, from the output of {@link listVariables}. */
export function withoutRcWork(output: string, divider: string): string {
  const [all = '', rerun = ''] = output.split(`${divider}\n`);
  const made = new Map(Array.from(rerun.matchAll(EXPORT), ([, name, word]) => [name, word]));
  return all.replace(EXPORT, (line, name: string, word: string | undefined) => {
    if (name === 'PATH') return `export PATH=${withoutAdditions(word ?? '', made.get(name) ?? '')}`;
    return !GIVEN.includes(name) && word !== undefined && made.get(name) === word ? '' : line;
  });
}

/** Takes off `path` what the rc files put before and after the one that they were given. Both are quoted alike. */
function withoutAdditions(path: string, made: string): string {
  const [, quote = '', inner = ''] = /^(['"]?)([^'"\\]*)\1$/.exec(path) ?? [];
  const [before = '', after] = made.replace(/^(['"])(.*)\1$/, '$2').split(GIVEN_PATH);
  if (after === undefined || !inner.startsWith(before) || !inner.endsWith(after)) return path;
  const rest = inner.slice(before.length, inner.length - after.length);
  return rest === '' ? path : quote + rest + quote;
}
