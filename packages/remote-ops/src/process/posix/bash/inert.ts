// Inert rc files do nothing for a command, and their text shows it.

/** How distributions end an rc file early. In a `case`, a space may also be a line break. */
export const RETURNS_UNLESS_INTERACTIVE = [
  '[ -z "$PS1" ] && return',
  '[ -z "${PS1}" ] && return',
  '[ -z "${PS1-}" ] && return',
  '[[ $- != *i* ]] && return',
  'case $- in *i*) ;; *) return;; esac',
  'case $- in *i*) ;; *) return ;; esac',
];

const RETURNS = RETURNS_UNLESS_INTERACTIVE.map((text) =>
  text.replace(/[$*()[\]{}]/g, '\\$&').replace(/(?<= in|;;) /g, '[ \t\n]+'),
);
/** An extended regular expression for comments, and then the end or a return. */
export const INERT = `^([ \t]*(#[^\n]*)?\n)*($|(${RETURNS.join('|')})\n)`;

/** What bash may read by itself when sshd starts it. Builds differ in the name of the system's file. */
export function rcFilesOf(home: string): string[] {
  return [`${home}/.bashrc`, '/etc/bash.bashrc', '/etc/bash/bashrc', '/etc/bashrc'];
}
