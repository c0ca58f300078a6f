// The reader is a tiny `sh` that announces its PID after any login noise, takes one script on
// stdin and runs it. That keeps scripts and secrets out of `ps`, and gives us a PID to kill.
import type { Channel } from '@mcp-ssh/ssh-core';
import { byteEscaper } from '../../shell/byte-escaper.js';
import { sh, type Script } from '../../shell/script.js';
import { readPreamble } from '../preamble.js';

// macOS terminals drop a line of over 1,024 bytes.
const TERMINAL_LINE = /.{1,900}/g;

// Some servers give a command no process group, and a kill needs one to find orphans. `setsid` keeps
// the PID of a process that leads none. Shells differ in how they spell a group.
const LEAD_A_GROUP =
  '{ kill -0 -$$ || kill -s 0 -- -$$; } 2>/dev/null || { command -v setsid >/dev/null && exec setsid sh -c "$1"; }';

export interface Greeting {
  /** Undefined if the channel ended without the reader answering. */
  pid: number | undefined;
  stdout: string;
  stderr: string;
}

/**
 * Free of single quotes, backslashes, `!` and newlines, so that fish and tcsh pass it on intact.
 * The quotes split each marker, so an error that echoes this source is not taken for an answer.
 */
export function readerSource(marker: string, onTerminal: boolean): string {
  const greeting = `echo "${marker}":$$:`;
  const greetings = onTerminal ? greeting : `${greeting}; ${greeting} >&2`;
  return `${greetings}; IFS= read -r _mcp_line && eval "$_mcp_line"`;
}

/**
 * Drops all that the rc files exported but `PATH`, since the command's own shell will read them again.
 * The reader waits in `/`, where it keeps no disk from being unmounted.
 */
export function readerCommand(marker: string, onTerminal: boolean): string {
  const source = `unset LC_CTYPE; _mcp_start=$PWD; cd /; ${readerSource(marker, onTerminal)}`;
  const start = `${onTerminal ? '' : `${LEAD_A_GROUP}; `}eval "set --; $1"`;
  // As an argument of sh, a PATH with nvm's folder in it would make `pgrep -f node` find the reader.
  return `exec env -i "PATH=$PATH" LC_CTYPE=C.UTF-8 sh -c '${start}' sh '${source}'`;
}

/** Takes a reader back to where its login started, by name: a disk may have been mounted there since. */
export const RETURN_TO_START = sh`cd "$_mcp_start" || exit; unset OLDPWD`;

export function greetingPattern(marker: string): RegExp {
  return new RegExp(`${marker}:(\\d{1,10}):\\r*\\n`);
}

/** Consumes both outputs through the reader's greeting. */
export async function readGreeting(
  channel: Channel,
  marker: string,
  onTerminal: boolean,
): Promise<Greeting> {
  const pattern = greetingPattern(marker);
  const [stdout, stderr] = await Promise.all([
    readPreamble(channel.stdout, pattern),
    onTerminal ? undefined : readPreamble(channel.stderr, pattern),
  ]);
  const pid = Number(stdout.match?.[1]);
  // Signalling the group of PID 0 or 1 would hit everything.
  const answered = pid > 1 && (!stderr || stderr.match);
  return { pid: answered ? pid : undefined, stdout: stdout.text, stderr: stderr?.text ?? '' };
}

/** A script as the reader takes it. One that arrives only in part never runs. */
export function encodeScript(script: Script, onTerminal: boolean): string {
  return onTerminal ? encodeForTerminal(script.toString()) : encodeAsLine(script.toString());
}

const LINE_ESCAPES = new Map([
  ["'", String.raw`'\''`],
  ['\n', `'"$_n"'`],
]);
const escapeForLine = byteEscaper((character) => LINE_ESCAPES.get(character));
const escapeForPrintf = byteEscaper((character) =>
  /[^ -~]|[\\%-]/.test(character)
    ? `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`
    : undefined,
);

function encodeAsLine(source: string): string {
  // A new shell's IFS is a space, a tab and a newline. The name is short, since each byte costs a read.
  return `_n=\${IFS#??}; eval '${escapeForLine(source)}'\n`;
}

/** A terminal acts on control characters and limits a line's length, so send short, printable lines. */
function encodeForTerminal(source: string): string {
  const escaped = escapeForPrintf(source);
  const gather =
    '_mcp_text=; while IFS= read -r _mcp_line || exit; [ -n "$_mcp_line" ]; ' +
    'do _mcp_text=$_mcp_text$_mcp_line; done; eval "$(printf "$_mcp_text")"';
  return [gather, ...(escaped.match(TERMINAL_LINE) ?? []), '', ''].join('\n');
}
