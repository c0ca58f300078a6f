import { startGuest } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { describe, expect, test } from 'vitest';
import { failure, useHosts } from '../os/hosts.js';

const result = (changed, active, enabled) => ({ ok: true, changed, active, enabled });
const report = (active, enabled, words) => ({
  active,
  enabled,
  description: expect.stringMatching(words),
});

describe.runIf(canRun('guest')).concurrent.each(['systemd', 'sysv', 'openrc', 'runit'])(
  '%s',
  (init) => {
    const guest = useTarget(async () => {
      const started = await startGuest({ layer: init });
      for (const name of ['good', 'boot']) await started.addService(name);
      await started.addService('bad', 'dies');
      return started;
    });
    const hostOf = useHosts();
    // Becoming root is the same under every init system, so one of them shows it.
    const withPassword = async () =>
      (await hostOf(guest, 'sudoer')).sudo({ password: guest.password });
    const daemons = async () => (await guest.run('pgrep -f "lab-daemon [w]orks$" || :')).trim();

    // OpenRC's restart also starts whatever was stopped while it ran, so there this test runs alone.
    test(
      'starts, reloads, restarts and stops',
      { concurrent: init !== 'openrc' },
      async ({ expect }) => {
        const { os, services } = await (init === 'sysv' ? withPassword() : hostOf(guest));
        expect((await os.detect()).init).toBe(init);
        expect(await services.ensure('good', { state: 'started', dryRun: true })).toEqual(
          result(true, false, false),
        );
        expect((await failure(services.ensure('good', { state: 'reloaded' }))).message).toContain(
          'is not running',
        );
        expect(await daemons()).toBe('');

        expect(await services.ensure('good', { state: 'started' })).toEqual(
          result(true, true, false),
        );
        const first = await daemons();
        expect(first).toMatch(/^\d+$/);
        expect(await services.status('good')).toEqual(report(true, false, /run|started|status 0/));
        expect(await services.ensure('good', { state: 'started' })).toEqual(
          result(false, true, false),
        );
        expect(await services.ensure('good', { state: 'reloaded' })).toEqual(
          result(true, true, false),
        );
        expect(await daemons()).toBe(first);
        expect(
          await guest.run(
            'journalctl -u good || cat /var/log/good.log || cat /var/log/good/current',
          ),
        ).toContain('lab-daemon: reloaded');
        expect(await services.ensure('good', { state: 'restarted' })).toEqual(
          result(true, true, false),
        );
        expect(await daemons()).not.toBe(first);

        expect(await services.ensure('good', { state: 'stopped' })).toEqual(
          result(true, false, false),
        );
        expect(await services.ensure('good', { state: 'stopped' })).toEqual(
          result(false, false, false),
        );
        expect(await daemons()).toBe('');
      },
    );

    test('enables and disables without starting', async ({ expect }) => {
      const { services } = await hostOf(guest);
      expect(await services.ensure('boot', { state: 'enabled' })).toEqual(
        result(true, false, true),
      );
      expect(await services.ensure('boot', { state: 'enabled' })).toEqual(
        result(false, false, true),
      );
      expect(await services.status('boot')).toEqual(report(false, true, /\w/));
      expect(await services.ensure('boot', { state: 'disabled' })).toEqual(
        result(true, false, false),
      );
      expect(await services.ensure('boot', { state: 'disabled' })).toEqual(
        result(false, false, false),
      );
      // update-rc.d keeps the links of a disabled service, so this is not the first step again.
      if (init === 'sysv')
        expect((await services.ensure('boot', { state: 'enabled' })).enabled).toBe(true);
    });

    test('a service that dies just after its start is never ok', async ({ expect }) => {
      const { services } = await hostOf(guest);
      for (let attempt = 0; attempt < 2; attempt++) {
        const error = await failure(services.ensure('bad', { state: 'started' }));
        expect(error.code).toBe('ESERVICE');
        expect(error.details.output).toContain('fatal: out of luck');
      }
      expect((await services.ensure('bad', { state: 'stopped' })).active).toBe(false);
    });

    test('an unknown service is said to be so', async ({ expect }) => {
      const { services } = await hostOf(guest);
      const unknown = { code: 'ESERVICE', message: expect.stringContaining('unknown service') };
      expect(await failure(services.ensure('nothing', { state: 'stopped' }))).toMatchObject(
        unknown,
      );
      expect(await failure(services.status('nothing'))).toMatchObject(unknown);
    });

    if (init === 'sysv')
      test('a script with no status is not guessed at', async ({ expect }) => {
        await guest.run(
          `printf '#!/bin/sh\\necho "Usage: $0 start|stop"; exit 3\\n' >/etc/init.d/mute; chmod +x /etc/init.d/mute`,
        );
        const { services } = await hostOf(guest);
        const error = await failure(services.ensure('mute', { state: 'stopped' }));
        expect(error.message).toContain('cannot tell whether it runs');
        expect(await services.status('mute')).not.toHaveProperty('active');
      });

    if (init === 'sysv')
      test('a script that acts whatever it is asked is not asked', async ({ expect }) => {
        await guest.run(
          `printf '#!/bin/sh\\ntouch /run/blunt\\n' >/etc/init.d/blunt; chmod +x /etc/init.d/blunt`,
        );
        const { services } = await hostOf(guest);
        const error = await failure(services.ensure('blunt', { state: 'started', dryRun: true }));
        expect(error.message).toContain('cannot tell whether it runs');
        expect(await guest.run('ls /run')).not.toContain('blunt');
      });

    if (init === 'sysv' || init === 'openrc')
      test.for([
        ['once', 2, { ok: true }],
        ['again and again', 99, { message: expect.stringContaining('did not stay running') }],
      ])('a service gets a new PID %s', async ([, starts, outcome], { expect }) => {
        // It is replaced whenever its status is asked for, so that it is never seen down.
        const name = `respawn${starts}`;
        const functions = `pidfile=/run/${name}.pid
start() { sleep 60 >/dev/null 2>&1 & echo $! >$pidfile; echo >>$pidfile.starts; }
status() { [ -e $pidfile ] || return 3; [ $(wc -l <$pidfile.starts) -gt ${starts} ] || start; }`;
        const script =
          init === 'sysv'
            ? `#!/bin/sh\n${functions}\n$1`
            : `#!/sbin/openrc-run\n${functions}\nstart_post() { service_set_value pidfile $pidfile; }`;
        await guest.run(
          `cat >/etc/init.d/${name} <<'END'\n${script}\nEND\nchmod +x /etc/init.d/${name}`,
        );
        const { services } = await hostOf(guest);
        expect(
          await services.ensure(name, { state: 'started' }).catch((error) => error),
        ).toMatchObject(outcome);
      });

    if (init === 'sysv')
      test.for([
        ['its name', 'pidof byname', 'byname'],
        ['a PID file of its own', 'kill -0 $(cat $state/lock.pid)', 'byfile'],
        ["its keeper's PID file", 'DAEMON=$state/kept; kill -0 $(cat /run/kept.pid)', 'kept'],
      ])('a crash loop is seen where the status goes by %s', async ([, test, name], { expect }) => {
        // Its daemon is replaced whenever the status is asked for, so that it is never seen down.
        await guest.run(`mkdir /srv/${name}; cp /bin/sleep /srv/${name}; mv /srv/${name}/sleep /srv/${name}/${name}
cat >/etc/init.d/${name} <<'END'
#!/bin/sh
state=/srv/${name}
spawn() { start-stop-daemon -S -b -m -p $state/lock.pid -x $state/${name} -- 60; until pidof ${name}; do :; done; }
respawn() { [ -e $state/mended ] || { start-stop-daemon -K -s KILL -R 5 -p $state/lock.pid; spawn; }; }
start() { spawn; [ ${name} != kept ] || echo 1 >/run/kept.pid; }
status() { [ -e $state/lock.pid ] || return 3; (set +x; respawn) 2>/dev/null; ${test}; }
$1 >/dev/null
END
chmod +x /etc/init.d/${name}; /etc/init.d/${name} start`);
        const { services } = await hostOf(guest);
        const error = await failure(services.ensure(name, { state: 'started' }));
        expect(error.message).toContain('did not stay running');
        await guest.run(`touch /srv/${name}/mended`);
        expect(await services.ensure(name, { state: 'started' })).toMatchObject({ active: true });
      });

    if (init === 'openrc')
      test('a crash that OpenRC misses is seen', async ({ expect }) => {
        await guest.run(
          `printf '%s\\n' '#!/sbin/openrc-run' command=/bin/sleep command_args=0.3 command_background=yes pidfile=/run/brief.pid >/etc/init.d/brief; chmod +x /etc/init.d/brief`,
        );
        const error = await failure(
          (await hostOf(guest)).services.ensure('brief', { state: 'started' }),
        );
        expect(error.message).toContain('crashed');
      });
  },
);
