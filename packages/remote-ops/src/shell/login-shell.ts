import { posix } from 'node:path';
import { byteEscaper } from './byte-escaper.js';
import { lines, sh, type Script } from './script.js';

// Linux refuses any one argument over 128 KiB.
const LONGEST_ARGUMENT_BYTES = 100_000;

/** The little that we need to say in a login shell's own language. Values travel in variables. */
interface ShellFamily {
  names: RegExp;
  enter: (variable: string) => string;
  move: (from: string, to: string) => string;
  /** Prepares a value for its variable. */
  encode?: (value: string) => string;
  /** Runs the command that waits on descriptor 3. */
  runLong?: string;
  /** Stands in for `-l`, where that cannot be combined with `-c`. */
  login?: string;
  /** Whether the argument after the command names the shell in its messages. */
  takesName?: boolean;
}

/** `cd` is the way to the built-in, past the functions and hooks that rc files put on that name. */
function bourneFamily(names: RegExp, cd: string): ShellFamily {
  return {
    names,
    enter: (variable) => `${cd} "$${variable}" || exit; unset ${variable}; `,
    move: (from, to) => `export ${to}="$${from}" || exit; unset ${from}; `,
    runLong: 'eval "exec 3<&-; $(cat <&3)"',
    takesName: true,
  };
}

const escapeForFish = byteEscaper(
  (character) => `\\X${Buffer.from(character, 'latin1').toString('hex')}`,
);

const families: ShellFamily[] = [
  bourneFamily(/^(ba|da|a|k|mk|ok|pdk|ya)?sh[\d.-]*$/, 'command cd'),
  bourneFamily(/^zsh[\d.-]*$/, 'builtin cd -q'),
  {
    names: /^fish$/,
    // With no locale set, fish misreads the variables that it inherits unless they are ASCII.
    encode: (value) => `''${escapeForFish(value)}`,
    enter: (variable) => `eval builtin cd $${variable}; or exit; set -e ${variable}; `,
    move: (from, to) => `eval set -gx ${to} $${from}; or exit; set -e ${from}; `,
    runLong: 'eval (cat /dev/fd/3 | string collect)',
  },
  {
    names: /^t?csh$/,
    enter: (variable) => `chdir $${variable}:q || exit 1; unsetenv ${variable}\n`,
    move: (from, to) => `setenv ${to} $${from}:q; unsetenv ${from}\n`,
    login: 'if (-r /etc/csh.login) source /etc/csh.login\nif (-r ~/.login) source ~/.login\n',
  },
];

/** What a command is given once the rc files have run. */
export interface AfterRc {
  /** The absolute path of the folder to run in. */
  folder: string | undefined;
  env: Readonly<Record<string, string>>;
}

export interface LoginShellCommand extends AfterRc {
  /** Empty for an interactive shell. */
  command: string;
  login: boolean;
}

/**
 * Becomes the user's shell running their command, as sshd would start it. The folder and the
 * variables are applied after the shell's rc files, which could otherwise override them. The script
 * before this one has just entered the folder.
 */
export function execLoginShell(shell: string, request: LoginShellCommand): Script {
  const { command, folder, env, login } = request;
  if (command === '') return lines(exportAll(env), sh`exec ${shell} -l`);

  const name = posix.basename(shell);
  const family = families.find(({ names }) => names.test(name));
  if (!family) return lines(exportAll(env), sh`exec ${shell} ${login ? '-l' : []} -c ${command}`);

  const { encode = (value: string): string => value } = family;
  const variables = Object.entries(env);
  const longForm = Buffer.byteLength(command) > LONGEST_ARGUMENT_BYTES ? family.runLong : undefined;
  const source = [
    login ? family.login : '',
    folder === undefined ? '' : family.enter('_mcp_cwd'),
    ...variables.map(([variable], index) => family.move(`_mcp_${index}`, variable)),
    longForm ?? command,
  ].join('');
  const flags = login && !family.login ? ['-l', '-c'] : ['-c'];
  // sshd calls the shell by its bare name, which then shows in its messages. BusyBox's differ if
  // the name is given as an argument, so that one is found on PATH.
  const exec = /^\/bin\/a?sh$/.test(shell)
    ? sh`command -v ${name} >/dev/null || PATH=$PATH:/bin; exec ${name} ${flags} ${source}`
    : sh`exec ${shell} ${flags} ${source} ${family.takesName ? name : []}`;
  return lines(
    // The rc files expect to run in the folder that the login started in.
    folder !== undefined &&
      sh`export _mcp_cwd=${encode(folder)}; cd "$OLDPWD" 2>/dev/null; unset OLDPWD`,
    ...variables.map(([, value], index) => sh`export _mcp_${index}=${encode(value)}`),
    longForm ? lines(sh`_mcp_long=${command}; ${exec} 3<<END`, sh`$_mcp_long`, sh`END`) : exec,
  );
}

export function exportAll(env: Readonly<Record<string, string>>): Script | false {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return assignments.length > 0 && sh`export ${assignments}`;
}
