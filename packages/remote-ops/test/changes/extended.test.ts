// ACLs, capabilities and other extended attributes, on hosts with fewer and fewer tools for them.
import { copyFileSync } from 'node:fs';
import { startDropbear, startGuest } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { beforeAll, describe, test } from 'vitest';
import { failsWith } from '../files/places.js';
import { failureOf, hostOn } from '../process/hosts.js';
import { makeFile } from '../transfer/trees.js';

const TOOLS = {
  attr: ['/usr/bin/getfattr', '/usr/bin/setfattr'],
  perl: ['/usr/bin/perl'],
  'acl and libcap': ['getfacl', 'setfacl', '../sbin/getcap', '../sbin/setcap'].map(
    (name) => `/usr/bin/${name}`,
  ),
};
const WITH_TOOLS = 'PATH=/opt/tools:$PATH';
const SFTP_ALONE = { plain: true };
const running = (name) =>
  `./${name} 60 >/dev/null 2>&1 & until [ /proc/$!/exe -ef ${name} ]; do :; done`;

describe.runIf(canRun('guest'))('extended attributes', () => {
  const guest = useTarget(() => startGuest({ layer: 'runit' }));
  let folders = 0;

  beforeAll(async () => {
    const router = await startDropbear();
    copyFileSync(router.pathOf('/bin/busybox'), guest.pathOf('/opt/busybox'));
    await router.stop();
    await guest.run(`mkdir /opt/tools; mv ${Object.values(TOOLS).flat().join(' ')} /opt/tools`);
  });

  /** A new folder, on a host that has only these tools. The test itself has them all. */
  async function place(context, { tools, cp = 'GNU', options, account = 'root' }, setUp) {
    const folder = `/srv/t${(folders += 1)}`;
    const inside = (script) => guest.run(`cd ${folder}; ${WITH_TOOLS}; ${script}`);
    const links = (TOOLS[tools] ?? []).map((path) => `/opt/tools/${path.split('/').at(-1)}`);
    await guest.run(`mkdir ${folder}; cd /usr/local/bin; rm -f cp mv sed [gs]etfa* [gs]etcap perl
for tool in ${links.join(' ')}; do ln -s $tool .; done`);
    await inside(setUp);
    if (cp === 'BusyBox')
      await guest.run('cd /usr/local/bin; ln -s /opt/busybox cp; ln -s /opt/busybox sed');
    const host = await hostOn(guest.as(account), context, options);
    const facts = () =>
      inside(`find . | sort | xargs -d '\\n' getfattr -h -d -m - -e hex
find . -printf '%p %M %u\\n' | sort; find . -type f -exec md5sum {} + | sort`);
    const track = (command) =>
      host.exec(`${WITH_TOOLS}; ${command}`, { cwd: folder, track: [folder] });
    const { files, changes } = host;
    return { host, files, changes, inside, facts, track, at: (path) => `${folder}/${path}` };
  }

  describe.for([
    { tools: 'attr', cp: 'BusyBox' },
    { tools: 'perl', cp: 'GNU' },
    { tools: 'acl and libcap', cp: 'BusyBox' },
  ])('with $tools and the cp of $cp', (kind) => {
    const seesAll = kind.tools !== 'acl and libcap';

    test('track notices them, and undo, redo and a revert set them', async (context) => {
      const { expect } = context;
      const { host, changes, facts, track, inside, at } = await place(
        context,
        kind,
        String.raw`mkdir d shut; touch 'a\é b' tool noted d/kept; echo old | tee edited gone >linked; ln linked d/twin
chmod 755 tool; setcap cap_kill=p tool; setfacl -m u:nosudo:- edited gone linked shut; setfattr -n user.a=b noted`,
      );
      const command = String.raw`setfacl -m u:nosudo:r 'a\é b'; setfacl -m u:nosudo:rwx,d:u:nosudo:rx d; setfacl -b shut linked
setcap cap_chown,cap_kill=ep tool; echo new >linked; echo new >next; mv next edited; rm gone
${seesAll ? 'setfattr -x user.a=b noted; setfattr -n user.new -v 0x000a noted' : ':'}`;
      const [before, inodes] = [await facts(), await inside('ls -di d/kept tool')];
      const { changeId, paths } = await track(command);
      const after = await facts();
      expect(paths).toEqual(
        expect.arrayContaining(['a\\é b', 'tool', 'shut'].map((name) => `~ ${at(name)}`)),
      );
      const undone = await changes.undo(changeId);
      expect([await facts(), await inside('ls -di d/kept tool')]).toEqual([before, inodes]);
      await changes.undo(undone.changeId);
      expect(await facts()).toBe(after);
      // It is the same for every tool.
      if (seesAll) return;

      const failing = host.apply([
        ({ exec }) =>
          exec(`${WITH_TOOLS}; setfacl -Rb .; setcap -r tool; false`, {
            cwd: at(''),
            track: [at('')],
          }),
      ]);
      await expect(failing).rejects.toMatchObject({ details: { reverted: true } });
      expect(await facts()).toBe(after);
    });

    test('capabilities outlast a write in place, and come back after a new owner', async (context) => {
      const { files, changes, facts, inside, at } = await place(
        context,
        kind,
        'cp /bin/true tool; ln tool twin; setcap cap_kill=p tool',
      );
      const before = await facts();
      const written = await files.write(at('tool'), 'new');
      context.expect(await inside('getcap tool')).toBe('tool cap_kill=p\n');
      const owned = await files.ensurePath(at('tool'), { owner: 'nosudo' });
      for (const { changeId } of [owned, written])
        context.expect(await changes.undo(changeId)).not.toHaveProperty('note');
      context.expect(await facts()).toBe(before);
    });

    if (kind.cp === 'BusyBox')
      test('a running program keeps them', async (context) => {
        const { files, inside, at } = await place(
          context,
          kind,
          `cp /bin/sleep tool; chmod 750 tool; setfacl -m u:nosudo:rx tool; setcap cap_kill=p tool
setfacl -m d:u:sudoer:rx .; ${running('tool')}`,
        );
        const before = await inside('getfacl tool; getcap tool');
        await files.write(at('tool'), 'new\n');
        context.expect(await inside('cat tool; getfacl tool; getcap tool')).toBe(`new\n${before}`);
      });
  });

  test('an undo refuses to discard a later ACL, and saves it if forced', async (context) => {
    const { expect } = context;
    const { changes, track, inside, facts } = await place(context, { tools: 'attr' }, 'touch f');
    const before = await facts();
    const { changeId } = await track('setfacl -m u:nosudo:r f');
    await inside('setfacl -m u:sudoer:r f');
    const later = await facts();
    await expect(changes.undo(changeId)).rejects.toMatchObject(failsWith('ECONFLICT'));
    const forced = await changes.undo(changeId, { force: true });
    expect(await facts()).toBe(before);
    await changes.undo(forced.changeId);
    expect(await facts()).toBe(later);
  });

  test('a record that has capabilities as text still brings them back', async (context) => {
    const { files, changes, inside, at } = await place(
      context,
      { tools: 'acl and libcap' },
      'touch tool; setcap cap_kill=p tool',
    );
    const { changeId } = await files.ensurePath(at('tool'), { owner: 'nosudo' });
    const earlier = '"capabilities":{"from":"cap_kill=p"}';
    await inside(`cd /root/.local/state/mcp-ssh-tool/changes/${changeId}
sed -i 's/"extended":{[^}]*}/${earlier}/' plan; grep -q '${earlier}' plan; ln -s /opt/tools/perl /usr/local/bin`);
    await changes.undo(changeId);
    context.expect(await inside('getcap tool')).toBe('tool cap_kill=p\n');
  });

  test('a write that would clear capabilities for good is refused', async (context) => {
    const { files, facts, at } = await place(
      context,
      { tools: 'perl', account: 'nosudo' },
      'cp /bin/true tool; chown -R nosudo: .; setcap cap_kill=p tool',
    );
    const before = await facts();
    context.expect((await failureOf(files.write(at('tool'), 'new'))).message).toMatch(/capabilit/);
    context.expect(await facts()).toBe(before);
  });

  test('a tool that a tracked command installs shows no old attribute as new', async (context) => {
    const { changes, facts, track } = await place(context, {}, 'touch f; setfacl -m u:nosudo:r f');
    const before = await facts();
    const { changeId, paths } = await track('ln -s /opt/tools/perl /usr/local/bin; touch g');
    context.expect(paths).toHaveLength(1);
    await changes.undo(changeId);
    context.expect(await facts()).toBe(before);
  });

  test('with no tools, a tracked edit is undone in place, and an open file is written so', async (context) => {
    const { files, changes, facts, track, inside, at } = await place(
      context,
      { cp: 'BusyBox' },
      'echo old >f; setfacl -m u:nosudo:- f; sleep 60 <f >/dev/null 2>&1 &',
    );
    const before = await facts();
    await changes.undo((await track('echo more >>f')).changeId);
    context.expect(await facts()).toBe(before);
    await files.write(at('f'), 'new\n');
    context.expect(await inside('getfacl f')).toContain('user:nosudo:---');
  });

  test('with no tools, the disk and the folder tell whether there can be an ACL', async (context) => {
    const { files, inside, at } = await place(
      context,
      { cp: 'BusyBox' },
      `mkdir ram d; mount -t ramfs ram ram; setfacl -m d:u:nosudo:- d; cp /bin/sleep ram/tool; cp /bin/sleep d/tool
chmod 770 ram/tool; ${running('ram/tool')}; ${running('d/tool')}`,
    );
    await files.write(at('ram/tool'), 'new');
    await context
      .expect(files.write(at('d/tool'), 'new'))
      .rejects.toMatchObject(failsWith('EFS', 'EBUSY'));
    context.expect(await inside('cat ram/tool; cmp d/tool /bin/sleep')).toBe('new');
  });

  test("a getfattr like BusyBox's tells whether a running program has an ACL", async (context) => {
    const { files, inside, at } = await place(
      context,
      { cp: 'BusyBox' },
      `printf '#!/bin/sh\\n[ "$1" = -n ] && exec /opt/tools/getfattr "$@"' >/usr/local/bin/getfattr; chmod +x /usr/local/bin/getfattr
cp /bin/sleep bare; cp bare shut; chmod 770 bare; setfacl -m u:nosudo:- shut; ${running('bare')}; ${running('shut')}`,
    );
    await files.write(at('bare'), 'new');
    context.expect((await failureOf(files.write(at('shut'), 'new'))).details.reason).toBe('EBUSY');
    context.expect(await inside('cat bare; cmp shut /bin/sleep')).toBe('new');
  });

  describe.for([
    { name: 'with no tools', cp: 'BusyBox' },
    { name: 'over SFTP alone', options: SFTP_ALONE },
  ])('$name', (kind) => {
    test('a running program is replaced only if no ACL could grant anything', async (context) => {
      const { expect } = context;
      const { host, files, changes, facts, inside, at } = await place(
        context,
        kind,
        `for name in plain shared; do cp /bin/sleep $name; done; setfacl -m u:nosudo:rwx shared
${running('plain')}; ${running('shared')}`,
      );
      const before = await facts();
      const refusal = await failureOf(files.write(at('shared'), 'new'));
      expect(refusal).toMatchObject(failsWith('EFS', 'EBUSY'));
      expect([refusal.message, await facts()]).toEqual([expect.stringContaining('ACL'), before]);
      const made = [
        await host.transfers.upload(makeFile('new'), at('plain'), { overwrite: true }),
        await files.write(at('shared'), 'new', { mode: 0o755 }),
      ];
      expect(await inside('cat *; stat -c %a plain')).toBe('newnew755\n');
      expect(made[0].note).toMatch(/is running/);
      for (const { changeId } of made) await changes.undo(changeId);
      expect(await facts()).toBe(before);
    });

    test('an undo does not vouch for what nothing could see', async (context) => {
      const { expect } = context;
      const { files, changes, at } = await place(
        context,
        kind,
        'cp /bin/true tool; echo old >text; mkdir m; mount -t tmpfs m m; touch m/f',
      );
      const notesOf = async (changing) => {
        const { changeId, note = '' } = await changing;
        return [note, (await changes.undo(changeId)).note ?? ''].map((text) =>
          text.includes('capabilities'),
        );
      };
      for (const [name, isInDoubt] of Object.entries({ tool: true, text: false })) {
        const expected = [isInDoubt, isInDoubt];
        expect(await notesOf(files.ensurePath(at(name), { owner: 'nosudo' }))).toEqual(expected);
        expect(await notesOf(files.write(at(name), 'new'))).toEqual(expected);
      }
      // With a shell, nothing from a disk in memory is saved. SFTP renames nothing between disks.
      const { changeId } = await (kind.options
        ? files.rmrf(at('m/f'))
        : files.rename(at('text'), at('m/text')));
      expect((await changes.undo(changeId)).note).toContain('ACLs');
    });
  });

  describe('a copy that stands in', () => {
    const SHARED = 'echo old >f; setfacl -m u:nosudo:rw f';
    /** Kills the script once the copy is in place. While there is a `dead`, nothing can be renamed. */
    const KILLER = `cat >/usr/local/bin/mv <<'END'
#!/bin/sh
[ ! -e /run/dead ] && /bin/mv "$@" || exit
case $* in *stand-in*) /bin/mv /run/armed "$(cat /run/armed)" 2>/dev/null && kill -9 $PPID ;; esac
exit 0
END
chmod +x /usr/local/bin/mv`;

    test('is gone when the call whose script was killed returns', async (context) => {
      const { files, inside, at } = await place(
        context,
        { cp: 'BusyBox' },
        `${SHARED}; echo /run/fired >/run/armed; ${KILLER}`,
      );
      const before = await inside('getfacl f');
      context.expect((await failureOf(files.write(at('f'), 'new\n'))).mayHaveHappened).toBe(true);
      context.expect(await inside('cat f; getfacl f')).toBe(`new\n${before}`);
    });

    test('after a power loss is mended by the next change, and not by a dry run', async (context) => {
      const { expect } = context;
      const { host, files, inside, at } = await place(context, { cp: 'BusyBox' }, SHARED);
      const before = await inside(`${KILLER}; getfacl f`);
      const source = makeFile('last\n', 'f').slice(0, -'/f'.length);
      for (const change of [
        (options) => files.write(at('f'), 'last\n', options),
        (options) => host.transfers.upload(source, at(''), { ...options, overwrite: true }),
      ]) {
        await inside('echo /run/dead >/run/armed');
        await failureOf(files.write(at('f'), 'new\n'));
        await inside('rm -f /run/dead .*.lock');
        await change({ dryRun: true });
        expect(await inside('stat -c %a f')).toBe('600\n');
        await change({});
        expect(await inside('cat f; getfacl f')).toBe(`last\n${before}`);
      }
    });

    /** Writes `f` over SFTP alone, as a client that is never heard from again once the copy is in place. */
    async function breakOff({ host, files, inside, at }, { expect }, text, options) {
      const reach = host.connection.sftp.bind(host.connection);
      host.connection.sftp = async (given) => {
        const sftp = await reach(given);
        const rename = sftp.posixRename.bind(sftp);
        sftp.posixRename = (from, to) =>
          rename(from, to).then(() => from.endsWith('stand-in') && new Promise(() => {}));
        return sftp;
      };
      void files.write(at('f'), text, options).catch(() => {});
      await expect.poll(() => inside('stat -c "%a %s" f')).toBe(`600 ${text.length}\n`);
      await inside('rm .*.lock');
    }

    describe.for([SFTP_ALONE, {}])('over SFTP alone, and then a change with %j,', (options) => {
      test('is mended', async (context) => {
        const here = await place(context, { options: SFTP_ALONE }, SHARED);
        const { inside, at } = here;
        const before = await inside('getfacl f');
        await breakOff(here, context, 'longer\n', { mode: 0o666 });
        await (await hostOn(guest, context, options)).files.ensureLines(at('f'), ['last']);
        context.expect(await inside('cat f; getfacl f')).toBe(`longer\nlast\n${before}`);
      });

      test('is not given a wider mode than its write asked for', async (context) => {
        const here = await place(context, { options: SFTP_ALONE }, 'echo old >f; chmod 644 f');
        const { inside, at } = here;
        await breakOff(here, context, 'secret\n', { mode: 0o640 });
        await (await hostOn(guest, context, options)).files.ensureLines(at('f'), ['last']);
        context.expect(await inside('cat f; stat -c %a f')).toBe('secret\nlast\n640\n');
      });

      test('can be deleted from a disk that is too full to mend it', async (context) => {
        const setUp = `mount -t tmpfs -o size=256k,mode=755 small .; cd "$PWD"; ${SHARED}`;
        const here = await place(context, { options: SFTP_ALONE }, setUp);
        const { inside, at } = here;
        await breakOff(here, context, 'new\n'.repeat(25_000), { mode: 0o666 });
        await inside('! cat /dev/zero >ballast');
        await (await hostOn(guest, context, options)).files.rmrf(at('f'));
        context.expect(await inside('ls')).toBe('ballast\n');
      });
    });
  });
});
