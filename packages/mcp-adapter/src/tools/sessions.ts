import { hasCode, type Session } from '@mcp-ssh/ssh-core';
import * as z from 'zod';
import { AdapterError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { isPlain } from '../policy/plain.js';
import {
  defineTool,
  durationArg,
  secretArg,
  textArg,
  textUpTo,
  withRole,
  type ToolProvider,
} from '../toolkit/index.js';
import { ping, remainingMs } from './ping.js';

const openSession = defineTool({
  name: 'ssh_open_session',
  title: 'Open a session',
  description:
    'Only for explicit credentials; its sessionId then stands for host. Every tool connects by itself, with ssh config, keys and the agent.',
  returns:
    '`sessionId`, `host`, `username`, `sftpAvailable` (left out where asking could set off a forced command), `expiresInMs`, `transport` (`builtin` or `openssh`), `master?` (`private`, `login` or `shared`), `hostKey?{type, fingerprint, firstSeen}`. It logs in anew, unless an OpenSSH master is running for the host, which does not tell its host key. `auto` tries the password if given, then keys, then the agent. `readyTimeoutMs` defaults to 20000, and `ttlMs`, which counts idle time, to 900000.',
  effect: { changes: 'nothing' },
  input: {
    host: withRole(textUpTo(LIMITS.host).min(1), 'host'),
    username: textArg.optional(),
    port: z.int().min(1).max(65_535).optional(),
    auth: z.enum(['auto', 'password', 'key', 'agent']).optional(),
    password: secretArg,
    privateKey: secretArg.describe('Key text'),
    privateKeyPath: textArg.optional(),
    passphrase: secretArg,
    useAgent: z.boolean().optional(),
    otp: secretArg.describe('One-time code'),
    readyTimeoutMs: durationArg.optional(),
    ttlMs: durationArg.optional().describe('Idle time allowed'),
  },
  fields: { fingerprint: 'verbatim' },
  async run({ host, ...options }, { sessions, settings, signal }) {
    const session = await sessions.open(host, options);
    const { connection } = session;
    const mayProbe = !connection.link.forcedCommand && !isPlain(settings, connection.endpoint);
    const { transport, master, hostKey } = connection.link;
    const sftpAvailable = mayProbe ? await hasSftp(session, signal) : undefined;
    return {
      sessionId: session.id,
      host: connection.endpoint.alias,
      username: connection.endpoint.username,
      sftpAvailable,
      expiresInMs: session.expiresAt - session.lastUsed,
      transport,
      master,
      hostKey,
    };
  },
});

const closeSession = defineTool({
  name: 'ssh_close_session',
  title: 'Close a session',
  description: 'Close a session, with its tunnels and terminals. Idle ones close by themselves.',
  returns: '`closed`, which is false if the session was not open.',
  effect: { changes: 'nothing' },
  input: { sessionId: textArg },
  neverRateLimited: true,
  run: async ({ sessionId }, { sessions }) => ({ closed: await sessions.close(sessionId) }),
});

const listSessions = defineTool({
  name: 'ssh_list_sessions',
  title: 'List sessions',
  description: 'List the open sessions.',
  returns:
    '`count`, `sessions[{sessionId, host, username, port, createdAt, lastUsed, expiresAt, remainingMs}]`. Times are ISO 8601.',
  effect: { changes: 'nothing' },
  input: {},
  run: (_args, { sessions }) => describeSessions(sessions.list()),
});

const listConfiguredHosts = defineTool({
  name: 'ssh_list_configured_hosts',
  title: 'List configured hosts',
  description: 'List the aliases in ssh config, to pass as host. user@name:port works too.',
  returns: '`count`, `hosts`. Patterns, and hosts outside `allowHosts`, are left out.',
  effect: { changes: 'nothing' },
  input: {},
  run: async (_args, { sshConfig }) => describeHosts(await sshConfig.listHosts()),
});

const aliasArg = withRole(textUpTo(LIMITS.host), 'alias').optional();

const resolveHost = defineTool({
  name: 'ssh_resolve_host',
  title: 'Resolve an alias',
  description: 'Show where host (or hostAlias) leads, without connecting.',
  returns:
    '`host`, `username`, `port`, `privateKeyPath?`, `proxyJump?`, `passedOver?` (keywords that apply to it and are not honoured), `undecided?` (those that only a login applies) with a `hint`',
  effect: { changes: 'nothing' },
  input: { host: aliasArg, hostAlias: aliasArg },
  fields: { privateKeyPath: 'name', proxyJump: 'name' },
  async run({ host, hostAlias }, { sshConfig }) {
    const [alias, another] = new Set([host, hostAlias].filter(Boolean));
    if (!alias || another) {
      throw new AdapterError('EBADREQ', 'ssh_resolve_host takes one host', {
        hint: 'Pass it as host.',
      });
    }
    const { hostname, username, port, identityFiles, proxy, passedOver, undecided } =
      await sshConfig.resolve(alias);
    const proxyJump = proxy?.kind === 'jump' ? proxy.hops.join(',') : undefined;
    return {
      host: hostname,
      username,
      port,
      privateKeyPath: identityFiles[0],
      proxyJump,
      ...(passedOver.length > 0 && { passedOver }),
      ...(undecided && { undecided, hint: 'Only a login applies those, so it may go elsewhere.' }),
    };
  },
});

/** A failure closes the session, since the caller never learns its id. */
async function hasSftp(session: Session, signal: AbortSignal): Promise<boolean> {
  const release = session.hold();
  try {
    return (await session.connection.sftp({ signal })) !== undefined;
  } catch (error) {
    if (hasCode(error, 'EUNSUPPORTED')) return false;
    await session.connection.close();
    throw error;
  } finally {
    release();
  }
}

export function describeHosts(hosts: string[]): object {
  return { count: hosts.length, hosts };
}

export function describeSessions(open: Session[]): object {
  const sessions = open.map((session) => ({
    sessionId: session.id,
    host: session.connection.endpoint.alias,
    username: session.connection.endpoint.username,
    port: session.connection.endpoint.port,
    createdAt: new Date(session.createdAt).toISOString(),
    lastUsed: new Date(session.lastUsed).toISOString(),
    expiresAt: new Date(session.expiresAt).toISOString(),
    remainingMs: remainingMs(session),
  }));
  return { count: sessions.length, sessions };
}

export const sessionTools: ToolProvider = [
  openSession,
  closeSession,
  listSessions,
  ping,
  listConfiguredHosts,
  resolveHost,
];
