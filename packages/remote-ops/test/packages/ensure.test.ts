import { startGuest } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { describe, test } from 'vitest';
import { failure, useHosts } from '../os/hosts.js';

const absent = { state: 'absent' } as const;
const LAYERS = [
  ['apt', 'apt', 'debian'],
  ['ubuntu', 'apt', 'ubuntu'],
  ['dnf', 'dnf', 'fedora'],
  ['dnf5', 'dnf', 'fedora'],
  ['zypper', 'zypper', 'opensuse-leap'],
  ['pacman', 'pacman', 'arch'],
];
/** Makes a manager that renews its index by itself do so at every run, or never. */
const RENEW_INDEX = {
  dnf: (always) => `sed -i 's/expire=.*/expire=${always ? 0 : 'never'}/' /etc/yum.repos.d/lab.repo`,
  zypper: (always) =>
    `echo repo.refresh.delay=0 >>/etc/zypp/zypp.conf; zypper modifyrepo --${always ? '' : 'no-'}refresh lab`,
};

describe.runIf(canRun('guest')).concurrent.each(LAYERS)('%s', (layer, pm, distro) => {
  const guest = useTarget(() => startGuest({ layer }));
  const hostOf = useHosts();
  const exists = async (path) => (await guest.run(`[ ! -e ${path} ] || echo yes`)) !== '';
  const version = pm === 'apt' ? '1.0' : '1.0-1';

  describe.sequential('one call after another', () => {
    test('is detected, and needs no root to find nothing to do', async ({ expect }) => {
      const { os, packages } = await hostOf(guest, 'nosudo');
      expect(await os.detect()).toMatchObject({
        distro,
        packageManager: pm,
        init: 'systemd',
      });
      expect(await packages.ensure('lab-base')).toEqual({ ok: true, changed: false, pm, version });
      expect(await packages.ensure('lab-hello', absent)).toEqual({ ok: true, changed: false, pm });
    });

    test('previews, installs and removes, with what else comes and goes', async ({ expect }) => {
      const { packages } =
        layer === 'ubuntu'
          ? (await hostOf(guest, 'sudoer')).sudo({ password: guest.password })
          : await hostOf(guest);
      const installed = ['lab-app', 'lab-lib'];
      expect(await packages.ensure('lab-app', { dryRun: true })).toEqual({
        ok: true,
        changed: true,
        pm,
        installed,
      });
      expect(await exists('/usr/bin/lab-app')).toBe(false);

      const versions = { 'lab-app': version, 'lab-base': version };
      expect(await packages.ensure('lab-app lab-base')).toEqual({
        ok: true,
        changed: true,
        pm,
        versions,
        installed,
      });
      expect(await guest.run('lab-lib')).toContain('lab-lib 1.0');
      expect((await packages.ensure('lab-app lab-base')).changed).toBe(false);

      for (const dryRun of [true, false]) {
        const { code, details } = await failure(packages.ensure('lab-lib', { ...absent, dryRun }));
        expect([code, details.changed]).toEqual(['EPMGR', false]);
        expect(details.output).toContain('lab-app');
      }
      const removal = { ok: true, changed: true, pm, removed: installed };
      expect(await packages.ensure(installed, { ...absent, dryRun: true })).toMatchObject(removal);
      expect(await packages.ensure(installed, absent)).toEqual(removal);
      expect(await exists('/usr/bin/lab-app')).toBe(false);
    });

    test('refreshes a stale index once, and a dry run uses a scratch one', async ({ expect }) => {
      const { packages } = await hostOf(guest);
      await guest.run(RENEW_INDEX[pm]?.(true) ?? ':');
      const index = () =>
        guest.run(`find /var/lib/apt /var/lib/pacman /var/cache /var/tmp -type f \\
\\( -name '*Packages*' -o -name repomd.xml -o -name lab.db \\) -exec cksum {} + 2>/dev/null || :`);
      const before = await index();
      const previewer = pm === 'apt' ? (await hostOf(guest, 'nosudo')).packages : packages;
      const preview = await previewer.ensure('lab-late', { dryRun: true });
      expect(preview).toEqual({ ok: true, changed: true, pm, installed: ['lab-late'] });
      expect(before).not.toBe('');
      expect(await index()).toBe(before);
      await guest.run(RENEW_INDEX[pm]?.(false) ?? ':');
      expect(await packages.ensure('lab-late')).toEqual({
        ok: true,
        changed: true,
        pm,
        version,
        installed: ['lab-late'],
      });
    });

    if (layer !== 'ubuntu')
      test('installs a file, the latest version, and a chosen one', async ({ expect }) => {
        const { packages } = await hostOf(guest);
        const file = (await guest.run("find /srv/repo -name 'lab-conf?1.0*'")).trim();
        const change = { changed: true, installed: ['lab-conf'] };
        const latest = { state: 'latest' };
        // zypper refuses a file that is not signed, unless the host says otherwise.
        if (pm === 'zypper')
          await guest.run('printf "%s\\n" [main] pkg_gpgcheck=off >>/etc/zypp/zypp.conf');
        expect(await packages.ensure(file, { dryRun: true })).toMatchObject(change);
        expect(await packages.ensure(file)).toMatchObject({ ...change, version });
        expect((await packages.ensure(file)).changed).toBe(false);
        expect((await packages.ensure('lab-conf=1.0')).changed).toBe(false);

        expect(await packages.ensure('lab-conf', { ...latest, dryRun: true })).toMatchObject(
          change,
        );
        expect((await packages.ensure('lab-conf', latest)).version).toMatch(/^2\.0/);
        expect((await packages.ensure('lab-conf', latest)).changed).toBe(false);
        // pacman's index holds one version.
        const older = pm === 'pacman' ? file : 'lab-conf=1.0';
        expect(await packages.ensure(older)).toMatchObject({ ...change, version });
        expect((await failure(packages.ensure('lab-conf=9'))).code).toBe('EPMGR');
        await packages.ensure('lab-conf', absent);
      });

    // pacman declines a replacement unless a person says yes.
    if (pm === 'pacman')
      test('a conflict is refused, in a dry run too', async ({ expect }) => {
        const { packages } = await hostOf(guest);
        await packages.ensure('lab-old');
        for (const dryRun of [true, false]) {
          const { details } = await failure(packages.ensure('lab-new', { dryRun }));
          expect(details).toMatchObject({
            changed: false,
            output: expect.stringContaining('lab-old'),
          });
        }
      });

    if (pm !== 'pacman')
      test('a package that is replaced is listed', async ({ expect }) => {
        const { packages } = await hostOf(guest);
        await guest.run(
          pm === 'apt' ? 'dpkg -i /srv/repo/lab-old*' : 'rpm -i /srv/repo/noarch/lab-old*',
        );
        const swap = { changed: true, installed: ['lab-new'], removed: ['lab-old'] };
        expect(await packages.ensure('lab-new', { dryRun: true })).toMatchObject(swap);
        expect(await packages.ensure('lab-new')).toMatchObject(swap);
        if (pm !== 'dnf') return;
        for (const dryRun of [true, false]) {
          expect(await failure(packages.ensure('lab-old', { dryRun }))).toMatchObject({
            message: expect.stringContaining('lab-old not present'),
            details: { changed: false },
          });
        }
      });

    test('a name is never a pattern, and one unknown name installs nothing', async ({ expect }) => {
      const { packages } = await hostOf(guest);
      const error = await failure(packages.ensure(['lab-hello', 'lab-h.llo']));
      expect(error).toMatchObject({ code: 'EPMGR', details: { changed: false } });
      expect(error.details.output).toContain('lab-h.llo');
      expect(await exists('/usr/bin/lab-hello')).toBe(false);
    });

    test('a name that a package provides is installed once', async ({ expect }) => {
      const { packages } = await hostOf(guest);
      const note = 'lab-virtual is provided by the installed package lab-virtual-impl.';
      expect(await packages.ensure('lab-virtual')).toMatchObject({ changed: true, note });
      expect(await packages.ensure('lab-virtual')).toEqual({ ok: true, changed: false, pm, note });
    });

    test('a slow run becomes a job, whose lock is awaited and whose holder is named', async ({
      expect,
    }) => {
      const { packages, jobs } = await hostOf(guest);
      await guest.run('touch /run/lab-slow.hold');
      const job = await packages.ensure('lab-slow', { waitMs: 100 });
      expect(job).toEqual({ running: true, procId: expect.any(String), pm });
      await expect.poll(() => exists('/run/lab-slow.started')).toBe(true);

      const error = await failure(packages.ensure('lab-hello', { lockWaitMs: 0 }));
      expect(error).toMatchObject({ code: 'EPMGR', details: { changed: false } });
      expect(error.message).toMatch(/is locked: .*\d+/);

      // The waiting is one script for all managers, so one of them shows it.
      const last = layer === 'apt' ? await packages.ensure('lab-hello', { waitMs: 0 }) : job;
      if (last !== job) await jobs.read(last.procId, { until: 'Waiting for', waitMs: 30_000 });
      await guest.run('rm /run/lab-slow.hold');
      const end = await jobs.read(last.procId, { until: 'never printed', waitMs: 40_000 });
      expect(end).toMatchObject({ state: 'exited', code: 0 });
      expect(await exists('/run/lab-slow.finished')).toBe(true);
    });

    test('a package whose script fails is never plainly ok', async ({ expect }) => {
      const outcome = await (
        await hostOf(guest)
      ).packages
        .ensure('lab-broken')
        .catch((error) => error);
      if (pm === 'apt') {
        expect(outcome).toMatchObject({ code: 'EPMGR', details: { changed: true } });
        expect(outcome.details.output).toContain('cannot configure');
      } else {
        expect(outcome).toMatchObject({
          changed: true,
          note: expect.stringContaining('script failed'),
        });
      }
    });

    test("another package's old failure fails no later call", async ({ expect }) => {
      const { packages } = await hostOf(guest);
      const { note, ...result } = await packages.ensure('lab-conf');
      expect(result).toMatchObject({ ok: true, changed: true, installed: ['lab-conf'] });
      if (pm === 'apt') expect(note).toContain('lab-broken');
      const removal = await packages.ensure('lab-conf', absent);
      expect(removal).toMatchObject({ changed: true, removed: ['lab-conf'] });
    });

    if (pm !== 'pacman')
      test('a package that refuses is a failure', async ({ expect }) => {
        const error = await failure((await hostOf(guest)).packages.ensure('lab-refused'));
        expect(error).toMatchObject({ code: 'EPMGR', details: { changed: false } });
      });
  });
});
