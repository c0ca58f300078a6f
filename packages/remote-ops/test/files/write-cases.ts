import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { test } from 'vitest';
import { sh } from '../../src/index.js';
import { failsWith } from './places.js';

const TROUBLE = [...` '"$\`\\\n\t-*?[]!#;&|<>(){}~%é日😀a.`];
const names = fc
  .array(fc.constantFrom(...TROUBLE), { minLength: 1, maxLength: 12 })
  .map((characters) => characters.join(''))
  .filter((name) => name !== '.' && name !== '..');
const contents = fc.uint8Array({ maxLength: 3000, size: 'max' }).map((bytes) => Buffer.from(bytes));

export function writeCases(place, { sftpOnly, busybox, root, guest, seed }) {
  test('any name and content can be written, listed, read, undone and deleted', async ({
    expect,
  }) => {
    const property = fc.asyncProperty(names, contents, contents, async (name, old, bytes) => {
      const { files, changes, at, inside } = await place(String(sh`cat >./${name}`), old);
      const { changeId } = await files.write(at(name), bytes);
      expect((await files.list(at('.'))).entries).toMatchObject([{ name, size: bytes.length }]);
      expect((await files.readBytes(at(name))).data).toEqual(bytes);
      await changes.undo(changeId);
      const md5 = createHash('md5').update(old).digest('hex');
      expect(await inside(String(sh`md5sum <./${name}`))).toContain(md5);
      await files.rename(at(name), at(`-${name}`));
      expect(await files.rmrf(at(`-${name}`))).toMatchObject({ changed: true });
    });
    await fc.assert(property, { seed, numRuns: 3, endOnFailure: true });
  });

  test('creates a file, and a second identical write changes nothing', async ({ expect }) => {
    const { files, at, inside } = await place();
    const created = await files.write(at('new'), 'hi\n');
    expect(created).toMatchObject({ changed: true, size: 3, diff: expect.stringContaining('+hi') });
    expect(await files.write(at('new'), 'hi\n')).toEqual({ changed: false, size: 3 });
    await files.write(at('x'.repeat(255)), '', { mode: 0o400 });
    expect(await inside('ls -lA')).toMatch(/^total.*\n-rw-r.*new\n-r-------- .* x+\n$/);
    await expect(files.write(at('no/f'), '')).rejects.toMatchObject(failsWith('EFS', 'ENOENT'));
    await expect(files.write(at('dir/'), '')).rejects.toMatchObject(failsWith('EFS', 'EISDIR'));
  });

  test('swaps a file in, with its mode and owner', async ({ expect }) => {
    const { files, at, inside } = await place('echo old >secret; echo old >tool');
    await inside('chmod 600 secret; chmod 6755 tool');
    const facts = async () =>
      await inside('ls -ln | cut -c 1-10; ls -ln | awk "{print \\$3, \\$4}"');
    const [before, inodes] = [await facts(), await inside('ls -i secret')];
    await Promise.all(['secret', 'tool'].map((name) => files.write(at(name), 'new\n')));
    expect(await facts()).toBe(before);
    // Neither SFTP nor BusyBox can see an ACL, so there the file keeps its inode.
    expect((await inside('ls -i secret')) === inodes).toBe(Boolean(sftpOnly ?? busybox));
    const chmod = await files.write(at('secret'), 'new\n', { mode: 0o640 });
    expect(chmod).toMatchObject({ changed: true, note: 'The mode goes from 600 to 640.' });
    expect(await inside('cat *; ls -A; ls -l secret')).toMatch(
      /^new\nnew\nsecret\ntool\n-rw-r----- /,
    );
  });

  test.runIf(busybox)('swaps what is running, also in an undo', async ({ expect }) => {
    const { files, changes, host, at, inside } = await place(
      'echo "#!old" >job; cp /bin/busybox sleep',
    );
    const { changeId } = await files.write(at('job'), 'new\n', { mode: 0o755 });
    const { stdout: pid } = await host.exec(`${at('sleep')} 60 <${at('job')} >/dev/null 2>&1 &
until [ /proc/$!/exe -ef ${at('sleep')} ]; do :; done; printf $!`);
    const note = expect.stringContaining('is running');
    expect(await files.write(at('sleep'), 'new\n')).toMatchObject({ note });
    expect(await changes.undo(changeId)).toMatchObject({ note });
    expect(await inside(`cat job sleep /proc/${pid}/fd/0; stat -c %a *; kill ${pid}`)).toBe(
      '#!old\nnew\nnew\n644\n755\n',
    );
  });

  test('writes through symlinks, even one that dangles', async ({ expect }) => {
    const { files, at, inside } = await place(
      'mkdir d; echo old >d/f; ln -s f d/one; ln -s d/one two; ln -s d/made dangling; ln -s loop loop',
    );
    await files.write(at('two'), 'new\n');
    await files.write(at('dangling'), 'made\n');
    expect(await inside('cat d/f d/made; readlink two; readlink d/one')).toBe(
      'new\nmade\nd/one\nf\n',
    );
    await expect(files.write(at('loop'), '')).rejects.toMatchObject(failsWith('EFS', 'ELOOP'));
  });

  test('keeps hard links, whether the file grows or shrinks', async ({ expect }) => {
    const { files, at, inside } = await place('echo old >f; ln f other');
    for (const text of ['much longer\n', 's', '', 'again']) {
      await files.write(at('f'), text);
      expect(await inside('cat other; ls -A')).toBe(`${text}f\nother\n`);
    }
  });

  if (!root)
    test('keeps hard links in a folder that cannot be listed', async ({ expect }) => {
      const { files, at, inside } = await place(
        'mkdir d; echo old >d/f; ln d/f other; chmod 300 d',
      );
      await files.write(at('d/f'), 'new\n');
      expect(await inside('chmod 700 d; cat other')).toBe('new\n');
    });

  test('refuses to write to a FIFO, a device or a folder', async ({ expect }) => {
    const { files, at } = await place('mkfifo pipe; mkdir d');
    await expect(files.write(at('pipe'), 'x')).rejects.toMatchObject(failsWith('EFS', 'ESPECIAL'));
    await expect(files.write(at('d'), 'x')).rejects.toMatchObject(failsWith('EFS', 'EISDIR'));
  });

  if (!root)
    test("goes by the file's permissions, not the folder's", async ({ expect }) => {
      const { files, at, inside } = await place(
        'echo old >locked; chmod 444 locked; mkdir d; echo old >d/f; chmod 555 d; echo old >blind; chmod 200 blind',
      );
      for (const dryRun of [true, false]) {
        const writing = files.write(at('locked'), 'new', { dryRun });
        await expect(writing).rejects.toMatchObject(failsWith('EFS', 'EACCES'));
      }
      await files.write(at('d/f'), 'new\n');
      await expect(files.write(at('d/g'), '')).rejects.toMatchObject(failsWith('EFS', 'EACCES'));
      const blind = await files.write(at('blind'), 'new\n');
      expect(blind).toEqual({ changed: true, size: 4, note: expect.stringContaining('no undo') });
      await inside('chmod 700 d blind');
      expect(await inside('cat locked d/f blind; ls -A d')).toBe('old\nnew\nnew\nf\n');
    });

  if (guest)
    test("keeps another user's file theirs", async ({ expect }) => {
      const { files, at, inside } = await place();
      await inside('echo old >f; chown 1234:5678 f; chmod 666 f');
      await files.write(at('f'), 'new\n');
      expect(await inside('cat f; ls -lnA')).toMatch(
        /^new\ntotal.*\n-rw-rw-rw- +1 1234 +5678 .* f\n$/,
      );
    });

  test('serialises calls on one file, under any of its names', async ({ expect }) => {
    const { files, at, inside } = await place(': >f; ln -s f link');
    const lines = ['0', '1', '2', '3'];
    await Promise.all(lines.map((line) => files.ensureLines(at(line % 2 ? 'f' : 'link'), [line])));
    expect(await inside('sort f')).toBe(`${lines.join('\n')}\n`);
  });
}
