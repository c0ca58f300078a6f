import type { ClientChannel } from 'ssh2';
import { abortError, onAbort, type Abortable } from '../deadline.js';
import { deferred, type Deferred } from '../deferred.js';
import type { SshError } from '../errors.js';
import { Listeners } from '../listeners.js';
import { channelId } from '../wire/internals.js';
import type { Transport } from '../wire/transport.js';
import { Slot, SPARE_KINDS } from './slot.js';

/** For this long after a channel has closed, the server may still count it. */
const LATE_FREE_MS = 500;
const FIRST_RECHECK_MS = 250;
const LAST_RECHECK_MS = 8000;
/** How long a standby shell or an SFTP server may take to end, once it is closed. */
const SLOW_END_MS = 3500;
/** A request that has queued this long is taken to be behind programs that wait or hang. */
const STARVED_MS = 1000;

/** What a request gets that is not to wait for a slot on this link any longer. */
export const NO_SLOT = Symbol('no slot');
export type NoSlot = typeof NO_SLOT;

/**
 * `queue` waits its turn, and `first` goes ahead. `prompt` goes ahead too, but gets nothing unless a
 * slot is free or a spare channel can give way. `spare` gets nothing unless a slot is free.
 */
export type Urgency = 'queue' | 'first' | 'prompt' | 'spare';

interface SlotRequest extends Deferred<Slot | undefined> {
  urgency: Urgency;
  order: number;
  refusals: number;
  madeAt: number;
}

/** Hands out a link's session channels, and learns from refusals how many the server allows. */
export class Slots {
  readonly onChange = new Listeners();
  /** Fires when the server refuses although no channel is open. True if it has ever allowed one. */
  readonly onExhausted = new Listeners<boolean>();
  /** Fires again and again while a request has queued for too long. True if that one is urgent. */
  readonly onStarved = new Listeners<boolean>();
  readonly #transport: Transport;
  readonly #held = new Map<number, Slot>();
  readonly #givingWay = new Set<Slot>();
  readonly #shouldEndBy = new WeakMap<Slot, number>();
  readonly #opening = new Set<SlotRequest>();
  readonly #wanted = new Set<SlotRequest>();
  #queue: SlotRequest[] = [];
  #unused: Slot | undefined;
  #limit = Infinity;
  #peak = 0;
  #count = 0;
  #lastFreed = -Infinity;
  #recheck: NodeJS.Timeout | undefined;
  #recheckMs = FIRST_RECHECK_MS;
  #queueWatch: NodeJS.Timeout | undefined;

  constructor(transport: Transport) {
    this.#transport = transport;
    transport.internals.watch('CHANNEL_CLOSE', (id) => this.#free(id));
    transport.onLost.add(() => {
      clearTimeout(this.#recheck);
      clearInterval(this.#queueWatch);
      for (const slot of this.#held.values()) slot.end();
      this.#held.clear();
    });
  }

  get held(): Slot[] {
    return [...this.#held.values()];
  }

  async take(urgency: Urgency, { signal }: Abortable = {}): Promise<Slot | undefined> {
    if (signal?.aborted) throw abortError(signal, 'waiting for a channel');
    if (urgency === 'spare' && (this.#queue.length > 0 || !this.#hasRoom())) return undefined;
    const order = ++this.#count - (urgency === 'queue' ? 0 : Number.MAX_SAFE_INTEGER);
    const madeAt = performance.now();
    const request: SlotRequest = {
      ...deferred<Slot | undefined>(),
      urgency,
      order,
      refusals: 0,
      madeAt,
    };
    this.#wanted.add(request);
    const stopListening = onAbort(signal, () => {
      if (signal) this.#withdraw(request).reject(abortError(signal, 'waiting for a channel'));
    });
    this.#enqueue(request);
    return request.promise.finally(stopListening);
  }

  /** Keeps a channel on which nothing was started for the next caller, who saves a round trip. */
  giveBack(slot: Slot): void {
    if (this.#unused || !this.#transport.keepsUnusedChannels) {
      slot.close();
      return;
    }
    this.#unused = slot;
    slot.mark('standby');
  }

  rejectWaiting(error: SshError): void {
    for (const request of this.#wanted) this.#withdraw(request).reject(error);
  }

  /** Gives nothing to all who queue, so that they look elsewhere. */
  turnAway(): void {
    for (const request of [...this.#queue]) this.#withdraw(request).resolve(undefined);
  }

  #watchQueue(): void {
    const [next] = this.#queue;
    if (next && performance.now() - next.madeAt >= STARVED_MS)
      this.onStarved.emit(next.urgency !== 'queue');
    if (this.#wanted.size > 0) return;
    clearInterval(this.#queueWatch);
    this.#queueWatch = undefined;
  }

  #withdraw(request: SlotRequest): SlotRequest {
    this.#wanted.delete(request);
    if (this.#queue.includes(request)) this.#queue.splice(this.#queue.indexOf(request), 1);
    return request;
  }

  #hasRoom(): boolean {
    return this.#unused?.open === true || (this.#isWithinLimit() && this.#isWithinShare());
  }

  #isWithinLimit(): boolean {
    return this.#held.size + this.#opening.size < this.#limit;
  }

  /** Released channels do not count, since fairness is no reason to end a background program. */
  #isWithinShare(): boolean {
    const counted = this.held.filter(({ state }) => state !== 'released');
    return counted.length + this.#opening.size < this.#transport.sessionShare();
  }

  #enqueue(request: SlotRequest): void {
    const before = this.#queue.findLastIndex(({ order }) => order < request.order);
    if (this.#wanted.has(request)) this.#queue.splice(before + 1, 0, request);
    this.#advance();
  }

  #advance(): void {
    if (this.#transport.loss) return;
    while (this.#queue.length > 0 && this.#hasRoom()) this.#serveNext();
    this.#makeRoom();
    if (this.#queue.length === 0) return;
    this.#queueWatch ??= setInterval(() => this.#watchQueue(), STARVED_MS / 10).unref();
    this.#recheck ??= setTimeout(() => {
      // The limit may have been guessed too low, and what was asked to give way may be stuck.
      this.#recheck = undefined;
      this.#recheckMs = Math.min(2 * this.#recheckMs, LAST_RECHECK_MS);
      this.#givingWay.clear();
      if (this.#isWithinShare()) this.#serveNext();
      this.#advance();
    }, this.#recheckMs).unref();
  }

  #makeRoom(): void {
    for (let next; (next = this.#queue[this.#givingWay.size]);) {
      const kinds = SPARE_KINDS.filter((kind) => kind !== 'released' || !this.#isWithinLimit());
      const spare = kinds.flatMap((kind) => this.held.filter(({ state }) => state === kind))[0];
      // Closing a released channel may end a background program, which is worth a short wait.
      if (spare?.state === 'released' && next.urgency === 'queue' && this.#oneIsEnding()) return;
      if (spare) {
        if (spare.state !== 'released')
          this.#shouldEndBy.set(spare, performance.now() + SLOW_END_MS);
        this.#givingWay.add(spare);
        spare.close();
      } else if (next.urgency === 'prompt') this.#withdraw(next).resolve(undefined);
      else return;
    }
  }

  #oneIsEnding(): boolean {
    return this.held.some((slot) => performance.now() < (this.#shouldEndBy.get(slot) ?? 0));
  }

  #serveNext(): void {
    const request = this.#queue.shift();
    if (!request) return;
    const unused = this.#unused;
    this.#unused = undefined;
    if (unused?.open) {
      unused.mark('busy');
      this.#withdraw(request).resolve(unused);
      return;
    }
    const askedAt = performance.now();
    this.#opening.add(request);
    this.#transport.internals.openSession((error, channel) => {
      if (this.#transport.loss) return;
      // A close that arrived after we asked was still counted too.
      if (error) this.#refused(request, askedAt - this.#lastFreed < LATE_FREE_MS);
      else {
        this.#transport.noteRoundTrip(performance.now() - askedAt);
        this.#opened(request, channel);
      }
    });
  }

  #opened(request: SlotRequest, channel: ClientChannel): void {
    const slot = new Slot(channel, () => this.#changed());
    this.#opening.delete(request);
    this.#held.set(channelId(channel), slot);
    const count = this.held.filter(({ state }) => state !== 'gone').length;
    this.#peak = Math.max(this.#peak, count);
    if (count > this.#limit) [this.#limit, this.#recheckMs] = [Infinity, FIRST_RECHECK_MS];
    if (this.#wanted.delete(request)) request.resolve(slot);
    else this.giveBack(slot);
    this.#advance();
  }

  #refused(request: SlotRequest, justFreed: boolean): void {
    this.#limit = Math.max(1, justFreed ? this.#peak : this.#held.size);
    if (request.urgency === 'spare') this.#withdraw(request).resolve(undefined);
    else if (!justFreed && this.#held.size === 0) this.onExhausted.emit(this.#peak > 0);
    const retry = (): void => {
      this.#opening.delete(request);
      this.#enqueue(request);
    };
    if (justFreed && request.refusals++ > 0)
      setTimeout(retry, Math.min(2 ** request.refusals, 100));
    else retry();
  }

  #free(id: number): void {
    const slot = this.#held.get(id);
    if (!slot) return;
    this.#lastFreed = performance.now();
    slot.end();
    // ssh2 has yet to answer the close, and the server counts the channel until then.
    queueMicrotask(() => {
      this.#held.delete(id);
      this.#givingWay.delete(slot);
      this.#changed();
    });
  }

  #changed(): void {
    this.#advance();
    this.onChange.emit();
  }
}
