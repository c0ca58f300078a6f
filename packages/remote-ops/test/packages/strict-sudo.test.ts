import { startGuest } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { describe, test } from 'vitest';
import { failureOf, hostOn } from '../process/hosts.js';

describe.runIf(canRun('guest')).concurrent.for([
  {
    layer: 'apt',
    program: 'apt-get',
    install: 'install -y',
    remove: '-y remove',
    refresh: 'update',
  },
  {
    layer: 'ubuntu',
    program: 'apt',
    install: '-y install',
    remove: 'remove -y',
    refresh: 'update',
  },
  {
    layer: 'dnf',
    program: 'dnf',
    install: '-y install',
    remove: 'remove -y',
    refresh: 'clean expire-cache',
  },
])('$program under strict sudoers in $layer', ({ layer, program, install, remove, refresh }) => {
  const guest = useTarget(() => startGuest({ layer }));
  const allow = (tag, ...commands) =>
    guest.run(
      `echo 'nosudo ALL=${tag} ${commands.map((one) => `/usr/bin/${program} ${one}`).join(', ')}' >/etc/sudoers.d/strict`,
    );

  test('installs and removes what the rules name, with or without a password', async (context) => {
    const { expect } = context;
    const host = await hostOn(guest.as('nosudo'), context);
    await allow('NOPASSWD:', `${install} lab-app`, `${install} lab-late`, `${install} lab-hello`);
    expect((await guest.as('nosudo').ssh(`sudo ${program} ${install} lab-hello`)).code).toBe(0);
    expect(await host.packages.ensure('lab-app')).toMatchObject({
      installed: ['lab-app', 'lab-lib'],
    });
    expect(await failureOf(host.packages.ensure('lab-conf'))).toMatchObject({
      code: 'ENOSUDO',
      message: expect.stringContaining('install lab-conf'),
      hint: expect.stringContaining(`${install} lab-app`),
    });
    if (program === 'apt-get') {
      const { hint } = await failureOf(host.packages.ensure('lab-late'));
      expect(hint).toContain('does not allow a refresh');
    }

    await allow('', `${install} *`, `${remove} lab-app`, refresh);
    const { packages } = host.sudo({ password: guest.password });
    expect(await packages.ensure('lab-late')).toMatchObject({ installed: ['lab-late'] });
    await guest.run(
      `${program} ${install} lab-lib; apt-mark manual lab-lib || dnf mark install lab-lib`,
    );
    expect((await packages.ensure('lab-app', { state: 'absent' })).removed).toEqual(['lab-app']);
    const log = await guest.run('journalctl --sync; journalctl -o cat -t sudo');
    expect(log).toContain(`${program} ${remove} lab-app`);
    expect((log.match(/not allowed|is required/g) ?? []).length).toBeLessThanOrEqual(1);
  });
});

describe.runIf(canRun('guest')).concurrent.for([
  ['apt', 'apt-get', `echo 'APT::Get::AutomaticRemove "true";' >/etc/apt/apt.conf.d/99eager`],
  ['dnf', 'dnf', ':'],
  ['dnf5', 'dnf', ':'],
  [
    'zypper',
    'zypper',
    `printf '[main]\\nsolver.cleandepsOnRemove = true\\n' >>/etc/zypp/zypp.conf`,
  ],
])('%s, set to remove unneeded dependencies', ([layer, program, setUp]) => {
  const guest = useTarget(() => startGuest({ layer }));
  const allow = (rule) => guest.run(`echo 'nosudo ALL=${rule}' >/etc/sudoers.d/strict`);

  test('removes only what was named, or says which rule would', async (context) => {
    const { expect } = context;
    const { packages } = (await hostOn(guest.as('nosudo'), context)).sudo({
      password: guest.password,
    });
    const remove = (name) => packages.ensure(name, { state: 'absent' });
    const tag = layer === 'dnf5' ? '' : 'NOPASSWD:';
    const command = `/usr/bin/${program} remove -y`;
    await guest.run(`${program} install -y lab-app; ${setUp}`);
    await allow(`${tag} ${command} lab-app, ${command} lab-lib`);
    expect((await failureOf(remove('lab-lib'))).message).toContain('need it: lab-app');

    const { message, hint, details } = await failureOf(remove('lab-app'));
    expect([message, details.changed]).toEqual([expect.stringContaining('also remove'), false]);
    await allow(`${tag} ${/allow: (.*)/.exec(hint)[1]}`);
    expect((await remove('lab-app')).removed).toEqual(['lab-app']);

    if (program !== 'zypper') return;
    await guest.run('rpm -e lab-lib; zypper install -y lab-app');
    const asRoot = (await hostOn(guest, context)).packages;
    expect((await asRoot.ensure('lab-app', { state: 'absent' })).removed).toEqual(['lab-app']);
  });

  if (layer === 'apt')
    test.sequential('refuses a removal that the account cannot simulate', async (context) => {
      const { packages } = await hostOn(guest.as('nosudo'), context);
      await guest.run(`rm -f /etc/apt/apt.conf.d/99eager; apt-get install -y lab-app
chmod 600 /var/lib/apt/lists/*Packages*; rm -f /var/cache/apt/*.bin`);
      await allow('NOPASSWD: /usr/bin/apt-get remove -y lab-lib');
      const { code, message, details } = await failureOf(
        packages.ensure('lab-lib', { state: 'absent' }),
      );
      context.expect(message).toContain('Permission denied');
      context.expect([code, details.changed]).toEqual(['EPMGR', false]);
      context.expect(await guest.run('lab-app; lab-lib')).toMatch(/lab-app.*lab-lib/s);
    });
});
