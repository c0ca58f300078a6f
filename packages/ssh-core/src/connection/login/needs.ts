import { listAgentKeys } from '../../auth/agent.js';
import type { NamedKey } from '../../auth/keyring.js';
import { keyType } from '../../auth/public-key.js';
import { Unusable } from '../../auth/types.js';
import { hasCode } from '../../errors.js';
import type { LoginPlan } from './log-in.js';

const ONLY_IN_OPENSSH = /sntrup|mlkem|-cert-v01@|^sk-|^umac-/;

/** Why a host needs OpenSSH. */
export interface Need {
  /** Reads like "<host> needs OpenSSH for <reason>". */
  reason: string;
  /** Whether the built-in transport may still get in, with some other credential. */
  optional?: boolean;
  /** The methods that are left to try, where others have been refused. */
  methods?: string;
}

/** What can be told before connecting, so that no failed login is spent on it. */
export async function needInConfig(
  plan: LoginPlan,
  signal: AbortSignal,
): Promise<Need | undefined> {
  const { settings, credentials } = plan;
  const { keywords, prefersKerberos } = settings.openSsh;
  if (keywords.knownhostscommand) return { reason: 'KnownHostsCommand' };
  if (keywords.proxyusefdpass && settings.proxy?.kind === 'command')
    return { reason: 'ProxyUseFdpass' };

  const { auth = 'auto', password, privateKey, privateKeyPath } = credentials;
  if (auth === 'auto' && (password ?? privateKey ?? privateKeyPath) === undefined) {
    if (keywords.pkcs11provider) return { reason: 'PKCS11Provider', optional: true };
    if (prefersKerberos) return { reason: 'Kerberos', optional: true };
  }
  if (auth === 'password' || auth === 'agent' || password !== undefined) return undefined;
  const [first] = plan.keyring.keys();
  const reason = first && whyOnlySshCanUse(first, plan);
  if (!reason) return undefined;
  const held = await agentKeys(plan, signal);
  const agentMayDo = settings.identitiesOnly
    ? held.some((blob) => first.publicBlob?.equals(blob))
    : held.length > 0;
  return agentMayDo ? undefined : { reason, optional: true };
}

/** What a failure of the built-in transport shows. */
export function needAfter(error: unknown, plan: LoginPlan): Need | undefined {
  if (!hasCode(error, 'ECONN', 'EUNSUPPORTED', 'EHOSTKEY', 'EAUTH') || error.details.hop)
    return undefined;
  const { offered = [] } = error.code === 'ECONN' ? error.details : {};
  const { configured = [] } = error.code === 'EUNSUPPORTED' ? error.details : {};
  const algorithm = [...offered, ...configured].find((name) => ONLY_IN_OPENSSH.test(name));
  const hasCertificate = error.code === 'EHOSTKEY' && error.details.certificate;
  if (hasCertificate || algorithm?.includes('-cert-')) return { reason: 'its host certificate' };
  if (algorithm) return { reason: algorithm };
  // A code cannot be used twice, and a person is not asked twice.
  const { auth = 'auto' } = plan.credentials;
  if (error.code !== 'EAUTH' || plan.person.answers > 0 || !['auto', 'key'].includes(auth))
    return undefined;

  const { serverMethods = [], attempts = [] } = error.details;
  const { keywords } = plan.settings.openSsh;
  const keys = serverMethods.includes('publickey') ? plan.keyring.keys() : [];
  const untried = keys.filter(({ label }) =>
    attempts.some(({ credential, outcome }) => credential === label && outcome === 'skipped'),
  );
  const reason =
    untried.map((key) => whyOnlySshCanUse(key, plan)).find(Boolean) ??
    (keywords.pkcs11provider && serverMethods.includes('publickey') && 'PKCS11Provider');
  if (reason) return { reason, optional: true, methods: 'publickey,keyboard-interactive' };
  if (auth === 'auto' && keywords.gssapiauthentication && serverMethods.includes('gssapi-with-mic'))
    return { reason: 'Kerberos', optional: true, methods: 'gssapi-with-mic' };
  return undefined;
}

function whyOnlySshCanUse({ key, publicBlob }: NamedKey, plan: LoginPlan): string | undefined {
  if (key instanceof Unusable) return undefined;
  if (publicBlob && keyType(publicBlob).startsWith('sk-')) return 'a security key';
  return key.locked && plan.settings.openSsh.keywords.usekeychain ? 'UseKeychain' : undefined;
}

async function agentKeys(
  { settings, credentials }: LoginPlan,
  signal: AbortSignal,
): Promise<Buffer[]> {
  if (!settings.agentSocket || credentials.useAgent === false) return [];
  const keys = await listAgentKeys(settings.agentSocket, signal).catch(() => []);
  return keys.map(({ blob }) => blob);
}
