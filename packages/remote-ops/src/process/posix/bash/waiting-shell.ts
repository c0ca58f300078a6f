// A waiting shell is the bash that sshd started, kept after its rc files. It runs a command with `eval`
// where that is the same as `bash -c`, and becomes a reader for anything else.
import { byteEscaper } from '../../../shell/byte-escaper.js';
import type { AfterRc } from '../../../shell/login-shell.js';
import type { Script } from '../../../shell/script.js';
import type { LaunchRequest } from '../../types.js';
import { findLastProgram } from './last-program.js';

/** A longer command is not worth sending twice. */
const LONGEST_COMMAND = 16_384;

/** What could tell `eval` from `bash -c`: options, traps, `$_`, and a look at the shell's own arguments. */
const SEES_EVAL =
  /^[+-]|\$\{?_\b|\b(?:trap|shopt|enable|allexport|xtrace|verbose|posix|cmdline|BASH_COMMAND|BASH_EXECUTION_STRING)\b|\bset\s[^;&|\n]{0,40}-\w{0,20}[aknvxt]/;

/** Makes a waiting shell a reader, which does not greet again. */
export const BECOME_READER = '\n';

const escapeAsAscii = byteEscaper((character) =>
  /[^ -~]|['\\]/.test(character)
    ? `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`
    : undefined,
);

/**
 * What sshd is to run. The shell prints its verdict on the rc files, greets as a reader does, and takes a size and
 * that much code. It is all one line, so that a command's own lines count from 1.
 */
export function waitingCommand(wait: Script, marker: string): string {
  const greeting = `"${marker}":$$:`;
  return [
    ': mcp-ssh-tool standby shell',
    `builtin eval ${ascii(wait.toString())}`,
    `builtin echo "$_mcp_verdict"${greeting}`,
    `builtin echo ${greeting} >&2`,
    'builtin read -r _mcp_line || builtin exit',
    '[[ $_mcp_line ]] || _mcp_leave',
    'builtin read -r -N "$_mcp_line" _mcp_line && builtin eval "$_mcp_line"',
  ].join('; ');
}

/** What `eval` must be given to do as `bash -c` would. Undefined if only a new shell will do. */
export function forEval({
  command,
  env,
  login,
  pty,
  elevation,
}: LaunchRequest): string | undefined {
  if (typeof command !== 'string' || login || pty || elevation) return undefined;
  const size =
    command.length +
    Object.entries(env ?? {})
      .flat()
      .join().length;
  return size > LONGEST_COMMAND || SEES_EVAL.test(command)
    ? undefined
    : withLastProgramInPlace(command);
}

export interface TextCommand extends AfterRc {
  /** From {@link forEval}. */
  text: string;
  /** To print on stderr just before the command starts. */
  startLine: string;
}

/**
 * Runs a command in a waiting shell. If the rc files have changed, or the command would not even start, the
 * shell becomes a reader and runs `fallback`, a line as that takes it.
 */
export function encodeCommand(request: TextCommand, fallback: string): string {
  const { text, folder, env, startLine } = request;
  const settings = [
    ...(folder === undefined ? [] : [`builtin cd -- ${ascii(folder)}`]),
    ...Object.entries(env).map(([name, value]) => `builtin export ${name}=${ascii(value)}`),
  ].map((setting) => ` && ${setting} 2>/dev/null`);
  const isAscii = Buffer.byteLength(fallback) === fallback.length;
  // Bash parses a whole line before it runs any of it, so a syntax error there keeps these from running too.
  // Its message quotes that line, which therefore holds no value of `env`.
  const prelude = [
    `builtin read -r ${isAscii ? `-N ${fallback.length}` : ''} _mcp_line || builtin exit`,
    'builtin unset -f _mcp_leave _mcp_resume _mcp_look _mcp_judge _mcp_stamp _mcp_is_inert _mcp_all_inert',
    'builtin unset -v "${!_mcp_@}"',
    `builtin echo ${startLine} >&2`,
  ];
  const parses = text.includes('\n')
    ? ` && (builtin eval ${ascii(`builtin set -n\n${text}`)}) 2>/dev/null`
    : '';
  const run = `builtin eval ${ascii([...prelude, text].join('; '))}`;
  const code = `_mcp_resume${parses}${settings.join('')} || _mcp_leave; ${run}; builtin "\${_mcp_stay-exit}"; _mcp_leave`;
  return `${code.length}\n${code}${fallback}`;
}

/** `bash -c` becomes its last program, which so has its PID and reports its own signal. `eval` must be told to. */
function withLastProgramInPlace(command: string): string | undefined {
  const last = findLastProgram(command);
  if (last === 'none') return command;
  if (!last) return undefined;
  const { start, nameStart, end, name } = last;
  const find = name.includes('/')
    ? `[[ -f ${name} && -x ${name} ]] && _mcp_file=${name}`
    : `builtin hash ${name} && _mcp_file=\${BASH_CMDS[${name}]}`;
  return [
    command.slice(0, start),
    `{ { ! builtin declare -F ${name} && builtin trap >&- && ${find} _mcp_exec=(exec); } >/dev/null 2>&1; `,
    command.slice(start, nameStart),
    '_=${_mcp_file-} "${_mcp_exec[@]}" ',
    command.slice(nameStart, end),
    '; }',
    command.slice(end),
  ].join('');
}

/** In ASCII a count of characters means the same in any locale. */
function ascii(text: string): string {
  return `$'${escapeAsAscii(text)}'`;
}
