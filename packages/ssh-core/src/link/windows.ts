import type { ClientChannel } from 'ssh2';
import { WINDOW } from '../wire/internals.js';
import type { Transport } from '../wire/transport.js';

const MIB = 1024 * 1024;
const WIDEST = 16 * MIB;
/** A window of this many round trips' worth lets the rate rise, and keeps other channels' wait short. */
const ROUND_TRIPS = 3;
const SMALLEST_GRANT = 256 * 1024;
/** Within this round trip, the usual window is more than the ciphers can fill. */
const SHORT_LINK_MS = 3;

/** What all the channels of this process may still take, beyond the usual window of each. */
let spareBytes = 128 * MIB;

/**
 * Widens a channel's window to what its reader takes in a few round trips, so that a long link
 * stays full. A slow link or a slow reader takes little, and keeps the usual window. More would do
 * harm: sshd reads ahead as far as the window goes, into a buffer that it copies each time it grows.
 * Call it once the channel has a reader, since it listens for data.
 */
export function fitWindow(transport: Transport, channel: ClientChannel): void {
  const period = { start: performance.now(), bytes: 0 };
  let wanted = 0;
  let borrowed = 0;
  let stopListening: (() => void) | undefined;

  const borrow = (bytes: number): void => {
    spareBytes += borrowed - bytes;
    borrowed = bytes;
  };
  const giveBack = (): void => {
    borrow(0);
    channel.off('data', onRead);
    stopListening?.();
  };
  const onRead = ({ length }: Buffer): void => {
    const [now, roundTripMs] = [performance.now(), transport.shortestTripMs];
    period.bytes += length;
    if (now - period.start >= roundTripMs) {
      const eachRoundTrip = (period.bytes * roundTripMs) / (now - period.start);
      const widest = roundTripMs > SHORT_LINK_MS ? WIDEST : WINDOW;
      wanted = Math.min(Math.floor(ROUND_TRIPS * eachRoundTrip), widest);
      Object.assign(period, { start: now, bytes: 0 });
    }
    if (transport.loss || (wanted <= WINDOW && borrowed === 0)) return;
    stopListening ??= transport.onLost.add(giveBack);

    // A window cannot be taken back, so what is promised or unread stays borrowed until it is read.
    const unread = channel.readableLength + channel.stderr.readableLength;
    const held = transport.internals.windowOf(channel) + unread;
    const room = Math.min(wanted, WINDOW + borrowed + spareBytes) - held;
    const grant = room >= SMALLEST_GRANT ? room : 0;
    borrow(Math.min(Math.max(held + grant - WINDOW, 0), borrowed + spareBytes));
    if (grant > 0) transport.internals.widenWindow(channel, grant);
  };
  channel.on('data', onRead).once('end', giveBack);
}
