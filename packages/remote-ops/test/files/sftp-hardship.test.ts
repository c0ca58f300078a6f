// What SFTP alone makes hard: things that it cannot see, and a host that cannot finish by itself.
import * as fs from 'node:fs';
import { startGuest, startRelay, startSshd } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { describe, test } from 'vitest';
import { failureOf, hostOn } from '../process/hosts.js';
import { contentsOf, makeTree, snapshotOf } from '../transfer/trees.js';
import { prying } from './places.js';

const SFTP_ALONE = { plain: true };

describe.runIf(canRun('guest')).concurrent('over SFTP alone, in a guest', () => {
  const guest = useTarget(() =>
    startGuest({
      layer: 'runit',
      config: ['Match User nopasswd', 'ForceCommand internal-sftp -P posix-rename'],
    }),
  );
  let folders = 0;
  const place = async (context, account, setUp) => {
    const folder = `/srv/t${(folders += 1)}`;
    const inside = (script) => guest.run(`cd ${folder}; ${script}`);
    await guest.run(`mkdir ${folder}; chown ${account} ${folder}`);
    await inside(setUp);
    const { files, changes, transfers } = await hostOn(guest.as(account), context, SFTP_ALONE);
    return { files, changes, transfers, inside, at: (path) => `${folder}/${path}` };
  };

  test('a file keeps its ACL and its owner, whoever writes it', async (context) => {
    const { files, changes, inside, at } = await place(
      context,
      'nosudo',
      'echo old | tee own >theirs; chmod 600 *; chown nosudo own; setfacl -m u:nosudo:rw,u:sudoer:r *',
    );
    const before = await inside('getfacl *');
    const written = await Promise.all(
      ['own', 'theirs'].map((name) => files.write(at(name), 'newer\n')),
    );
    context.expect(await inside('cat *; getfacl *')).toBe(`newer\nnewer\n${before}`);
    for (const { changeId } of written) await changes.undo(changeId);
    context
      .expect(await inside('cat *; getfacl *; ls -A'))
      .toBe(`old\nold\n${before}own\ntheirs\n`);
  });

  test('whoever an ACL shuts out cannot read a file while it is written', async (context) => {
    const { files, inside, at } = await place(
      context,
      'root',
      'echo old >f; setfacl -m u:nosudo:- f',
    );
    const reading = guest.as('nosudo').ssh(prying(at('')));
    await context.expect.poll(() => inside('ls /tmp')).toContain('prying');
    await files.write(at('f'), 'longer\n');
    await files.write(at('f'), 'new\n', { mode: 0o664 });
    await inside('touch stop');
    context.expect(String((await reading).stdout)).toBe('');
  });

  test.for(['-t tmpfs m', '--bind /opt'])(
    'a delete or a mirror stops at a mount %s',
    async (source, context) => {
      const { files, transfers, inside, at } = await place(
        context,
        'root',
        `mkdir -p d/m; mount ${source} d/m; echo kept >d/m/f`,
      );
      for (const path of ['d', 'd/m']) {
        const error = await failureOf(files.rmrf(at(path), { undo: false }));
        context.expect(error.details.reason).toBe('EBUSY');
      }
      for (const path of ['', 'd']) {
        const mirroring = transfers.upload(makeTree({ a: '' }), at(path), { mirror: true });
        context.expect((await failureOf(mirroring)).message).toContain('is mounted at');
      }
      context.expect(await inside('cat d/m/f')).toBe('kept\n');
    },
  );

  test('a bind mount that the server cannot tell of is never emptied', async (context) => {
    const { files, inside, at } = await place(
      context,
      'nopasswd',
      `mkdir -p source/e a/in/m b/in/m; echo kept >source/e/f; touch a/in/f b/in/f; chown -R nopasswd .
mount --bind source a/in/m; mount --bind source b/in/m`,
    );
    context.expect((await files.rmrf(at('a'), { undo: false })).note).toMatch(/not be removed/);
    await files.rmrf(at('b'));
    // This drops the journal.
    await files.write(at('b'), '', { undo: false });
    const left = await inside('cat source/e/f; find . /home/nopasswd -path "*/in/f"');
    context.expect(left).toBe('kept\n');
  });

  test('a folder that cannot be taken away is not emptied either', async (context) => {
    const { files, inside, at } = await place(
      context,
      'nosudo',
      'mkdir -p top/d; touch top/d/f; chown -R nosudo top/d; chmod 775 top',
    );
    for (const undo of [true, false]) {
      const error = await failureOf(files.rmrf(at('top/d'), { undo }));
      context
        .expect(error)
        .toMatchObject({ mayHaveHappened: false, details: { reason: 'EACCES' } });
    }
    context.expect(await inside('ls top/d')).toBe('f\n');
  });

  test('a tree on another disk comes back as it was', async (context) => {
    const { files, changes, inside, at } = await place(
      context,
      'root',
      'mkdir m; mount -t tmpfs m m; mkdir -p m/d/e; echo x >m/d/f; ln -s f m/d/l; chmod 555 m/d/e; chown -hR nosudo m/d',
    );
    const describeTree = () =>
      inside("find m -mindepth 1 -printf '%p %M %u %Ts %l\\n' | sort; cat m/d/f");
    const before = await describeTree();
    const { changeId } = await files.rmrf(at('m/d'));
    context.expect(await inside('ls -A m')).toBe('');
    await changes.undo(changeId);
    context.expect(await describeTree()).toBe(before);
  });

  test('on a full disk a write changes nothing, and a delete makes room', async (context) => {
    const { files, inside, at } = await place(
      context,
      'root',
      'mkdir m; mount -t tmpfs -o size=64k,nr_inodes=20 m m; cd m; echo old >f; cat /dev/zero >big || :',
    );
    await failureOf(files.write(at('m/f'), 'x'.repeat(9000)));
    context.expect(await inside('cat m/f; ls -A m')).toBe('old\nbig\nf\n');
    await inside('for n in $(seq 20); do touch m/$n || :; done 2>/dev/null');
    await files.rmrf(at('m/big'));
    context.expect(await inside('ls -A m | grep -v "^[0-9]"')).toBe('f\n');
  });

  test('an owner is found by name, and one that may not be set is an error', async (context) => {
    const { files, inside, at } = await place(context, 'root', 'chmod 777 .');
    await files.write(at('f'), '', { owner: 'nosudo', group: 'adm' });
    const other = await hostOn(guest.as('sudoer'), context, SFTP_ALONE);
    const error = await failureOf(other.files.write(at('g'), '', { owner: 'root' }));
    context.expect(error.details.reason).toBe('EPERM');
    context.expect(await inside('stat -c %U:%G f; ls -A')).toBe('nosudo:adm\nf\n');
  });

  test('a tree with a name that cannot be spelt is not deleted', async (context) => {
    const { files, inside, at } = await place(
      context,
      'root',
      'mkdir d; touch d/a "d/$(printf \'\\377\')"',
    );
    context.expect((await failureOf(files.rmrf(at('d')))).message).toMatch(/not valid UTF-8/);
    context.expect(await inside('ls d | wc -l')).toBe('2\n');
  });
});

describe.runIf(canRun('sshd')).concurrent('SFTP and the shell', () => {
  const setUp = async (context) => {
    const target = await startSshd();
    context.onTestFinished(target.stop);
    const [shell, sftp] = await Promise.all([
      hostOn(target, context),
      hostOn(target, context, SFTP_ALONE),
    ]);
    return { target, shell, sftp };
  };

  test("undo each other's changes", async (context) => {
    const { target, shell, sftp } = await setUp(context);
    const top = makeTree({ f: 'old', 'd/g': 'g', l: { link: 'f' } }, `${target.remoteHome}/top`);
    const before = snapshotOf(top);
    for (const [maker, undoer] of [
      [shell, sftp],
      [sftp, shell],
    ]) {
      const made = [
        await maker.files.write('top/f', 'newer', { mode: 0o400 }),
        await maker.files.rename('top/l', 'top/m'),
        await maker.files.rmrf('top/d'),
      ];
      for (const { changeId } of made.reverse()) await undoer.changes.undo(changeId);
      context.expect(snapshotOf(top)).toEqual(before);
    }
  });

  test('a host that goes away leaves no torn file, and a change that can be taken back', async (context) => {
    const { expect } = context;
    const { target, sftp } = await setUp(context);
    const [old, fresh] = [{ f: 'old\n'.repeat(50) }, { f: 'newer\n'.repeat(20), g: 'added' }];
    const merge = async (bytes) => {
      const top = makeTree(old, fs.mkdtempSync(`${target.remoteHome}/t`));
      const { ino } = fs.statSync(`${top}/f`);
      const relay = await startRelay(target);
      const host = await hostOn(relay, context, { ...SFTP_ALONE, standby: 0 });
      await host.files.stat(top);
      // The login that would finish the change finds nobody.
      const reach = host.connection.sftp.bind(host.connection);
      const { link } = await reach();
      host.connection.sftp = async (options) => {
        const next = await reach(options);
        if (next.link !== link) throw new Error('the host is gone');
        return next;
      };
      const start = (await relay.stats()).bytes.toServer;
      if (bytes) await relay.cutAfter({ bytes, direction: 'toServer' });
      const outcome = await host.transfers
        .upload(makeTree(fresh), top, { overwrite: true })
        .catch((error) => error);
      const sent = (await relay.stats()).bytes.toServer - start;
      await relay.stop();
      return { top, ino, outcome, sent };
    };
    const { sent } = await merge();
    let pending = 0;
    for (let share = 0.45; share < 0.85; share += 0.04) {
      const { top, ino, outcome } = await merge(Math.floor(sent * share));
      expect(contentsOf(top).f).toBeOneOf([old.f, fresh.f]);
      if (!outcome.mayHaveHappened) continue;
      const { changeId } = (await sftp.changes.list()).find(
        ({ path, state }) => path === top && state === 'pending',
      );
      await sftp.changes.undo(changeId);
      expect([contentsOf(top), fs.statSync(`${top}/f`).ino]).toEqual([old, ino]);
      pending += 1;
    }
    expect(pending).toBeGreaterThan(1);
  });
});
