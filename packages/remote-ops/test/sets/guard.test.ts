import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { connect } from '@mcp-ssh/ssh-core';
import { scratchFolder, scratchHome, startDropbear, startGuest } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { describe, test } from 'vitest';
import { newChangeId, RemoteHost } from '../../src/index.js';
import { failure, useHosts } from '../os/hosts.js';

const SSHD_CONFIG = '/etc/ssh/sshd_config';
const LAB_CONFIG = 'Include /etc/lab/sshd_config\n';
const DROP =
  'flush ruleset\ntable inet t { chain i { type filter hook input priority 0; tcp dport 22 drop; }; }\n';
const SLOWLY = { interval: 250, timeout: 60_000 };
const hostOf = useHosts();

const nearby = (path) => fileURLToPath(new URL(path, import.meta.url));
const letsIn = async (target) =>
  (await target.ssh('true', { args: ['-o', 'ConnectTimeout=5'] })).code === 0;

/** Kills a client whose set has been reloaded, and gives the set's folder. */
async function killedMidway(expect, guest, { account = 'root', sudo, path, text, ...more }) {
  const { alias, home, remoteHome } = guest.as(account);
  const changeId = newChangeId();
  const [reload, marker] = [more.reload ?? ':', `/tmp/reloaded-${changeId}`];
  const options = {
    changeId,
    reload: `${reload}; cat ${path} >>${marker}`,
    check: 'sleep 30',
    revertAfterMs: more.revertAfterMs ?? 3000,
  };
  const order = JSON.stringify({ alias, home, sudo, path, text, options });
  const client = spawn(process.execPath, ['--import', 'tsx', nearby('doomed-client.ts'), order], {
    env: { ...process.env, TSX_TSCONFIG_PATH: nearby('../../../../tsconfig.json') },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(client, 'exit');
  try {
    await expect.poll(() => guest.run(`ls ${marker}`), SLOWLY).toContain(marker);
  } finally {
    client.kill('SIGKILL');
    await exited;
  }
  const folder = `${sudo ? '/root' : remoteHome}/.local/state/mcp-ssh-tool/changes/${changeId}`;
  const healed = () => expect.poll(() => guest.run(`ls ${folder}`), SLOWLY).toContain('reverted\n');
  return { changeId, folder, healed };
}

const webGuest = async () => {
  const guest = await startGuest({
    layer: 'web',
    config: ['AuthorizedKeysFile .ssh/authorized_keys'],
  });
  await guest.run(`for user in root nopasswd nosudo; do
      eval "folder=~$user/.ssh"; mkdir -p $folder; cp /etc/lab/authorized_keys $folder/; chown -R $user: $folder
    done
    for unit in ssh systemd-logind; do
      mkdir -p /etc/systemd/system/$unit.service.d
      printf '[Unit]\\nStartLimitIntervalSec=0\\n' >/etc/systemd/system/$unit.service.d/often.conf
    done
    printf '[Login]\\nKillUserProcesses=yes\\n' >/etc/systemd/logind.conf
    echo 'flush ruleset' >/etc/nftables.conf; systemctl daemon-reload; systemctl restart systemd-logind`);
  return guest;
};

describe.runIf(canRun('guest')).concurrent('in guests', () => {
  describe.sequential('services', () => {
    const guest = useTarget(webGuest);
    const site = (body) => `server { listen 8080; location / { ${body}; } }\n`;

    test('a two-file nginx change that fails its health check ends with the old site served', async ({
      expect,
    }) => {
      const host = (await hostOf(guest, 'nopasswd')).sudo();
      const deploy = (body, snippet) => [
        ({ files }) => files.write('/etc/nginx/snippets/app.conf', snippet),
        ({ files }) => files.write('/etc/nginx/sites-available/app', site(body)),
        ({ files }) =>
          files.ensurePath('/etc/nginx/sites-enabled/app', { linkTo: '../sites-available/app' }),
        ({ services }) => services.ensure('nginx', { state: 'reloaded' }),
      ];
      const served = () => guest.run('curl -s localhost:8080');
      await guest.run('systemctl start nginx');
      const validate = 'nginx -t';
      const first = await host.apply(deploy('return 200 old', ''), {
        validate,
        check: 'curl -fsS localhost:8080',
      });

      const bad = deploy('include snippets/app.conf', 'return 503 new;\n');
      const check =
        'until curl -s localhost:8080 | grep -q new; do sleep .1; done; curl -fsS localhost:8080';
      expect(await failure(host.apply(bad, { validate, check, checkForMs: 0 }))).toMatchObject({
        code: 'EVALIDATE',
        details: { stage: 'check', reverted: true, output: expect.stringContaining('503') },
      });
      await expect.poll(served).toBe('old');
      expect(await failure(host.apply(deploy('nonsense', ''), { validate }))).toMatchObject({
        details: { stage: 'validate', output: expect.stringContaining('nonsense') },
      });
      expect((await host.apply(deploy('return 200 old', ''))).steps[3]).toMatchObject({
        skipped: true,
      });

      await host.changes.undo(first.changeId, { force: true });
      await expect.poll(() => guest.run('curl -s localhost:8080 || echo gone')).toBe('gone\n');
    });

    test('a service goes back to the state it had, after a failure and on undo', async ({
      expect,
    }) => {
      const host = await hostOf(guest);
      const unit = '[Service]\nExecStart=/bin/sleep 600\n[Install]\nWantedBy=multi-user.target\n';
      const steps = [
        ({ files }) => files.write('/etc/systemd/system/app.service', unit),
        ({ services }) => services.ensure('app', { state: 'started', enabled: true }),
        ({ services }) => services.ensure('nginx', { state: 'stopped' }),
      ];
      const state = () =>
        guest.run("systemctl is-active app nginx || :; find /etc/systemd -name 'app.*'");
      expect((await host.apply(steps, { dryRun: true })).steps[1]).toMatchObject({ skipped: true });
      await failure(host.apply(steps, { check: 'false', checkForMs: 0 }));
      expect(await state()).toBe('inactive\nactive\n');
      const { changeId } = await host.apply(steps);
      expect(await state()).toMatch(/^active\ninactive\n.*wants/s);
      await host.changes.undo(changeId);
      expect(await state()).toBe('inactive\nactive\n');
    });

    test('a set that only started a service is marked reverted when a write and a validate follow its undo', async ({
      expect,
    }) => {
      const host = await hostOf(guest);
      await guest.addService('idle');
      const { changeId } = await host.apply([
        ({ services }) => services.ensure('idle', { state: 'started' }),
      ]);
      const steps = [
        ({ changes }) => changes.undo(changeId),
        ({ files }) => files.write('/etc/idle.off', ''),
      ];
      await host.apply(steps, {
        validate: '! systemctl is-active idle',
      });
      expect(await host.changes.list()).toContainEqual(
        expect.objectContaining({ changeId, state: 'reverted' }),
      );
    });

    test('a package that was never installed is not said to stand', async ({ expect }) => {
      const host = await hostOf(guest);
      const { code, details } = await failure(
        host.apply([({ packages }) => packages.ensure('no-such')]),
      );
      expect([code, details.reverted, details.irreversible]).toEqual(['EPMGR', true, undefined]);
    });

    test.for(['host', 'behind'])(
      "where only the user's own master gets in, no lockout of %s is claimed",
      async (alias, { expect, onTestFinished }) => {
        const [home, socket] = [scratchHome(), `${scratchFolder('master')}/m`];
        home.addHost('host', guest, { ControlPath: socket, IdentityFile: 'none' });
        home.addHost('behind', guest, { ProxyJump: 'host', HostName: '127.0.0.1', Port: '22' });
        const { args, env } = await home.client();
        const master = spawn('ssh', [...args, '-i', guest.privateKeyPath, '-MN', 'host'], { env });
        onTestFinished(() => void master.kill());
        await expect.poll(() => existsSync(socket), SLOWLY).toBe(true);
        const connection = await connect(alias, { home: home.path });
        onTestFinished(() => connection.close());
        const { files, services } = new RemoteHost(connection);

        const refusal = await failure(
          files.write('/etc/hosts.allow', `# ${alias}\n`, { guard: true }),
        );
        expect.soft(refusal.code).toBe('EUNSUPPORTED');
        expect((await files.write('/etc/hosts.allow', `# ${alias}\n`)).note).toContain(
          'is not guarded',
        );
        expect((await services.ensure('ssh', { state: 'reloaded' })).note).toContain(
          'No fresh login',
        );
      },
    );

    test('the timer of an account that logind clears away takes the set back', async ({
      expect,
    }) => {
      const path = '/home/nosudo/conf';
      const own = await killedMidway(expect, guest, {
        account: 'nosudo',
        path,
        text: 'new',
        revertAfterMs: 600_000,
      });
      // The same signals as at a logout, without waiting for logind to notice one.
      await guest.run('loginctl terminate-user nosudo || true');
      await own.healed();
      expect(await guest.run('ls /home/nosudo')).toBe('');
    });

    test('a set whose timer is gone, as after a reboot, is pending and can be undone', async ({
      expect,
    }) => {
      const host = await hostOf(guest);
      const { changeId } = await killedMidway(expect, guest, {
        path: '/etc/motd',
        text: 'new',
        revertAfterMs: 600_000,
      });
      await guest.run("systemctl stop 'mcp-ssh-revert-*'");
      expect(await host.changes.list({ path: '/etc/motd' })).toMatchObject([
        { changeId, state: 'pending' },
      ]);
      expect((await host.changes.undo(changeId)).diff).toContain('-new');
      expect(await guest.run(`cat /etc/motd`)).not.toBe('new');
      expect(await host.changes.list({ path: '/etc/motd' })).toMatchObject([{ state: 'reverted' }]);
    });
  });

  describe.sequential('lockouts', () => {
    const guest = useTarget(webGuest);
    const closed = `AllowUsers nobody\n${LAB_CONFIG}`;

    test("by sshd's config is taken back, and one that is not reloaded says so", async ({
      expect,
    }) => {
      const host = (await hostOf(guest, 'nopasswd')).sudo();
      const steps = [
        ({ files }) => files.write(SSHD_CONFIG, closed),
        ({ services }) => services.ensure('ssh', { state: 'restarted' }),
      ];
      expect(await host.apply(steps, { dryRun: true })).toMatchObject({ guarded: true });
      expect(await failure(host.apply(steps, { validate: 'sshd -t' }))).toMatchObject({
        code: 'ELOCKOUT',
        details: { stage: 'login', reverted: true },
      });
      await expect.poll(() => letsIn(guest)).toBe(true);

      const edit = await host.files.write(SSHD_CONFIG, closed);
      expect(edit).toMatchObject({
        guarded: true,
        note: expect.stringContaining('Nothing has reloaded'),
      });
      const { code, details } = await failure(host.services.ensure('ssh', { state: 'restarted' }));
      expect([code, details.changes[0].changeId]).toEqual(['ELOCKOUT', edit.changeId]);
      expect((await host.changes.undo(edit.changeId)).note).toContain('failed even before');
      await host.services.ensure('ssh', { state: 'restarted' });
    });

    test('by emptied keys, a broken sudo, a tracked command or an undo is taken back', async ({
      expect,
    }) => {
      const host = await hostOf(guest, 'nopasswd');
      const keys = '/home/nopasswd/.ssh/authorized_keys';
      const text = await guest.run(`cat ${keys}`);
      const lockout = { code: 'ELOCKOUT', details: { reverted: true } };
      expect(await failure(host.files.write(keys, ''))).toMatchObject(lockout);
      expect(await failure(host.files.rename('.ssh', 'away'))).toMatchObject(lockout);
      expect(await failure(host.exec(`rm ${keys}`, { track: [keys], guard: true }))).toMatchObject(
        lockout,
      );
      expect(await failure(host.sudo().files.rmrf('/etc/sudoers.d/nopasswd'))).toMatchObject(
        lockout,
      );

      await host.files.write(keys, '', { guard: false });
      const { changeId } = await host.files.write(keys, text, { guard: true });
      expect(await failure(host.changes.undo(changeId))).toMatchObject(lockout);
      expect(await letsIn(guest.as('nopasswd'))).toBe(true);
      expect(await host.changes.undo(changeId, { dryRun: true })).toMatchObject({
        changed: true,
        guarded: true,
      });
    });

    test('by the file that the keys are a link to is taken back', async ({ expect }) => {
      const { files } = await hostOf(guest, 'nosudo');
      await guest.run(`cd ~nosudo; mkdir dots; mv .ssh/authorized_keys dots/keys
        ln -s ../dots/keys .ssh/authorized_keys; chown -hR nosudo: dots .ssh`);
      const lockout = { code: 'ELOCKOUT', details: { reverted: true } };
      expect(await failure(files.write('dots/keys', ''))).toMatchObject(lockout);
      expect(await files.rmrf('dots', { dryRun: true })).toMatchObject({ guarded: true });
      expect(await files.write('dots/other', '')).not.toHaveProperty('guarded');
    });

    test('by what any link on the way in leads through is guarded', async ({ expect }) => {
      const { files } = await hostOf(guest, 'root');
      await guest.run(`mkdir -p /srv/v1 /srv/v2; cd /srv; touch v1/rules v1/other; ln -s v1 live
        ln -s ../../srv/live/rules /etc/sudoers.d/app; ln -s /srv/nologin /etc/nologin`);
      const dryRun = { dryRun: true };
      for (const change of [
        files.write('/srv/v1/rules', 'x', dryRun),
        files.write('/srv/nologin', 'x', dryRun),
        files.ensurePath('/srv/live', { linkTo: 'v2', ...dryRun }),
        files.rename('/srv/v1', '/srv/v0', dryRun),
      ])
        expect(await change).toMatchObject({ guarded: true });
      expect(await files.write('/srv/v1/other', 'x', dryRun)).not.toHaveProperty('guarded');
      await guest.run('rm /etc/sudoers.d/app /etc/nologin');
    });

    test('by an nftables rule heals, though it cuts the old link too', async ({
      expect,
      onTestFinished,
    }) => {
      const connection = await connect(guest.alias, { home: guest.home });
      onTestFinished(() => connection.close());
      const applying = new RemoteHost(connection).apply(
        [({ files }) => files.write('/etc/nftables.conf', DROP)],
        {
          reload: 'nft -f /etc/nftables.conf',
          revertAfterMs: 3000,
        },
      );
      expect(await failure(applying)).toMatchObject({ code: 'ELOCKOUT' });
      await expect.poll(() => guest.run('nft list ruleset'), SLOWLY).toBe('');
    });

    test.for([
      ["sshd's config", { path: SSHD_CONFIG, text: closed, reload: 'systemctl restart ssh' }],
      ['emptied keys', { path: '/home/nopasswd/.ssh/authorized_keys', text: '' }],
      [
        'an nftables rule',
        { path: '/etc/nftables.conf', text: DROP, reload: 'nft -f /etc/nftables.conf' },
      ],
    ])(
      'by %s heals with the client killed, and every login ended',
      async ([, change], { expect }) => {
        const { healed, folder } = await killedMidway(expect, guest, {
          ...change,
          account: 'nopasswd',
          sudo: true,
        });
        await guest.run('loginctl terminate-user nopasswd || :');
        await healed();
        expect(await guest.run(`ls ${folder}`)).toContain('timed-out');
        await expect.poll(() => letsIn(guest.as('nopasswd'))).toBe(true);
      },
    );

    test('a move of sshd to another port is confirmed by a login there', async ({ expect }) => {
      const host = await hostOf(guest);
      const loginAs = `${guest.host}:${await guest.expose(2222)}`;
      const steps = [
        ({ files }) => files.write(SSHD_CONFIG, `Port 2222\n${LAB_CONFIG}`),
        ({ services }) => services.ensure('ssh', { state: 'restarted' }),
      ];
      const { changeId, ...result } = await host.apply(steps, { loginAs });
      expect(result).toMatchObject({ guarded: true });
      expect(result).not.toHaveProperty('note');
      expect(await host.changes.list()).toContainEqual(
        expect.objectContaining({ changeId, state: 'applied' }),
      );
      expect(await letsIn(guest)).toBe(false);
    });
  });

  describe.sequential('Dropbear with a small BusyBox', () => {
    const router = useTarget(() => startDropbear({ small: true }));
    const path = '/root/.ssh/authorized_keys';

    test('emptied keys are put back, also with the client killed', async ({ expect }) => {
      const host = await hostOf(router);
      expect(await failure(host.files.write(path, ''))).toMatchObject({
        code: 'ELOCKOUT',
        details: { reverted: true },
      });
      await (await killedMidway(expect, router, { path, text: '' })).healed();
      expect(await letsIn(router)).toBe(true);
    });
  });
});
