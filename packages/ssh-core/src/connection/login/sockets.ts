import { once } from 'node:events';
import { createConnection, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { HostSettings } from '../../config/types.js';
import { messageOf, SshError } from '../../errors.js';
import { describeTarget } from './handshake-error.js';

const FAMILIES = { any: 0, inet: 4, inet6: 6 };
const UNKNOWN_NAME = 'Check the spelling, or give the host a HostName in ssh config.';
const HINTS: Record<string, string> = {
  ENOTFOUND: UNKNOWN_NAME,
  EAI_AGAIN: UNKNOWN_NAME,
  ECONNREFUSED: 'Check the port, and that the SSH server is running.',
};

/** Every socket reads into this. Node's own reads take 64 KiB, which is only two packets of a download. */
const scratch = Buffer.allocUnsafeSlow(1024 * 1024);

export async function openSocket(settings: HostSettings, signal: AbortSignal): Promise<Duplex> {
  const socket: Socket = createConnection({
    host: settings.hostname,
    port: settings.port,
    family: FAMILIES[settings.addressFamily],
    noDelay: true,
    keepAlive: true,
    // Node drops an attempt when it tries the next address, and its own 250 ms is short of far hosts.
    autoSelectFamilyAttemptTimeout: 2000,
    onread: {
      buffer: scratch,
      callback: (length) => socket.push(Buffer.from(scratch.subarray(0, length))),
    },
  });
  try {
    await once(socket, 'connect', { signal });
    return socket;
  } catch (error) {
    socket.on('error', () => undefined).destroy();
    const { code = '' } = error as NodeJS.ErrnoException;
    const reason = messageOf(error) || code;
    throw new SshError('ECONN', `Could not connect to ${describeTarget(settings)}: ${reason}`, {
      hint: hintFor(code),
      details: { errno: code },
      cause: error,
    });
  }
}

export function hintFor(code: string): string {
  const usual = HINTS[code] ?? 'Check the address, the network and any VPN or firewall.';
  return code === 'EHOSTUNREACH' && process.platform === 'darwin'
    ? `${usual} macOS also says this until the app that started this program is allowed under Privacy & Security, Local Network.`
    : usual;
}
