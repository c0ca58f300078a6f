import { unlessAborted, type Channel } from '@mcp-ssh/ssh-core';
import { RemoteError } from '../../errors.js';
import { lines, sh, type Script } from '../../shell/script.js';
import { linkLostBeforeSending } from '../not-sent.js';
import { scriptEnvironment } from '../posix/login.js';
import { encodeScript, RETURN_TO_START } from '../posix/reader.js';
import type { Reader, Readers } from '../posix/readers.js';
import { currentUmask } from '../posix/umask.js';
import { excerpt, readPreamble } from '../preamble.js';
import type { Elevation, LaunchRequest } from '../types.js';
import { Dialogue } from './dialogue.js';
import type { Refusal } from './refusal.js';
import { holdOnTerminal } from './terminal-elevation.js';

/** A reader that has greeted after a dialogue. */
export interface Greeted {
  channel: Channel;
  /** The root of the tree that its script will run in. */
  pid: number;
  dialogue: Dialogue;
  /** What came on stdout before the greeting. */
  heard: string;
}

export interface Talk {
  /** Ends in a reader's greeting, or exits. */
  script: (dialogue: Dialogue) => Script;
  turns: number;
  /** Whether the prompts need a terminal, even if the command has none. */
  needsTerminal: boolean;
}

/** One request's way to another user. It may take several dialogues, and each uses up a reader. */
export class Attempt {
  readonly elevation: Elevation;
  readonly request: LaunchRequest;
  readonly #readers: Readers;
  #unused: Reader | undefined;

  constructor(readers: Readers, first: Reader, elevation: Elevation, request: LaunchRequest) {
    this.elevation = elevation;
    this.request = request;
    this.#readers = readers;
    this.#unused = first;
  }

  /** Waits for the answer, and closes the channel unless it is a yes. */
  async talk(talk: Talk): Promise<Greeted | Refusal> {
    const { channel, pid, answer } = await this.begin(talk);
    const settled = await this.settle(channel, answer);
    if (!('cause' in settled)) return settled;
    try {
      // PAM would count the end of input as a wrong password, and a few of those lock the account.
      if (settled.cause === 'unanswered') await this.runPlain(sh`kill -KILL -${pid} ${pid}; exit`);
    } finally {
      channel.close();
    }
    if (settled.cause === 'wrong-password') return settled;
    const end = await unlessAborted(channel.exited, this.request.signal, 'waiting for sudo');
    if (end.kind === 'link-lost') throw linkLostBeforeSending(end.reason);
    return settled;
  }

  /** Starts a dialogue without waiting for it. */
  async begin(
    talk: Talk,
  ): Promise<{ channel: Channel; pid: number; answer: Promise<Greeted | Refusal> }> {
    const { pty } = this.request;
    const reader = await this.#take(pty);
    const { channel, pid } = reader;
    const readsTerminal = pty !== undefined;
    const dialogue = new Dialogue({
      password: this.elevation.password,
      turns: talk.turns,
      readsTerminal,
      asksOnTerminal: readsTerminal || talk.needsTerminal,
    });
    if (talk.needsTerminal && !pty) {
      return { channel, pid, answer: this.#besideTerminal(reader, dialogue, talk) };
    }
    const script = lines(this.#preparation(reader), talk.script(dialogue));
    channel.stdin.write(encodeScript(script, readsTerminal));
    const answer = dialogue
      .hold(channel)
      .then((held) => ('cause' in held ? held : { channel, pid, dialogue, ...held }));
    return { channel, pid, answer };
  }

  /** Closes `channel` if the wait for `answer` is given up. */
  async settle<T>(channel: Channel, answer: Promise<T>): Promise<T> {
    try {
      return await unlessAborted(answer, this.request.signal, 'waiting for sudo');
    } catch (error) {
      channel.close();
      throw error;
    }
  }

  /** The stdout of a script that runs as the login. */
  async runPlain(script: Script): Promise<string> {
    const { channel } = await this.#take(undefined);
    channel.stdin.end(encodeScript(script, false));
    channel.stderr.resume();
    const { text } = await this.settle(channel, readPreamble(channel.stdout, /(?!)/));
    channel.close();
    return text;
  }

  close(): void {
    this.#unused?.channel.close();
  }

  async #take(pty: LaunchRequest['pty']): Promise<Reader> {
    const unused = this.#unused;
    if (unused && pty === this.request.pty) {
      this.#unused = undefined;
      return unused;
    }
    // Holding one slot while queueing for another could deadlock, hence `urgent`.
    return started(await this.#readers.take({ signal: this.request.signal, pty, urgent: true }));
  }

  async #besideTerminal(data: Reader, dialogue: Dialogue, talk: Talk): Promise<Greeted | Refusal> {
    const terminal = await this.#take({ cols: 80, rows: 24 });
    const steps = { prepare: this.#preparation(terminal), become: talk.script(dialogue) };
    const held = await holdOnTerminal(data, terminal, dialogue, steps);
    return 'cause' in held ? held : { ...held, pid: terminal.pid, dialogue };
  }

  /** sudo stays in its folder while the command runs, so with a `cwd` it keeps out of the home. */
  #preparation({ login }: Reader): Script {
    const { command, cwd } = this.request;
    // Such a command may be about to unmount a home that hangs, where the rc files are.
    const avoidsHome = typeof command === 'string' && cwd === '/';
    return lines(
      scriptEnvironment(login),
      !avoidsHome && currentUmask(login, this.request, true),
      cwd === undefined && RETURN_TO_START,
    );
  }
}

function started(reader: Reader | { said: string }): Reader {
  if (!('said' in reader)) return reader;
  throw new RemoteError('ENOSUDO', `No shell started for sudo: ${excerpt(reader.said)}`, {
    hint: 'Nothing ran. Where sudo wants a terminal, the host must grant one.',
  });
}
