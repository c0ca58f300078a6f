import dns from 'node:dns/promises';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { replaceBuiltIn } from '../built-ins.js';
import { configure } from './openssh.js';

const resolve = (config, destination = 'web', options = {}) =>
  configure(config, {}, options).sshConfig.resolve(destination);

test('overrides win over the destination, which wins over the file', async () => {
  const { sshConfig } = configure('User conf\nPort 1');
  expect(await sshConfig.resolve('ann@web:2')).toMatchObject({
    alias: 'web',
    username: 'ann',
    port: 2,
  });
  expect(await sshConfig.resolve('ann@web:2', { username: 'bob', port: 3 })).toMatchObject({
    username: 'bob',
    port: 3,
  });
  for (const overrides of [{ username: 'a;b' }, { port: 0 }, { port: 1.5 }]) {
    await expect(sshConfig.resolve('web', overrides)).rejects.toMatchObject({ code: 'EBADREQ' });
  }
});

test('tokens take their final values, wherever the line stands', async () => {
  const config = 'IdentityFile /k/%r@%h\nProxyCommand nc %h %p %n 100%%\nHostName real\nUser ann';
  expect(await resolve(config)).toMatchObject({
    identityFiles: ['/k/ann@real'],
    proxy: { kind: 'command', command: 'nc real 22 web 100%' },
  });
  expect((await resolve('ProxyJump %r@gate-%h,ssh://b:2', 'ann@web')).proxy).toEqual({
    kind: 'jump',
    hops: ['ann@gate-web', 'ssh://b:2'],
  });
});

test.for([
  ['%n-admin', 'web-admin'],
  ['${WHO}@%h', 'ann%n@web'],
  ['ann%%prod', 'ann%prod'],
  ['ann%prod', 'ann%prod'],
  ['ann%root%h', 'ann%root%h'],
])('User %s is %s', async ([user, username]) => {
  const options = { environment: { WHO: 'ann%n' } };
  expect(await resolve(`User ${user}\nIdentityFile /%r`, 'web', options)).toMatchObject({
    username,
    identityFiles: [`/${username}`],
  });
  expect((await resolve(`User ${user}`, '%n@web')).username).toBe('%n');
});

test('a time may have a fraction of a second, as in OpenSSH 10', async () => {
  expect(await resolve('ConnectTimeout 2.5\nServerAliveInterval 1m0.5s')).toMatchObject({
    connectTimeoutMs: 2000,
    serverAliveIntervalMs: 60_000,
  });
});

test('a user name cannot add a jump host', async () => {
  const { proxy } = await resolve('ProxyJump %r@gate', 'ann@other,bob@web');
  expect(proxy.hops).toEqual(['ann@other,bob@gate']);
});

test.for(['a b', '$HOME', '*', '~root', '#'])('the user %j never reaches a shell', async (user) => {
  for (const config of ['ProxyCommand nc %r', 'Match exec "true %r"']) {
    const connecting = configure(config).sshConfig.resolveForConnect(`${user}@web`);
    await expect(connecting).rejects.toMatchObject({ code: 'EBADREQ' });
  }
  expect((await resolve('ProxyCommand nc %h %%r', `${user}@web`)).username).toBe(user);
});

test.for([
  ['', '/default', undefined],
  ['ForwardAgent yes', '/default', '/default'],
  ['ForwardAgent yes\nIdentityAgent /own', '/own', '/own'],
  ['ForwardAgent yes\nIdentityAgent none', undefined, undefined],
  ['ForwardAgent /other\nIdentityAgent SSH_AUTH_SOCK', '/default', '/other'],
  ['ForwardAgent $OTHER_AGENT\nIdentityAgent $UNSET', undefined, '/run/other.sock'],
  ['ForwardAgent No\nIdentityAgent ${SSH_AUTH_SOCK}', '/default', undefined],
  ['IdentityAgent \\\\.\\pipe\\agent', '\\\\.\\pipe\\agent', undefined],
  ['IdentityAgent //./pipe/agent', '\\\\.\\pipe\\agent', undefined],
])('agents with %j', async ([config, agentSocket, forwardAgentSocket]) => {
  const settings = await resolve(config, 'web', { agentSocket: '/default' });
  expect(settings).toMatchObject({ agentSocket, forwardAgentSocket });
});

test.for([
  ['PubkeyAuthentication host-bound', undefined],
  ['PreferredAuthentications password,publickey', ['password', 'publickey']],
  ['PreferredAuthentications password,publickey\nPasswordAuthentication no', ['publickey']],
  ['ChallengeResponseAuthentication no', ['publickey', 'password']],
  ['PubkeyAuthentication no', ['keyboard-interactive', 'password']],
])('methods with %j', async ([config, methods]) => {
  expect((await resolve(config)).authMethods).toEqual(methods);
});

test('algorithm lists are kept as written', async () => {
  const config =
    'KexAlgorithms +a,b\nCiphers -c*\nMACs ^d\nHostKeyAlgorithms e\nPubkeyAcceptedKeyTypes=+f';
  expect((await resolve(config)).algorithms).toEqual({
    kex: '+a,b',
    cipher: '-c*',
    mac: '^d',
    hostKey: 'e',
    publicKey: '+f',
  });
});

test.for([
  ['Tag prod\nMatch tagged dev,pr*', true],
  ['Match tagged prod', false],
  ['Match localnetwork 192.0.2.0/24,127.0.0.0/8', true],
  ['Match localnetwork 2001:db8::/32,0.0.0.1', false],
  ['Match sessiontype exec', true],
  ['Match command rsync*', false],
  ['Match version OpenSSH_7*', false],
])('criteria of later OpenSSH versions: %j', async ([lines, matches]) => {
  expect((await resolve(`${lines}\nPort 5`)).port).toBe(matches ? 5 : 22);
});

test('a mistake names its file and line, and troubles only the hosts it applies to', async () => {
  const { home, sshConfig } = configure('Include more', {
    more: '\nHost db\n  Port x\nHost *\nNewKeyword 1',
  });
  await expect(sshConfig.resolve('db')).rejects.toMatchObject({
    code: 'EBADREQ',
    message: `${home.path}/.ssh/more line 3: Port must be from 1 to 65535, not "x"`,
  });
  expect((await sshConfig.resolve('web')).port).toBe(22);
});

describe('Match exec', () => {
  test('runs only when connecting', async () => {
    const { home, sshConfig } = configure(
      'Host web\nMatch exec "touch %d/ran"\nPort 5\nMatch !exec false\nUser a',
    );
    expect(await sshConfig.listHosts()).toEqual(['web']);
    const resolved = await sshConfig.resolve('web');
    expect(resolved).toMatchObject({ port: 22, undecided: ['Match exec'] });
    expect(resolved.username).not.toBe('a');
    expect(existsSync(join(home.path, 'ran'))).toBe(false);
    expect(await sshConfig.resolveForConnect('web')).toMatchObject({ port: 5, username: 'a' });
    expect(existsSync(join(home.path, 'ran'))).toBe(true);
  });

  test('leaves nothing undecided where it cannot apply, nor does a look-up', async () => {
    const { sshConfig } = configure('Host app\nCanonicalizeHostname yes\nMatch host db exec true');
    expect(await sshConfig.resolve('web')).not.toHaveProperty('undecided');
    expect((await sshConfig.resolve('app')).undecided).toEqual(['CanonicalizeHostname']);
    expect(await sshConfig.resolveForConnect('db')).not.toHaveProperty('undecided');
  });

  test('does not run once a criterion before it has failed', async () => {
    const { home, sshConfig } = configure('Match host db exec "touch %d/ran"');
    await sshConfig.resolveForConnect('web');
    expect(existsSync(join(home.path, 'ran'))).toBe(false);
  });

  test('is killed with its children on cancel', async () => {
    const { home, sshConfig } = configure('Match exec "sleep 60 & echo $! > %d/pid; wait"');
    const pidFile = home.write('pid', '');
    const controller = new AbortController();
    const connecting = sshConfig.resolveForConnect('web', { signal: controller.signal });
    await expect.poll(() => readFileSync(pidFile, 'utf8')).toMatch(/\n/);
    controller.abort();
    await expect(connecting).rejects.toMatchObject({ code: 'ECANCELED' });
    const commandLine = `/proc/${readFileSync(pidFile, 'utf8').trim()}/cmdline`;
    await expect
      .poll(() => existsSync(commandLine) && readFileSync(commandLine, 'utf8'))
      .toBeFalsy();
  });
});

describe('CanonicalizeHostname', () => {
  beforeEach(() =>
    replaceBuiltIn(dns, 'lookup', async (name) => {
      if (name !== 'db.two.test.') throw new Error('not found');
      return { address: '127.0.0.1', family: 4 };
    }),
  );

  const domains = 'CanonicalDomains one.test two.test\nHost *.two.test\nPort 5';

  test.for([
    ['CanonicalizeHostname yes', 'db', 'db.two.test'],
    ['CanonicalizeHostname yes', 'db.two.test.', 'db.two.test'],
    ['CanonicalizeHostname yes', 'web', 'web'],
    ['CanonicalizeHostname no', 'db', 'db'],
    ['CanonicalizeHostname yes\nProxyJump gate', 'db', 'db'],
    ['CanonicalizeHostname always\nProxyJump gate', 'db', 'db.two.test'],
  ])('%j takes %s to %s', async ([lines, name, hostname]) => {
    const settings = await configure(`${lines}\n${domains}`).sshConfig.resolveForConnect(name);
    expect(settings).toMatchObject({ hostname, port: hostname.includes('.') ? 5 : 22 });
  });

  test('fails without the fallback, and only when connecting', async () => {
    const { sshConfig } = configure(
      `CanonicalizeHostname yes\nCanonicalizeFallbackLocal no\n${domains}`,
    );
    await expect(sshConfig.resolveForConnect('web')).rejects.toMatchObject({ code: 'ECONN' });
    expect((await sshConfig.resolve('db')).hostname).toBe('db');
  });
});

test.for([
  ['SendEnv KEYS\nSendEnv OTHER_?GENT NONE', { KEYS: '/srv/keys', OTHER_AGENT: '/run/other.sock' }],
  ['SendEnv KEYS OTHER_*\nSendEnv -O*', { KEYS: '/srv/keys' }],
  ['SendEnv KEYS\nSetEnv KEYS=a=b A= KEYS=c\nSetEnv B=1', { KEYS: 'a=b', A: '' }],
  [
    'SetEnv A=%n:${KEYS} B=100% C=%done D=${UNSET}',
    { A: 'web:/srv/keys', B: '100%', C: '%done', D: '${UNSET}' },
  ],
])('%j offers the variables %j', async ([config, environment]) => {
  expect((await resolve(config)).environment).toEqual(environment);
});

test('RemoteCommand none, and a keyword that is switched off, count for nothing', async () => {
  const config =
    'RemoteCommand none\nRemoteCommand top\nTunnel no\nTunnel yes\nDynamicForward 1080';
  expect(await resolve(config)).toMatchObject({
    remoteCommand: undefined,
    passedOver: ['DynamicForward'],
  });
  await expect(resolve('SetEnv A')).rejects.toMatchObject({ code: 'EBADREQ' });
});
