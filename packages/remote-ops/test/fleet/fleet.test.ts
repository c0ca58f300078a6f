import {
  freePort,
  scratchHome,
  startAgent,
  startGuest,
  startRelay,
  startSshd,
} from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { expect, test, vi } from 'vitest';
import { Fleet, RemoteError } from '../../src/index.js';

const target = useTarget(() => startSshd());

test('runs a function on each host, and a dead or slow one fails alone', async () => {
  const home = scratchHome();
  for (const alias of ['web1', 'web2', 'web-slow', 'db1']) home.addHost(alias, target);
  home.addHost('web-dead', target, { Port: await freePort() });
  const report = await new Fleet(['web*'], { home: home.path }).run((host, signal) =>
    host.connection.endpoint.alias === 'web-slow'
      ? host.exec('sleep 60', { signal, timeoutMs: 200 })
      : host.exec('echo up', { signal }),
  );
  expect(report).toMatchObject({
    groups: [{ hosts: ['web1', 'web2'], result: { code: 0, stdout: 'up\n' } }],
    failed: [
      { hosts: ['web-slow'], code: 'ETIMEOUT' },
      { hosts: ['web-dead'], code: 'ECONN' },
    ],
  });
});

test("keeps each host's whole error, also where hosts are grouped or text is cut", async () => {
  const home = scratchHome();
  for (const alias of ['web1', 'web2']) home.addHost(alias, target);
  const output = 'x'.repeat(5000);
  const { failed, errors } = await new Fleet(['web*'], { home: home.path }).run(
    async ({ connection }) => {
      const cause = new Error(connection.endpoint.alias);
      throw new RemoteError('EVALIDATE', 'No', { details: { output, path: '/a' }, cause });
    },
    { maxBytes: 1000 },
  );
  expect(failed).toMatchObject([{ hosts: ['web1', 'web2'], truncated: true }]);
  for (const message of ['web1', 'web2'])
    expect(errors.get(message)).toMatchObject({
      details: { output, path: '/a' },
      cause: { message },
    });
});

test("a home of its own does not bring this machine's agent", async ({ onTestFinished }) => {
  const agent = await startAgent([target]);
  onTestFinished(() => agent.stop());
  vi.stubEnv('SSH_AUTH_SOCK', agent.socketPath);
  onTestFinished(() => void vi.unstubAllEnvs());
  const home = scratchHome();
  home.addHost('web1', target, {
    IdentityFile: undefined,
    IdentitiesOnly: undefined,
    IdentityAgent: undefined,
  });
  const run = (options) =>
    new Fleet(['web1'], { home: home.path, ...options }).run((host) => host.exec('true'));
  expect((await run({})).failed).toMatchObject([{ code: 'EAUTH' }]);
  expect((await run({ agentSocket: agent.socketPath })).failed).toEqual([]);
});

test('an option that it does not know is an error', async () => {
  expect(() => new Fleet(['web1'], { home: target.home, user: 'app' })).toThrow(/no option "user"/);
  expect(() => new Fleet(['web1'], { signal: AbortSignal.abort() })).toThrow(/no option "signal"/);
  const fleet = new Fleet([target.alias], { home: target.home });
  await expect(fleet.run(async () => 1, { dryRun: true })).rejects.toThrow(/no option "dryRun"/);
});

test('timeoutMs covers the login to a silent host', async ({ onTestFinished }) => {
  const relay = await startRelay(target);
  onTestFinished(relay.stop);
  await relay.freeze();
  const { failed } = await new Fleet([relay.alias], { home: relay.home }).run(
    (host) => host.exec('true'),
    { timeoutMs: 100 },
  );
  expect(failed).toMatchObject([{ hosts: [relay.alias], code: 'ETIMEOUT' }]);
});

test.for([
  [32, 8],
  [1, 2],
])(
  'shares a jump host, under a low MaxStartups, %i at a time',
  async ([concurrency, count], { onTestFinished }) => {
    const strict = await startSshd({ config: ['MaxStartups 3'] });
    const bastion = await startRelay(strict);
    onTestFinished(bastion.stop);
    onTestFinished(strict.stop);
    const home = scratchHome();
    // With probes, a stall would rightly start a second login.
    home.addHost('bastion', bastion, { ServerAliveInterval: 0 });
    for (let n = 0; n < count; n++) home.addHost(`app${n}`, strict, { ProxyJump: 'bastion' });
    const { groups, failed } = await new Fleet(['app*'], { home: home.path }).run(
      (host) => host.exec('echo up'),
      { concurrency },
    );
    expect(failed).toEqual([]);
    expect(groups[0].hosts).toHaveLength(count);
    expect((await bastion.stats()).connections).toBe(1);
    await expect.poll(async () => (await bastion.stats()).open).toBe(0);
  },
);

test('a rollout stops at a host that has drifted, and takes that one back', async () => {
  const home = scratchHome();
  for (const alias of ['web1', 'web2', 'web3']) home.addHost(alias, target);
  await target.ssh('echo v=1 | tee web1.conf >web3.conf; echo v=9 >web2.conf');
  const own = ({ endpoint }, kind) => `${endpoint.alias}.${kind}`;
  const report = await new Fleet(['web*'], { home: home.path }).apply(
    [
      ({ files, connection }) => files.write(own(connection, 'new'), 'x'),
      ({ files, connection }) =>
        files.edit(own(connection, 'conf'), [{ oldText: 'v=1', newText: 'v=2' }]),
    ],
    { concurrency: 1 },
  );
  expect(report).toMatchObject({
    changeId: expect.any(String),
    groups: [{ hosts: ['web1'], result: { changeId: report.changeId } }],
    failed: [{ hosts: ['web2'], code: 'EPATCH', step: 2, reverted: true }],
    skipped: ['web3'],
  });
  const { stdout } = await target.ssh('ls web?.new; cat web?.conf');
  expect(String(stdout)).toBe('web1.new\nv=2\nv=9\nv=1\n');
});

test.runIf(canRun('guest'))('keeps the link to a host that it has locked out', async (context) => {
  const guest = await startGuest();
  context.onTestFinished(guest.stop);
  const fleet = new Fleet([guest.alias], { home: guest.home });
  context.onTestFinished(() => fleet.close());
  const { failed, lockedOut } = await fleet.run(async ({ services }) => {
    await services.ensure('ssh', { state: 'stopped' });
  });
  expect(failed).toMatchObject([{ code: 'ELOCKOUT' }]);
  const host = lockedOut.get(guest.alias);
  expect((await host.exec('echo in')).stdout).toBe('in\n');
  await fleet.close();
  await expect(host.exec('echo in')).rejects.toThrow();
});
