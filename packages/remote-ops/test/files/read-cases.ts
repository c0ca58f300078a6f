import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { test } from 'vitest';
import { failsWith } from './places.js';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

export function readCases(place, { root }) {
  test('reads a whole file, and ranges of it', async ({ expect }) => {
    const text = 'one\ntwö\r\n\nfour\nfive';
    const { files, at } = await place('cat >f; : >empty', text);
    const data = async (options) => (await files.read(at('f'), options)).data;
    const whole = { data: text, size: 20, offset: 0, truncated: false, lossy: false };
    expect(await files.read(at('f'))).toEqual({ ...whole, sha256: sha256(text) });
    expect(await files.read(at('empty'))).toMatchObject({ data: '', size: 0, sha256: sha256('') });
    expect(await data({ startLine: 2, lineCount: 2 })).toBe('twö\r\n\n');
    expect(await data({ startLine: 9 })).toBe('');
    expect(await data({ tailLines: 3 })).toBe('\nfour\nfive');
    expect(await files.read(at('f'), { offset: 99 })).toMatchObject({ data: '', size: 20 });
    expect(await files.read(at('f'), { lineCount: 1 })).not.toHaveProperty('sha256');
    const cut = await files.read(at('f'), { offset: 1, maxBytes: 6 });
    expect(cut).toMatchObject({ data: 'ne\ntw', truncated: true, nextOffset: 6, lossy: false });
  });

  test('reads the end of a 200 GB file without the rest', async ({ expect }) => {
    const start = 200 * 2 ** 30;
    const { files, at } = await place(`dd bs=1 seek=${start} of=log 2>/dev/null`, '\na\nb\nc\n');
    const tail = await files.read(at('log'), { tailLines: 2, maxBytes: 32768 });
    expect(tail).toMatchObject({ data: 'b\nc\n', size: start + 7, truncated: false });
    expect((await files.read(at('log'), { offset: start + 1 })).data).toBe('a\nb\nc\n');
    const streamed = await files.readStream(at('log'), { offset: start + 3 }).toArray();
    expect(streamed.join('')).toBe('b\nc\n');
    const middle = await files.readBytes(at('log'), { offset: start / 2 + 1, maxBytes: 3 });
    expect(middle).toMatchObject({ data: Buffer.alloc(3), nextOffset: start / 2 + 4 });
    const cut = await files.read(at('log'), { tailLines: 3, maxBytes: 5 });
    expect(cut).toMatchObject({ data: 'b\nc\n', offset: start + 3, truncated: true });
  });

  test('reads /proc files, which report a size of 0', async ({ expect }) => {
    const { files } = await place();
    const whole = await files.read('/proc/filesystems');
    expect(whole).toMatchObject({
      data: expect.stringContaining('proc\n'),
      size: whole.data.length,
    });
    const tail = await files.read('/proc/filesystems', { tailLines: 1 });
    expect(tail.data).toBe(/.*\n$/.exec(whole.data)[0]);
    expect((await files.read('/proc/filesystems', { offset: 7 })).data).toBe(whole.data.slice(7));
  });

  test('names what cannot be read, and never blocks', async ({ expect }) => {
    const { files, at } = await place('mkfifo pipe; ln -s gone dangling; printf "a\\0b" >binary');
    const refusals = { pipe: 'ESPECIAL', dangling: 'ENOENT', 'no/such': 'ENOENT', '.': 'EISDIR' };
    for (const [name, reason] of Object.entries(refusals)) {
      await expect(files.read(at(name))).rejects.toMatchObject(failsWith('EFS', reason));
    }
    await expect(files.read('/dev/zero')).rejects.toMatchObject(failsWith('EFS', 'ESPECIAL'));
    await expect(files.read(at('binary'))).rejects.toMatchObject({
      hint: expect.stringMatching(/base64/),
    });
    expect((await files.read(at('binary'), { encoding: 'base64' })).data).toBe('YQBi');
  });

  if (!root)
    test('tells a path that is out of reach from a missing one', async ({ expect }) => {
      const { files, at, inside } = await place('mkdir shut; echo x >shut/f; echo x >f; chmod 0 f');
      await inside('chmod 0 shut');
      const denied = { ...failsWith('EFS', 'EACCES'), hint: expect.stringContaining('sudo') };
      await expect(files.read(at('f'))).rejects.toMatchObject(denied);
      await expect(files.stat(at('shut/f'))).rejects.toMatchObject(denied);
      await expect(files.list(at('shut'))).rejects.toMatchObject(denied);
      await expect(files.rmrf(at('shut/f'))).rejects.toMatchObject(denied);
      const removing = files.ensureLines(at('shut/f'), ['x'], { state: 'absent' });
      await expect(removing).rejects.toMatchObject(denied);
      expect(await files.search(at('.'), { pattern: 'x' })).toMatchObject({
        unreadable: 2,
        skipped: { unreadable: 2 },
      });
      await inside('chmod 700 shut');
    });

  test('describes files, folders, links and devices', async ({ expect }) => {
    const { ids, files, at, inside } = await place(
      'echo hello >f; mkdir -m 1750 d; ln -s "f" link',
    );
    await inside('chmod 4751 f; TZ=UTC0 touch -t 200102030405.06 f');
    const [uid, gid] = ids;
    const file = { type: 'file', size: 6, mode: 0o4751, mtime: new Date('2001-02-03T04:05:06Z') };
    expect(await files.stat(at('f'))).toEqual({ ...file, uid, gid });
    expect(await files.stat(at('d/'))).toMatchObject({ type: 'directory', mode: 0o1750 });
    expect(await files.stat(at('link'))).toMatchObject({ type: 'symlink', target: 'f' });
    expect(await files.stat(at('link'), { follow: true })).toMatchObject(file);
    expect(await files.stat('/dev/null')).toMatchObject({ type: 'other', size: 0, mode: 0o666 });
    expect(await files.stat('~')).toMatchObject({ type: 'directory' });
    await expect(files.stat(at('gone'))).rejects.toMatchObject(failsWith('EFS', 'ENOENT'));
  });

  test('pages through a folder in byte order, whatever the names hold', async ({ expect }) => {
    const { files, at, inside } = await place(
      `touch b a B ..c .d '*' 'x\ny' "$(printf 'z\\377')"; mkdir e; ln -s gone l`,
    );
    const names = ['*', '..c', '.d', 'B', 'a', 'b', 'e', 'l', 'x\ny', 'z\ufffd'];
    const all = await files.list(at('.'));
    expect(all.entries.map(({ name }) => name)).toEqual(names);
    expect(all.entries.slice(5, 8).map(({ type }) => type)).toEqual([
      'file',
      'directory',
      'symlink',
    ]);
    const first = await files.list(at('.'), { limit: 5 });
    await inside('rm a');
    const next = () => files.list(at('.'), { limit: 5, nextToken: first.nextToken });
    expect(await next()).toEqual({ entries: all.entries.slice(5) });
    // The second time, the listing that the token came from has gone.
    expect(await next()).toEqual({ entries: all.entries.slice(5) });
    expect(await files.list(at('e'))).toEqual({ entries: [] });
    await expect(files.list(at('b'))).rejects.toMatchObject(failsWith('EFS', 'ENOTDIR'));
  });

  test('searches lines and names', async ({ expect }) => {
    const { files, at } = await place(`mkdir -p sub/deep; ln -s sub link; mkfifo pipe.conf
printf 'a\\nPort 22\\r\\nb\\nc\\n' >'10:12:-3-\n.conf'; echo 'port 80' >sub/deep/x.conf
echo 'port 81' >sub/y.txt; printf 'port 1\\n\\0' >binary`);
    const odd = at('10:12:-3-\n.conf');
    const found = async (options, path = '.') => (await files.search(at(path), options)).matches;
    expect(await found({ pattern: '^port \\d+$', ignoreCase: true, glob: '*.conf' })).toEqual([
      { path: odd, line: 2, text: 'Port 22' },
      { path: at('sub/deep/x.conf'), line: 1, text: 'port 80' },
    ]);
    expect(await found({ pattern: 'P[[:lower:]]+|^none', context: 1 })).toEqual([
      { path: odd, line: 2, text: 'Port 22', before: ['a'], after: ['b'] },
    ]);
    expect(await found({ pattern: 'port' })).toHaveLength(2);
    expect(await found({ pattern: '8' }, 'link/y.txt')).toMatchObject([{ text: 'port 81' }]);
    expect(await found({ glob: 'sub/**/*.{conf,txt}' })).toEqual([
      { path: at('sub/deep/x.conf') },
      { path: at('sub/y.txt') },
    ]);
    const cut = await files.search(at('.'), { pattern: '.', limit: 2 });
    expect([cut.matches.length, cut.truncated]).toEqual([2, true]);
    await expect(found({ pattern: 'a(' })).rejects.toMatchObject(failsWith('EBADREQ'));
    await expect(found({}, 'gone')).rejects.toMatchObject(failsWith('EFS', 'ENOENT'));
    await expect(found({ pattern: 'port' }, 'binary')).rejects.toThrow('binary or UTF-16');
  });

  test('finds a line after a BOM, in Latin-1, and past the NULs of a crash', async ({ expect }) => {
    const { files, at } = await place(
      String.raw`cat >large; printf '\357\273\277key 1\n' >bom; printf 'key \351\n' >latin1
{ head -c 5000 large; printf '\0\0\nkey 2\n'; } >crashed`,
      `${'-'.repeat(999)}\n`.repeat(1100) + 'key 3\n',
    );
    const { matches } = await files.search(at('.'), { pattern: '^key' });
    expect(matches.map(({ text }) => text)).toEqual(['key 1', 'key 2', 'key 3', 'key \ufffd']);
  });

  test('searches gzip, links to files and a truncated log', async ({ expect }) => {
    const { files, at } = await place(
      String.raw`mkdir in; cat >in/old.1.gz; echo 'key 2' >target; ln -s ../target in/link
printf 'key 3\nlast\n' | dd bs=1 seek=2000000 of=in/sparse 2>/dev/null
printf '\0\0\0key 4\n' >in/zeroed.log`,
      gzipSync('first\nkey 1\n'),
    );
    expect(await files.search(at('in'), { pattern: '^key', context: 1 })).toEqual({
      matches: [
        { path: at('in/link'), line: 1, text: 'key 2', before: [], after: [] },
        { path: at('in/old.1.gz'), line: 2, text: 'key 1', before: ['first'], after: [] },
        { path: at('in/sparse'), line: 1, text: 'key 3', before: [], after: ['last'] },
        { path: at('in/zeroed.log'), line: 1, text: 'key 4', before: [], after: [] },
      ],
      truncated: false,
      unreadable: 0,
    });
    for (const name of ['old.1.gz', 'sparse']) {
      expect((await files.search(at(`in/${name}`), { pattern: 'key' })).matches).toHaveLength(1);
    }
    expect(await files.search(at('in'), { pattern: 'none' })).not.toHaveProperty('skipped');
  });

  test('counts whatever a search passes over', async ({ expect }) => {
    const { files, at } = await place(
      String.raw`cat >damaged.gz; mkdir d; ln -s d link; ln -s gone dangling; mkfifo pipe; : >empty
printf '\377\376k\0e\0y\0' >utf16; printf 'key\n\0' >binary; echo text >plain
printf x | dd bs=1 seek=2000000 of=lastlog 2>/dev/null; printf '\0' >>lastlog`,
      gzipSync('other\n').subarray(0, -6),
    );
    const skipped = async (options) => (await files.search(at('.'), options)).skipped;
    expect(await skipped({ pattern: 'key' })).toEqual({
      binary: 3,
      compressed: 1,
      link: 1,
      special: 1,
    });
    expect(await skipped({ pattern: 'key', glob: './utf*' })).toEqual({ binary: 1, link: 1 });
    expect(await skipped({ glob: '*.conf' })).toEqual({ link: 1 });
    expect(await skipped({ pattern: 'key', glob: 'dangling' })).toEqual({ link: 1 });
  });

  test('cuts long lines, keeps context, and takes any pattern or name', async ({ expect }) => {
    const numbered = Array.from({ length: 40_000 }, (_, index) => `line ${index + 1}\n`);
    const { files, at } = await place(
      `cat >many; tail -n 1 many >É; echo '{} key' >"$(printf 'z\\377')"`,
      `${numbered.join('')}${'é'.repeat(50_000)}\n`,
    );
    const found = async (options) => (await files.search(at('.'), options)).matches;
    const cut = `${'é'.repeat(500)}[... 99000 bytes omitted ...]`;
    expect(await found({ pattern: 'é', glob: 'é', ignoreCase: true })).toEqual([
      { path: at('É'), line: 1, text: cut },
    ]);
    expect(await found({ pattern: '^line (1|39999|40000)$', context: 2 })).toMatchObject([
      { line: 1, before: [], after: ['line 2', 'line 3'] },
      { line: 39_999, before: ['line 39997', 'line 39998'], after: ['line 40000', cut] },
      { line: 40_000, before: ['line 39998', 'line 39999'], after: [cut] },
    ]);
    const { matches, skipped } = await files.search(at('.'), { pattern: '[{}] key' });
    expect(matches.length + (skipped?.failed ?? 0)).toBe(1);
    const { data } = await files.read(at('many'), { startLine: 30_000, lineCount: 2 });
    expect(data).toBe('line 30000\nline 30001\n');
  });

  test('reads the end of a log that holds NULs', async ({ expect }) => {
    const { files, at } = await place(
      String.raw`printf 'a\nb\n' | dd bs=1 seek=2000000 of=truncated 2>/dev/null
printf '\0\0a\n' >short; echo a >crashed; echo b | dd bs=1 seek=102 of=crashed 2>/dev/null`,
    );
    const tail = (name, options) => files.read(at(name), { tailLines: 5, ...options });
    const whole = { data: 'a\nb\n', offset: 2_000_000 };
    expect(await tail('truncated')).toMatchObject({ ...whole, truncated: false });
    expect(await tail('truncated', { maxBytes: 1000 })).toMatchObject(whole);
    expect(await tail('short')).toEqual({
      data: 'a\n',
      offset: 2,
      size: 4,
      truncated: false,
      lossy: false,
    });
    expect(await tail('crashed')).toMatchObject({
      data: 'a\n[... 100 bytes omitted ...]b\n',
      lossy: true,
    });
  });

  test('refuses an option that it does not know', async ({ expect }) => {
    const { files, at } = await place(': >f');
    const paths = { read: 'f', readBytes: 'f', stat: 'f', list: '.', search: '.' };
    for (const [method, name] of Object.entries(paths)) {
      await expect(files[method](at(name), { depth: 1 })).rejects.toMatchObject(
        failsWith('EBADREQ'),
      );
    }
  });
}
