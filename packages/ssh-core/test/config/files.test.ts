import fs, { chmodSync, rmSync, statSync } from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { ConfigFile } from '../../src/config/config-file.js';
import { SshConfig } from '../../src/config/index.js';
import { replaceBuiltIn } from '../built-ins.js';
import { configure } from './openssh.js';

afterEach(() => void vi.useRealTimers());

const portOf = async (sshConfig) => (await sshConfig.resolve('web')).port;

test('an edit is seen even when size and times stay the same', async () => {
  const { home, sshConfig } = configure('Port 1');
  vi.useFakeTimers({ toFake: ['Date'] });
  const stats = statSync(home.configPath);
  replaceBuiltIn(fs, 'statSync', () => stats);
  expect(await portOf(sshConfig)).toBe(1);
  home.write('.ssh/config', 'Port 2');
  expect(await portOf(sshConfig)).toBe(2);
});

test('old files are seen to change, come and go', async () => {
  const { home, sshConfig } = configure('Include d/*');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
  expect(await portOf(sshConfig)).toBe(22);
  const included = home.write('.ssh/d/one', 'Port 1');
  expect(await portOf(sshConfig)).toBe(1);
  home.write('.ssh/d/one', 'Port 20');
  expect(await portOf(sshConfig)).toBe(20);
  rmSync(included);
  expect(await portOf(sshConfig)).toBe(22);
  rmSync(join(home.path, '.ssh'), { recursive: true });
  expect(await sshConfig.listHosts()).toEqual([]);
});

test('a repeated look-up shares nothing with the last, and sees a new network', async () => {
  const { home, sshConfig } = configure('IdentityFile /key');
  (await sshConfig.resolve('web')).identityFiles.pop();
  expect((await sshConfig.resolve('web')).identityFiles).toEqual(['/key']);
  expect((await sshConfig.resolve('web', { port: 2 })).port).toBe(2);

  home.write('.ssh/config', 'Match localnetwork 192.0.2.0/24\nPort 1');
  const addresses = [];
  replaceBuiltIn(os, 'networkInterfaces', () => ({ eth0: addresses }));
  expect(await portOf(sshConfig)).toBe(22);
  addresses.push({ address: '192.0.2.7' });
  expect(await portOf(sshConfig)).toBe(1);
});

test('a BOM and other line ends change nothing, and UTF-16 is named', async () => {
  expect(await portOf(configure('# old Mac\rHost web\rPort 5\r').sshConfig)).toBe(5);
  expect(await portOf(configure('\uFEFFHost web\r\nPort 5\r\n').sshConfig)).toBe(5);
  const { sshConfig } = configure(Buffer.from('\uFEFFHost web\nPort 5', 'utf16le'));
  await expect(portOf(sshConfig)).rejects.toThrow(/not UTF-8/);
});

test('a file that anyone can write is refused', async () => {
  const { home, sshConfig } = configure('Port 5');
  chmodSync(home.configPath, 0o666);
  await expect(portOf(sshConfig)).rejects.toThrow(/Bad owner or permissions/);
});

test('the system-wide file comes second, with includes and known hosts beside it', async () => {
  const { home, sshConfig } = configure('Host web\nPort 1');
  const systemConfigFile = home.write('etc/ssh_config', 'Include ssh_config.d/*.conf\nPort 2');
  home.write('etc/ssh_config.d/a.conf', 'User system\nHost shared');
  const both = new SshConfig({ home: home.path, systemConfigFile });
  expect(await both.resolve('web')).toMatchObject({
    port: 1,
    username: 'system',
    globalKnownHostsFiles: ['ssh_known_hosts', 'ssh_known_hosts2'].map((name) =>
      join(home.path, 'etc', name),
    ),
  });
  expect(await both.listHosts()).toEqual(['web', 'shared']);
  expect((await sshConfig.resolve('web')).globalKnownHostsFiles).toEqual([]);
});

test('a named file replaces the usual one, and must exist', async () => {
  const { home } = configure('Port 1');
  const configFile = home.write('other', 'Port 2');
  const sshConfig = new SshConfig({ home: home.path, configFile });
  expect(await portOf(sshConfig)).toBe(2);
  rmSync(configFile);
  await expect(portOf(sshConfig)).rejects.toThrow(/does not exist/);
});

test('lists each alias that can apply, once and in order', async () => {
  const { sshConfig } = configure(
    'Include one\nHost b a *.lan w?b !c "no name"\nHost a x !x # note\nHost prod-*\nInclude two',
    { one: 'Host first', two: 'Host prod-1 unreachable' },
  );
  expect(await sshConfig.listHosts()).toEqual(['first', 'b', 'a', 'prod-1']);
});

test('an Include loop is an error in a listing too', async () => {
  await expect(configure('Include config config').sshConfig.listHosts()).rejects.toThrow(/loop/);
});

test('a look-up among 10,000 aliases visits only its own block and the patterns', () => {
  const hosts = Array.from({ length: 10_000 }, (_, n) => `Host h${n}\nPort ${n + 1}\n`);
  const file = new ConfigFile(`${hosts.join('')}Host *\nUser ann`, 'config');
  const lines = file.blocksFor('h9000').flatMap(({ directives }) => directives);
  expect(lines.map(({ text }) => text)).toEqual(['9001', 'ann']);
});
