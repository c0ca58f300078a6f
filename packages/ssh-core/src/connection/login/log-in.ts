import { Socket } from 'node:net';
import { authenticate } from '../../auth/authenticate.js';
import type { Keyring } from '../../auth/keyring.js';
import type { Person } from '../../auth/person.js';
import type { Credentials } from '../../auth/types.js';
import { onAbort, unlessAborted } from '../../deadline.js';
import { SshError } from '../../errors.js';
import type { HostSettings } from '../../config/types.js';
import type { HostKeyCheck, Occasion } from '../../host-keys/index.js';
import { Link } from '../../link/link.js';
import type { HostKeyInfo, LinkInfo } from '../../link/types.js';
import type { Transport } from '../../wire/transport.js';
import type { ConnectOptions } from '../options.js';
import { loadSsh2 } from '../../wire/internals.js';
import { chooseAlgorithms } from './algorithms.js';
import { handshake, type Reach } from './handshake.js';
import { offersCertificate } from './handshake-error.js';
import type { HostTrust } from './host-trust.js';

const KEEPALIVE_MS = 15_000;
const LOOPBACK = /^((::ffff:)?127\.|::1$)/;
export const FORCED_COMMAND = /^Forced command|: key options:.* command\b/;

export interface LoginPlan extends Reach {
  options: ConnectOptions;
  credentials: Credentials;
  keyring: Keyring;
  trust: HostTrust;
  person: Person;
  /** Whether the link is only a way to other hosts. */
  forJump: boolean;
  throughJump: boolean;
}

/** Makes one link on the built-in transport: connects, checks the host key, and only then sends credentials. */
export async function logIn(plan: LoginPlan, signal: AbortSignal): Promise<Link> {
  const { settings, progress } = plan;
  const host = settings.alias;
  const [ssh2, knownHosts] = await Promise.all([loadSsh2(), plan.trust.load()]);
  const algorithms = chooseAlgorithms(ssh2, settings, knownHosts.preferredTypes);
  const { wire, socket, server } = await handshake(ssh2, plan, algorithms, signal);
  const stopListening = onAbort(signal, () => wire.lose('the login was given up'));
  try {
    const started = performance.now();
    // Timed apart from the check of the key, which may wait for a file or a person.
    const answered = server.ready.then(() => performance.now() - started);
    answered.catch(() => undefined);
    const { software } = wire;
    const seen = {
      blob: await wire.hostKey,
      software,
      address: socket instanceof Socket ? (socket.remoteAddress ?? '') : '',
      hasCertificate: offersCertificate(wire),
    };
    const hostKey = await checkHostKey(plan, knownHosts, seen, signal);
    // Only now are its words known to be the host's own.
    server.passNotices((notice) => progress.report({ host, ...notice }));
    const roundTripMs = await answered;
    wire.noteRoundTrip(roundTripMs);

    const info = {
      transport: 'builtin' as const,
      master: undefined,
      software,
      hostKey,
      forcedCommand: false,
      closesEarly: wire.internals.closesEarly,
    };
    wire.internals.takeOver('DEBUG', (_display, text) => {
      info.forcedCommand ||= FORCED_COMMAND.test(text);
    });
    await authenticate(server, {
      ...plan,
      signal,
      keyAlgorithms: algorithms.publicKey,
      onAttempt: (attempt) => progress.report({ kind: 'credential', host, ...attempt }),
    });
    if (wire.loss) throw wire.loss;

    const link = createLink(wire, settings, info, roundTripMs);
    // OpenSSH tells of a forced command before it answers anything. The first program needs this
    // channel anyway, so the wait costs it nothing.
    const slot = wire.isOpenSsh && !plan.forJump ? await link.slots.take('spare') : undefined;
    if (slot) link.slots.giveBack(slot);
    return link;
  } catch (error) {
    const { loss } = wire;
    await wire.close();
    if (!loss || error !== loss) throw error;
    throw new SshError('ECONN', `Lost the link to ${host} during the login: ${loss.message}`, {
      hint: "Try again. The server's log may say why.",
    });
  } finally {
    stopListening();
  }
}

/** What the key exchange has shown of a server. */
interface Seen extends Pick<Occasion, 'hasCertificate' | 'certified'> {
  blob: Buffer;
  software: string;
  /** Its address, if it was reached directly. */
  address: string;
}

export async function checkHostKey(
  { settings, options: { onUnknownHost }, progress }: LoginPlan,
  knownHosts: HostKeyCheck,
  { blob, software, address, ...occasion }: Seen,
  signal: AbortSignal,
): Promise<HostKeyInfo> {
  const { alias: host, hostname, port } = settings;
  progress.report({ kind: 'connected', host, hostname, port, software });
  const hostKey = await knownHosts.verify(blob, {
    ...occasion,
    onLoopback: LOOPBACK.test(address),
    confirm:
      onUnknownHost &&
      ((key) =>
        progress.offTheClock(host, () => {
          const answer = onUnknownHost({ host, hostname, port, ...key, signal });
          return unlessAborted(Promise.resolve(answer), signal, 'waiting for an answer');
        })),
  });
  progress.report({ kind: 'host-key', host, ...hostKey });
  return hostKey;
}

export function createLink(
  transport: Transport,
  settings: HostSettings,
  info: LinkInfo,
  roundTripMs: number,
): Link {
  const { alias, forwardAgentSocket, environment, serverAliveCountMax: countMax } = settings;
  const pulse = {
    intervalMs: settings.serverAliveIntervalMs ?? KEEPALIVE_MS,
    countMax,
    roundTripMs,
  };
  return new Link(transport, { alias, info, pulse, forwardAgentSocket, environment });
}
