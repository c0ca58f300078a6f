import { expect, test } from 'vitest';
import { gcmPacket } from '../src/wire/gcm-packet.js';

const paddingOf = (packet) => packet.subarray(-packet[4]);

test.for([0, 32_768])('a packet of %i bytes or a few more is whole blocks, padded', (least) => {
  for (let payload = least; payload < least + 40; payload++) {
    const packet = gcmPacket(payload);
    expect(packet.readUInt32BE()).toBe(packet.length - 4);
    expect(packet.readUInt32BE() % 16).toBe(0);
    expect(packet[4]).toBe(packet.length - 5 - payload);
    expect(packet[4]).toBeGreaterThanOrEqual(4);
    expect(packet[4]).toBeLessThan(20);
  }
});

test('no padding comes twice, through many refills of the stock', () => {
  const paddings = Array.from({ length: 2000 }, () => paddingOf(gcmPacket(12)).toString('hex'));
  expect(new Set(paddings).size).toBe(2000);
});
