import type { Readable } from 'node:stream';
import type { Abortable, Channel, ChannelEnd, Secret, TerminalSize } from '@mcp-ssh/ssh-core';
import type { Script } from '../shell/script.js';
import type { CommandSetting } from '../shell/spell-command.js';

/** Text runs in the account's own shell, as with `ssh host CMD`. A script made with `sh` runs in POSIX `sh`. */
export type Command = string | Script;

/** Which of a command's outputs some bytes came from. */
export type OutputStream = 'stdout' | 'stderr';

/** How to start a command. */
export interface StartOptions extends CommandSetting, Abortable {
  /** Sent to the command, then ended. */
  stdin?: string | Uint8Array | Readable | undefined;
  /** Runs on a terminal. Stderr then arrives on stdout, and lines end in CRLF. */
  pty?: boolean | TerminalSize | undefined;
  /** Whether a timeout or cancel kills the command's whole tree. The default is true. */
  killOnAbort?: boolean | undefined;
}

/** How to run a command to its end. */
export interface ExecOptions extends StartOptions {
  /** One deadline over queueing, reconnecting and running. There is none by default. */
  timeoutMs?: number | undefined;
  /** The most output to keep, over both streams: 16 MiB by default. Past it, the head and tail are kept. */
  maxBytes?: number | undefined;
  /** What the command prints in, such as `gbk` or `utf-16le`. The default is UTF-8. */
  encoding?: string | undefined;
  /** Sees all of the output as it arrives, also what `maxBytes` drops. With `encoding`, it has become UTF-8. */
  onOutput?: ((stream: OutputStream, bytes: Buffer) => void) | undefined;
}

/** How a command ended. `killed` is true only once no process of its tree is left. */
export type ProcessEnd =
  ChannelEnd | { kind: 'timed-out' | 'cancelled'; killed: boolean; message: string };

export interface Output {
  stdout: string;
  stderr: string;
  truncated: boolean;
  /** Set if some of the output did not decode, and became U+FFFD. */
  lossy?: true;
  durationMs: number;
}

/** How a command ended, and what it had printed by then. */
export type Outcome = ProcessEnd & Output;

/** A command that has ended, successfully or not, with its output. */
export interface ExecResult extends Output {
  /** Death by signal n gives 128 + n. A host that sends no status gives 255, as with `ssh`. */
  code: number;
  signal?: string;
  /** Explains a result that could mislead. */
  note?: string;
}

export interface Elevation {
  password?: Secret;
  /** Root by default. */
  user?: string;
  /** Set if nobody asked for it. With no password PAM is then left alone, as it may ring someone's phone. */
  unsolicited?: boolean;
}

/** What the first channel taught us about the account that logged in. Elevation changes none of it. */
export type HostFacts =
  | { dialect: 'posix'; uid: number; kernel: string; release: string; home: string; shell: string }
  | { dialect: 'powershell'; shell: 'cmd' | 'powershell' }
  /** Commands go out exactly as written, and `reason` says why nothing more is possible. */
  | {
      dialect: 'raw';
      reason: string;
      /** Where only a terminal works: the error for all else. */
      refusal?: Error;
    };

/** What this library's own scripts say of themselves. */
export interface Errand {
  /** For sudo's log and `ps`, such as `write /etc/hosts`. Never content or a secret. */
  purpose?: string;
  /** What does the same as the script, where sudoers allows no shell. Its stderr joins its stdout. */
  direct?: DirectCommand;
  /** Set if the umask decides the mode of something that it makes, so that it must be the account's current one. */
  makesFiles?: boolean;
}

/** One deed, as people write it in sudoers. */
export interface DirectCommand {
  /** Programs with their arguments, the best first. */
  spellings: string[][];
  /** The options that may be added, moved or left out to fit a rule. */
  options?: RegExp;
  /** Runs first, as the login. It may exit. */
  prepare?: Script;
}

export interface LaunchRequest extends CommandSetting, Abortable, Errand {
  command: Command;
  pty?: TerminalSize;
  /** Set if no input will come, so nobody can press a key. */
  unattended?: boolean;
  elevation?: Elevation;
  urgent?: boolean;
}

/** `finished` means that the tree had ended by itself before any signal was sent. */
export type KillResult = 'killed' | 'finished' | 'unconfirmed';

/** A command that has been sent, and so may be running. */
export interface Launched {
  channel: Channel;
  /**
   * Resolves once the channel's output is the command's own, or the link is lost. Rejects if the
   * command is known not to have run.
   */
  started: Promise<void>;
  /** Why a status of 0 may not mean that the command ran. */
  doubt?: string;
  kill(signal: AbortSignal): Promise<KillResult>;
}

/** How one kind of host is told to run a command. If `launch` rejects, nothing was sent. */
export interface Dialect {
  readonly facts: HostFacts;
  launch(request: LaunchRequest): Promise<Launched>;
  noteJob?(id: string, isRunning: boolean): void;
}
