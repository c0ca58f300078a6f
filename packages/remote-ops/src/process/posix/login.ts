import { sh, type Script } from '../../shell/script.js';
import type { HostFacts } from '../types.js';
import { listVariables, withoutRcWork } from './first-environment.js';

// In /proc/PID/stat, counted from the end of the name.
const START_TIME_FIELD = 20;

export type PosixFacts = Extract<HostFacts, { dialect: 'posix' }>;

/** What the probe learnt about one login. */
export interface Login {
  facts: PosixFacts;
  /** The shell that sshd starts, where the host can prove it. */
  firstShell: string | undefined;
  /** Differs between machines and, where there is a /proc, after a machine or a container restarts. */
  boot: string;
  /** Whether sshd passes every command through a forced one. */
  forced: boolean;
  /** Whether `sh` is yash, which can read only what the locale that it starts in can spell. */
  needsLocale: boolean;
  /** Whether sshd makes its shell the leader of a process group. */
  leadsGroup: boolean;
  /** Gives `LC_ALL` the value that the login had, if any. */
  restoreLocale: Script;
  /** Exports the variables that sshd gives a new shell, before any rc file has changed them. */
  environment: Script;
}

/** Runs just before a reader, under the same rules for quoting. */
export function probeCommand(marker: string): string {
  const firstLine = (file: string): string =>
    `line=; read -r line 2>/dev/null <${file}; echo "$line"`;
  const questions = [
    'id -u',
    `uname -snr; ${firstLine('/proc/sys/kernel/random/boot_id')}; ${firstLine('/proc/1/stat')}`,
    'echo "$HOME"',
    'echo "$SHELL"',
    'echo "$YASH_VERSION"',
    'echo "${SSH_ORIGINAL_COMMAND+forced}"',
    'kill -0 -$PPID 2>/dev/null && echo leads',
    `cat /proc/$PPID/environ 2>/dev/null || { ${listVariables(`"${marker}"+`)}; }`,
  ];
  const divider = `echo "${marker}"-`;
  return `sh -c '${questions.map((question) => `${divider}; ${question}; `).join('')}${divider}'`;
}

export function parseProbe(output: string, marker: string): Login | undefined {
  const fields = output.split(`${marker}-\n`).slice(1, -1);
  const listed = fields.pop();
  const [uid, system = '', home = '', shell = '', yash, forced, leads] = fields.map((field) =>
    field.trim(),
  );
  if (listed === undefined || leads === undefined) return undefined;
  const variables = listed.includes('\0') ? listed : withoutRcWork(listed, `${marker}+`);

  const [names = '', bootId, init = ''] = system.split('\n');
  const [kernel = '', , release = ''] = names.split(' ');
  const initStartedAt = init.slice(init.lastIndexOf(')')).split(' ')[START_TIME_FIELD];
  const first = variables.includes('\0')
    ? variables.split('\0').filter((entry) => /^[A-Za-z_]\w*=/.test(entry))
    : undefined;
  // Some rc files point SHELL at another shell, but sshd runs the one from the account.
  const firstShell = first?.find((entry) => entry.startsWith('SHELL='))?.slice('SHELL='.length);
  // `command` keeps a read-only name from ending the shell.
  const exports = first?.length ? sh`command export ${first}` : sh`command eval ${variables}`;
  const locale = /(?:^|\0|export )LC_ALL=["']?([\w.@-]+)/.exec(variables)?.[1];
  return {
    facts: {
      dialect: 'posix',
      uid: Number.parseInt(uid ?? '', 10),
      kernel,
      release,
      home: home || '/',
      shell: (firstShell ?? shell) || '/bin/sh',
    },
    firstShell,
    boot: [names, bootId, initStartedAt].join(' '),
    forced: forced !== '',
    needsLocale: yash !== '',
    leadsGroup: leads !== '',
    restoreLocale: locale === undefined ? sh`unset LC_ALL` : sh`export LC_ALL=${locale}`,
    environment: sh`${exports} 2>/dev/null`,
  };
}

/** The login's variables for a script, which reads no rc file and so keeps the `PATH` that they made. */
export function scriptEnvironment(login: Login): Script {
  return sh`_mcp_path=$PATH; ${login.environment}; PATH=$_mcp_path`;
}
