import { Readable, Writable } from 'node:stream';
import { deferred } from '../deferred.js';
import { printable } from '../printable.js';
import type { Channel, ChannelEnd, LinkInfo } from './types.js';
import type { TerminalSize } from '../wire/types.js';
import { mayRequest, outputEnded } from '../wire/internals.js';
import type { Link } from './link.js';
import type { Slot } from './slot.js';
import { fitWindow } from './windows.js';

export class ProgramChannel implements Channel {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  readonly link: LinkInfo;
  readonly #link: Link;
  readonly #slot: Slot;
  readonly #exited = deferred<ChannelEnd>();
  readonly #closed = deferred<ChannelEnd>();
  #status: ChannelEnd | undefined;
  #cutShort: ChannelEnd | undefined;
  #openOutputs = 2;
  #discarding = false;
  #pendingWrite: (() => void) | undefined;

  constructor(link: Link, slot: Slot) {
    this.link = link.info;
    this.#link = link;
    this.#slot = slot;
    this.stdin = this.#input();
    this.stdout = this.#output(slot.channel);
    this.stderr = this.#output(slot.channel.stderr);
    fitWindow(link.transport, slot.channel);
    slot.channel.on('exit', (code: number | null, signal?: string) => {
      this.#settle(
        code === null
          ? { kind: 'signalled', signal: printable(signal ?? '') }
          : { kind: 'exited', code },
      );
    });
    slot.onGone.add(() => this.#onGone());
    slot.onClosing.add(() => this.#abandon());
  }

  get exited(): Promise<ChannelEnd> {
    return this.#cutShort ? Promise.resolve(this.#cutShort) : this.#exited.promise;
  }

  get closed(): Promise<ChannelEnd> {
    return this.#closed.promise;
  }

  signal(name: 'TERM' | 'KILL' | 'INT' | 'HUP'): void {
    if (!mayRequest(this.#slot.channel)) return;
    this.#link.transport.internals.signal(this.#slot.channel, name);
    this.#link.pulse.expectReply();
  }

  resize(size: TerminalSize): void {
    if (mayRequest(this.#slot.channel))
      this.#link.transport.internals.resize(this.#slot.channel, size);
  }

  claim(): boolean {
    if (!this.#slot.open || this.#status || !this.#link.healthy) return false;
    this.#slot.mark('busy');
    return true;
  }

  standBy(): void {
    this.#slot.mark('standby');
  }

  release(): void {
    this.#discard();
    this.#slot.mark('released');
  }

  close(): void {
    // Giving up on a program is often the first sign of a dead link.
    if (this.#slot.state === 'busy' && !this.#status) this.#link.pulse.probe();
    this.#slot.close();
    this.#abandon();
  }

  /** ssh2's stream is never ended, since it would then close before the status has come. */
  #input(): Writable {
    const { channel } = this.#slot;
    const stdin = new Writable({
      write: (chunk: Buffer, _encoding, callback) => {
        if (!this.#slot.open) {
          callback();
          return;
        }
        this.#pendingWrite = callback;
        this.#link.pulse.expectReply();
        channel.write(chunk, () => this.#finishWrite());
      },
      final: (callback) => {
        channel.eof();
        callback();
      },
    });
    return stdin.on('error', () => undefined);
  }

  #output(source: Readable): Readable {
    const output = new Readable({ read: () => void source.resume() });
    source.on('end', () => output.push(null));
    source.on('data', (chunk: Buffer) => {
      if (!this.#discarding && !output.destroyed && !output.push(chunk)) source.pause();
    });
    return output
      .on('error', () => undefined)
      .on('close', () => {
        source.resume();
        this.#openOutputs--;
        this.#closeIfDone();
      });
  }

  #finishWrite(): void {
    const callback = this.#pendingWrite;
    this.#pendingWrite = undefined;
    callback?.();
  }

  #discard(): void {
    this.#discarding = true;
    const { channel } = this.#slot;
    for (const stream of [channel, channel.stderr, this.stdout, this.stderr]) stream.resume();
  }

  #abandon(): void {
    this.#discard();
    this.stdout.push(null);
    this.stderr.push(null);
    this.#openOutputs = 0;
    this.#finishWrite();
    this.#settle({ kind: 'no-status' });
  }

  #onGone(): void {
    const { loss } = this.#link.transport;
    const end: ChannelEnd = loss
      ? { kind: 'link-lost', reason: loss.message }
      : { kind: 'no-status' };
    if (loss && !outputEnded(this.#slot.channel)) this.#cutShort = end;
    this.#finishWrite();
    this.#settle(end);
  }

  #settle(status: ChannelEnd): void {
    this.#exited.resolve((this.#status ??= status));
    this.#closeIfDone();
  }

  #closeIfDone(): void {
    if (this.#status && this.#openOutputs <= 0)
      this.#closed.resolve(this.#cutShort ?? this.#status);
  }
}
