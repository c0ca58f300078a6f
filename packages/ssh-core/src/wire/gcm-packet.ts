import { randomFillSync } from 'node:crypto';

const BLOCK_BYTES = 16;
const LEAST_PADDING = 4;
const HEADER_BYTES = 5;

const random = Buffer.alloc(4096);
let used = random.length;

/**
 * An AES-GCM packet (RFC 5647) that lacks only its payload. Its padding comes from a stock, since
 * asking for a few random bytes takes half as long as encrypting a full packet.
 */
export function gcmPacket(payloadBytes: number): Buffer {
  const length = Math.ceil((1 + payloadBytes + LEAST_PADDING) / BLOCK_BYTES) * BLOCK_BYTES;
  const padding = length - 1 - payloadBytes;
  if (used + padding > random.length) {
    randomFillSync(random);
    used = 0;
  }
  const packet = Buffer.allocUnsafe(4 + length);
  packet.writeUInt8(padding, packet.writeUInt32BE(length));
  used += random.copy(packet, HEADER_BYTES + payloadBytes, used, used + padding);
  return packet;
}
