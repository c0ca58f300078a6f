import type { HostSettings } from '../config/types.js';
import { listAgentKeys } from './agent.js';
import type { Keyring, NamedKey } from './keyring.js';
import type { Person } from './person.js';
import { noPassphrase } from './private-key.js';
import { isCertificate, plainKey } from './public-key.js';
import { Unusable, type Identity } from './types.js';
import { SSH_ADVICE } from '../hints.js';

const AGENT_HINT = `${SSH_ADVICE.agent}, or set IdentityAgent in ssh config.`;

interface IdentitySources {
  settings: HostSettings;
  keyring: Keyring;
  person: Person;
  /** Whether to offer the keys that the caller, ssh config or the defaults name. */
  namedKeys: boolean;
  /** `named` lets the agent sign only for named keys. */
  agentKeys: 'all' | 'named' | 'none';
  signal: AbortSignal;
  onSkip: (credential: string, problem: Unusable) => void;
}

/** The identities to offer, in order. The agent is not contacted until it is needed. */
export async function* findIdentities(sources: IdentitySources): AsyncGenerator<Identity> {
  const { settings, keyring, onSkip } = sources;
  let listing: Promise<Identity[]> | undefined;
  const agent = (): Promise<Identity[]> => (listing ??= listAgent(sources));
  const certificates = readCertificates(sources);
  const withCertificates = (identity: Identity): Identity[] => [
    ...[...certificates]
      .filter(([, blob]) => plainKey(blob).equals(identity.blob))
      .map(([label, blob]) => ({ ...identity, label, blob })),
    identity,
  ];

  const keys = sources.namedKeys ? keyring.keys() : [];
  for await (const named of settings.agentSocket ? likeliestFirst(keys, agent) : keys) {
    if (named.certificate) certificates.set(`certificate of ${named.label}`, named.certificate);
    try {
      const identity = await signerFor(named, agent, sources.person);
      yield* withCertificates(identity);
      if (settings.agentSocket) yield* certificatesOf(identity, await agent());
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      onSkip(named.label, error);
    }
  }
  if (sources.agentKeys !== 'all') return;
  for (const identity of await agent()) yield* withCertificates(identity);
}

/** After the first key come those that the agent holds too. ssh prefers them, and a server allows few tries. */
async function* likeliestFirst(
  [first, ...rest]: NamedKey[],
  agent: () => Promise<Identity[]>,
): AsyncGenerator<NamedKey> {
  if (first) yield first;
  const held = rest.length > 1 ? await agent() : [];
  const isHeld = ({ publicBlob }: NamedKey): boolean =>
    held.some(({ blob }) => publicBlob?.equals(blob));
  yield* new Set([...rest.filter(isHeld), ...rest]);
}

async function signerFor(
  { label, key, publicBlob }: NamedKey,
  agent: () => Promise<Identity[]>,
  person: Person,
): Promise<Identity> {
  const needsHelp = key instanceof Unusable || key.encrypted || key.problem;
  if (needsHelp && publicBlob) {
    const held = (await agent()).find(({ blob }) => blob.equals(publicBlob));
    if (held) return { ...held, label: `${label} (through the agent)` };
  }
  if (key instanceof Unusable) throw key;
  if (key.problem) throw key.problem;
  if (key.locked && !person.present) throw noPassphrase();
  const open = (): ReturnType<typeof key.open> =>
    key.open(() => person.ask('passphrase', `Passphrase for ${label}:`));
  return {
    label,
    // A person is asked only for a key that the server will take.
    blob: (key.locked ? publicBlob : key.publicBlob) ?? (await open()).blob,
    costly: key.encrypted,
    sign: async (data, algorithm) => (await open()).sign(data, algorithm),
  };
}

function certificatesOf(identity: Identity, held: Identity[]): Identity[] {
  return held.filter(({ blob }) => isCertificate(blob) && plainKey(blob).equals(identity.blob));
}

function readCertificates({ keyring, onSkip }: IdentitySources): Map<string, Buffer> {
  const certificates = new Map<string, Buffer>();
  for (const [path, blob] of keyring.certificates()) {
    if (blob && isCertificate(blob)) certificates.set(`certificate ${path}`, blob);
    else onSkip(`certificate ${path}`, new Unusable('it is missing, or is not a certificate'));
  }
  return certificates;
}

async function listAgent(sources: IdentitySources): Promise<Identity[]> {
  if (sources.agentKeys === 'none') return [];
  try {
    const socket = sources.settings.agentSocket;
    if (!socket)
      throw new Unusable('neither SSH_AUTH_SOCK nor IdentityAgent names one', AGENT_HINT);
    const keys = await listAgentKeys(socket, sources.signal);
    if (keys.length === 0) throw new Unusable('it holds no keys', 'Load a key with `ssh-add`.');
    return keys;
  } catch (error) {
    if (!(error instanceof Unusable)) throw error;
    sources.onSkip('agent', error);
    return [];
  }
}
