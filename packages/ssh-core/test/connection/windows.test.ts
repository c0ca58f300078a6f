import { startRelay, startSshd } from '@mcp-ssh/test-lab';
import { useTarget } from '@mcp-ssh/test-lab/vitest';
import { EventEmitter } from 'node:events';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { fitWindow } from '../../src/link/windows.js';
import { Listeners } from '../../src/listeners.js';
import { Transport } from '../../src/wire/transport.js';
import { open } from '../support.js';

const MIB = 1024 * 1024;
const PACKET = Buffer.alloc(32 * 1024);

describe('on a simulated clock', () => {
  const onLost = new Listeners();
  const internals = {
    windowOf: (channel) => channel.window,
    widenWindow: (channel, bytes) => (channel.window += bytes),
  };
  let now = 0;
  afterEach(() => {
    onLost.emit();
  });

  /** Channels that are each read at `bytesEachTrip`, or as fast as their windows allow. */
  function download(count, bytesEachTrip, channels = [], shortestTripMs = 50) {
    vi.stubGlobal('performance', { now: () => now });
    while (channels.length < count) {
      const empty = { readableLength: 0 };
      const channel = Object.assign(new EventEmitter(), empty, { stderr: empty, window: 2 * MIB });
      fitWindow({ internals, onLost, shortestTripMs }, channel);
      channels.push(channel);
    }
    for (let trip = 0; trip < 6; trip++, now += shortestTripMs) {
      for (const channel of channels) {
        for (let left = Math.min(bytesEachTrip, channel.window); left > 0; left -= PACKET.length) {
          channel.window -= PACKET.length;
          channel.emit('data', PACKET);
          // As ssh2 does.
          if (channel.window <= MIB) channel.window = 2 * MIB;
        }
      }
    }
    vi.unstubAllGlobals();
    return channels;
  }
  const beyondUsual = (channels) =>
    channels.reduce((sum, { window }) => sum + Math.max(window - 2 * MIB, 0), 0);

  test('a slow link or reader keeps the usual window', () => {
    expect(beyondUsual(download(1, MIB / 2))).toBe(0);
  });

  test('a short link keeps it too, however fast it is read', () => {
    expect(beyondUsual(download(1, Infinity, [], 1))).toBe(0);
  });

  test('a fast one gets the widest, and returns it as it slows down', () => {
    const channels = download(1, Infinity);
    expect(channels[0].window).toBeGreaterThan(15 * MIB);
    expect(channels[0].window).toBeLessThanOrEqual(16 * MIB);
    for (let round = 0; round < 6; round++) download(1, MIB / 2, channels);
    expect(beyondUsual(channels)).toBe(0);
  });

  test('what is unread counts against the window', () => {
    const channels = download(1, MIB / 2);
    channels[0].readableLength = 12 * MIB;
    expect(download(1, Infinity, channels)[0].window).toBeLessThanOrEqual(4 * MIB);
  });

  test('200 channels share one budget, which their end frees', () => {
    const channels = download(200, Infinity);
    expect(beyondUsual(channels)).toBeGreaterThan(100 * MIB);
    expect(beyondUsual(channels)).toBeLessThanOrEqual(128 * MIB);
    for (const channel of channels) channel.emit('end');
    expect(beyondUsual(download(1, Infinity))).toBeGreaterThan(13 * MIB);
  });
});

const target = useTarget(() => startSshd({ shell: 'dash' }));
const relay = useTarget(() => startRelay(target, { roundTripMs: 50 }));

test('the login, each session and each forwarded connection time the link', async (context) => {
  const noted = vi.spyOn(Transport.prototype, 'noteRoundTrip');
  context.onTestFinished(() => noted.mockRestore());
  const connection = await open(context, relay);
  const counts = [noted.mock.calls.length];
  for (const channel of await Promise.all([connection.exec(':'), connection.exec(':')]))
    channel.close();
  counts.push(noted.mock.calls.length);
  (await connection.openTcp('127.0.0.1', target.port)).destroy();
  counts.push(noted.mock.calls.length);
  expect(counts[0]).toBeGreaterThan(0);
  expect(new Set(counts).size).toBe(3);
  expect(noted.mock.contexts[0].shortestTripMs).toBe(Math.min(...noted.mock.calls.flat()));
});

test('a reader that stops holds the host back, and then gets every byte', async (context) => {
  const connection = await open(context, relay);
  const channel = await connection.exec(`head -c ${48 * MIB} /dev/zero`);
  channel.stderr.resume();
  let read = 0;
  let hasStopped = false;
  for await (const { length } of channel.stdout) {
    read += length;
    if (hasStopped || read < 16 * MIB) continue;
    hasStopped = true;
    for (let trip = 0; trip < 6; trip++) await connection.ping();
    expect((await relay.stats()).bytes.toClient).toBeLessThan(read + 19 * MIB);
  }
  expect(read).toBe(48 * MIB);
  expect(await channel.closed).toEqual({ kind: 'exited', code: 0 });
});
