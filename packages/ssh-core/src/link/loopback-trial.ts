import type { Address } from '../wire/transport.js';
import type { TcpListener } from './types.js';

/** Only a listener on every address answers here. Outside Linux, nothing does. */
const OTHER_LOOPBACK = '127.0.0.2';

/** What can be tried on a server that has been asked to listen on loopback. */
interface Trials {
  software: string | undefined;
  /** Whether the server's call to that listener's port, at this address, arrives. */
  reaches: (host: string) => Promise<boolean>;
  /** Gives nothing if the server refuses. */
  bind: (address: Address) => Promise<TcpListener | undefined>;
}

/** Whether a server listens only where it is asked to. False also where that cannot be shown. */
export async function keepsToLoopback({ software, reaches, bind }: Trials): Promise<boolean> {
  if (await reaches(OTHER_LOOPBACK)) return false;
  // Dropbear never widens an address, but takes both loopbacks for either.
  if (/^dropbear/i.test(software ?? '')) return true;
  if (await bindsLoopbacksApart(bind)) return true;
  // That fails with no IPv6 too. The first call then decides, if calls arrive at all.
  return (await reaches('127.0.0.1')) && !(await reaches('::1'));
}

/** A server that listens everywhere cannot give one port to two listeners. */
async function bindsLoopbacksApart(bind: Trials['bind']): Promise<boolean> {
  const first = await bind({ host: '127.0.0.1', port: 0 });
  if (!first) return false;
  const second = await bind({ host: '::1', port: first.port }).finally(() => first.close());
  await second?.close();
  return second !== undefined;
}
