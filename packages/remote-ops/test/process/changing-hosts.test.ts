import { startGuest } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { describe, test } from 'vitest';
import { sh } from '../../src/index.js';
import { LONG } from '../jobs/helpers.js';
import { hostOn, watchStandbys } from './hosts.js';

/** A host whose next three commands take shells that are standing by already. */
async function warmHost(target, context) {
  const host = await hostOn(target, context);
  const { ready } = watchStandbys(host.connection);
  await host.exec('true');
  await context.expect.poll(() => ready).toHaveLength(3);
  return host;
}

const RC_FILES = {
  nopasswd: '.bashrc',
  zsh: '.zshenv',
  fish: '.config/fish/config.fish',
  tcsh: '.tcshrc',
};

describe.runIf(canRun('guest'))('a host that changes under a login', () => {
  const guest = useTarget(() => startGuest({ layer: 'shells', config: 'SetEnv LANG=de_DE.UTF-8' }));
  const mountOnHome = (account) =>
    guest.run(`mkdir /tmp/disk; mount -t tmpfs -o mode=755 disk /tmp/disk; cp -a ~${account}/. /tmp/disk
      mount --bind /tmp/disk ~${account}; umount /tmp/disk; rmdir /tmp/disk`);

  test('commands run on a disk that has since been mounted on the home', async (context) => {
    const host = await warmHost(guest.as('sudoer'), context);
    await mountOnHome('sudoer');
    await host.exec('echo text >>note');
    await host.exec(sh`echo script >>note`);
    await host.sudo({ password: guest.password }).exec('echo root >>note');
    context.expect(await guest.run('cat ~sudoer/note')).toBe('text\nscript\nroot\n');
  });

  test('neither idle shells nor sudo keep the home from being unmounted', async (context) => {
    await mountOnHome('nopasswd');
    const host = await warmHost(guest.as('nopasswd'), context);
    const result = await host.sudo().exec('umount /home/nopasswd', { cwd: '/' });
    context.expect(result).toMatchObject({ code: 0, stderr: '' });
  });

  test('sudo in / runs no rc file of the home, which may hang', async (context) => {
    context.onTestFinished(() => guest.run('rm -f ~nopasswd/.bashrc /tmp/rc-runs'));
    const host = await warmHost(guest.as('nopasswd'), context);
    // The shells that would replace the used ones read the rc files too.
    host.connection.execSpare.mockResolvedValue(undefined);
    await guest.run(
      ": >/tmp/rc-runs; chmod 666 /tmp/rc-runs; echo 'echo ran >>/tmp/rc-runs' >~nopasswd/.bashrc",
    );
    const runsBefore = async (cwd) => (await host.sudo().exec('cat /tmp/rc-runs', { cwd })).stdout;
    context.expect(await runsBefore('/')).toBe('');
    context.expect(await runsBefore('/tmp')).toContain('ran');
  });

  test.for([
    ['nopasswd', 'a file', (host) => host.files.write('made', 'x')],
    ['nopasswd', 'a folder', (host) => host.files.mkdirp('made')],
    ['nopasswd', "root's file", (host) => host.sudo().files.write('/home/nopasswd/made', 'x')],
    ['nopasswd', "sudo's file", (host) => host.sudo().exec('touch made')],
    ['nopasswd', "a script's file", (host) => host.exec(sh`touch made`)],
    ['nopasswd', "a job's file", (host) => host.jobs.run(sh`touch made`, { waitMs: LONG })],
    ['zsh', 'a file', (host) => host.files.write('made', 'x')],
    ['fish', 'a file', (host) => host.files.write('made', 'x')],
    ['tcsh', 'a file', (host) => host.files.write('made', 'x')],
  ])('a new umask in the rc file of %s holds for %s', async ([account, , make], context) => {
    const rc = `~${account}/${RC_FILES[account]}`;
    context.onTestFinished(() => guest.run(`rm -rf ${rc} ~${account}/made`));
    const host = await warmHost(guest.as(account), context);
    await guest.run(`printf '%s\\n' 'echo noise' 'umask 077' >${rc}`);
    await make(host);
    context.expect(await guest.run(`stat -c %a ~${account}/made`)).toMatch(/^[67]00\n/);
  });

  test('and a daemon that the rc files start does not hold a write up', async (context) => {
    await guest.run(
      'echo "(sleep 300 2>&- &); umask 027" >~dash/.bashrc; usermod -s /bin/bash dash',
    );
    await (await hostOn(guest.as('dash'), context)).files.write('made', 'x');
    context.expect(await guest.run('stat -c %a ~dash/made')).toBe('640\n');
  });

  test('a umask is gone with its line', async (context) => {
    await guest.run('echo umask 0 >~nosudo/.bashrc');
    const host = await hostOn(guest.as('nosudo'), context);
    await host.exec(sh`true`);
    await guest.run('cp /etc/skel/.bashrc ~nosudo');
    await host.files.write('ours', 'x');
    await guest.as('nosudo').ssh('touch judge');
    const [ours, judge] = (await guest.run('cd ~nosudo; stat -c %a ours judge')).split('\n');
    context.expect(ours).toBe(judge);
  });

  test('a login that lacks a new group says so, in any language', async (context) => {
    await guest.run('groupadd docker; install -m 640 -g docker /dev/null /run/docker');
    const host = await hostOn(guest.as('nopasswd'), context);
    const use = 'cat /run/docker';
    const note = context.expect.stringMatching(/joined docker.*make a new one/);
    context.expect(await host.exec(use)).not.toHaveProperty('note');
    context
      .expect(await host.sudo().exec('usermod -aG docker nopasswd'))
      .toMatchObject({ code: 0, note });
    context.expect(await host.exec(use)).toMatchObject({ code: 1, note });
    const again = await hostOn(guest.as('nopasswd'), context);
    context.expect(await again.exec(use)).toMatchObject({ code: 0 });
  });

  test('so does one whose account someone else changed', async (context) => {
    const host = await hostOn(guest.as('nosudo'), context);
    await guest.run(
      'groupadd kvm2; install -m 640 -g kvm2 /dev/null /run/kvm2; usermod -aG kvm2 nosudo',
    );
    context.expect((await host.exec('LANG=C cat /run/kvm2')).note).toContain('joined kvm2');
  });
});
