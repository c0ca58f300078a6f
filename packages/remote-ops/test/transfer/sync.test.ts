import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { output, startDropbear, startGuest, startRelay, startSshd } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  contentsOf,
  freshPath,
  hostOn,
  makeFile,
  makeTree,
  MiB,
  snapshotOf,
  standIn,
} from './trees.js';

const SFTP_ALONE = { config: ['ForceCommand internal-sftp'] };
const withModes = (top) =>
  Object.fromEntries(
    Object.entries(snapshotOf(top)).map(([path, facts]) => [path, facts.slice?.(0, 2) ?? facts]),
  );

function useHost(start) {
  const target = useTarget(start);
  const site = { target, count: 0, fresh: () => join(target.remoteHome, `case-${++site.count}`) };
  beforeAll(async () => {
    site.host = await hostOn(target);
    site.transfers = site.host.transfers;
  });
  afterAll(() => site.host?.connection.close());
  return site;
}

const shell = useHost(() => startSshd({ shell: 'dash' }));
const sftp = useHost(() => startSshd(SFTP_ALONE));
const BACK_ENDS = [
  ['a shell', shell],
  ['SFTP alone', sftp],
];

test('an unchanged tree costs at most a fiftieth of its bytes, both ways', async (context) => {
  const relay = await startRelay(shell.target);
  context.onTestFinished(relay.stop);
  const { transfers } = await hostOn(relay, context.onTestFinished);
  const files = Array.from({ length: 1000 }, (_, at) => [
    `part${at % 20}/${at}.dat`,
    randomBytes(7168),
  ]);
  const [local, remote] = [makeTree(Object.fromEntries(files)), shell.fresh()];
  await transfers.upload(local, remote);
  const crossed = async () => Object.values((await relay.stats()).bytes).reduce((a, b) => a + b);
  for (const again of [
    () => transfers.upload(local, remote, { overwrite: true }),
    () => transfers.download(remote, local, { overwrite: true }),
  ]) {
    const before = await crossed();
    expect(await again()).toMatchObject({ changed: false, files: 1000, sentBytes: 0, paths: [] });
    expect((await crossed()) - before).toBeLessThan((1000 * 7168) / 50);
  }
});

describe.runIf(canRun('guest')).each([
  { name: 'BusyBox', start: () => startDropbear(), sent: 7 },
  { name: 'a host that cannot hash', start: () => startDropbear({ small: true }), sent: 11 },
  { name: 'sudo', start: () => startGuest({ layer: 'runit' }), sudo: true, sent: 7 },
])('with $name', ({ start, sudo, sent }) => {
  const target = useTarget(start);
  test('only what differs travels, though its size and time are the same', async (context) => {
    const host = await hostOn(sudo ? target.as('nopasswd') : target, context.onTestFinished);
    const { transfers } = sudo ? host.sudo() : host;
    const local = makeTree({ same: 'same', 'sub/edited': 'old' });
    fs.utimesSync(join(local, 'sub/edited'), 1e9, 1e9);
    const copy = freshPath();
    await transfers.upload(local, '/root/tree');
    await transfers.download('/root/tree', copy);
    makeTree({ 'sub/edited': 'new', 'sub/added': 'more' }, local);
    fs.utimesSync(join(local, 'sub/edited'), 1e9, 1e9);
    const expected = { added: 1, sentBytes: sent };
    expect(await transfers.upload(local, '/root/tree', { mirror: true })).toMatchObject(expected);
    const got = await transfers.download('/root/tree', copy, { overwrite: true });
    expect(got).toMatchObject({ ...expected, updated: 1 });
    expect(contentsOf(copy)).toEqual(contentsOf(local));
    expect(await transfers.copy('/root/tree', '/root/twin')).toMatchObject({ sentBytes: 0 });
    expect(await target.run('cd /root/twin; cat same sub/added sub/edited')).toBe('samemorenew');
  });

  if (sudo)
    test('mirror refuses a protected folder, by any name', async (context) => {
      const { transfers } = (await hostOn(target, context.onTestFinished)).sudo();
      await target.run('ln -s /usr /root/innocent');
      for (const path of ['/etc', '~', '/root/innocent']) {
        const attempt = transfers.upload(makeTree({ a: '' }), path, { mirror: true, dryRun: true });
        await expect(attempt).rejects.toMatchObject({ code: 'EPOLICY' });
      }
    });
});

describe.each(BACK_ENDS)('over %s', (_, site) => {
  test('a download tells what it would change, and then what it did', async () => {
    const remote = makeTree(
      { edited: 'newer', 'sub/added': 'x', link: { link: 'sub' } },
      site.fresh(),
    );
    const local = makeTree({ edited: 'old', mine: 'mine', link: { link: 'sub' } });
    const before = snapshotOf(local);
    const paths = [`+ ${local}/sub`, `+ ${local}/sub/added`, `~ ${local}/edited`];
    const expected = { changed: true, added: 2, updated: 1, removed: 0, paths, files: 2 };
    const foreseen = await site.transfers.download(remote, local, {
      overwrite: true,
      dryRun: true,
    });
    expect(foreseen).toMatchObject({ ...expected, sentBytes: 0 });
    expect(snapshotOf(local)).toEqual(before);
    const done = await site.transfers.download(remote, local, { overwrite: true });
    expect(done).toMatchObject({ ...expected, sentBytes: 6 });
  });

  test('an undo takes a new tree away, unless it has been built upon', async () => {
    const [local, remote] = [makeTree({ 'sub/a': 'a', link: { link: 'sub' } }), site.fresh()];
    const { changeId } = await site.transfers.upload(local, remote);
    fs.writeFileSync(join(remote, 'later'), '');
    await expect(site.host.changes.undo(changeId)).rejects.toMatchObject({ code: 'ECONFLICT' });
    fs.rmSync(join(remote, 'later'));
    await site.host.changes.undo(changeId);
    expect(fs.existsSync(remote)).toBe(false);
  });

  test('a new x bit is a warning, and mirror carries it', async () => {
    const [local, remote] = [makeTree({ 'run.sh': 'true' }), site.fresh()];
    await site.transfers.upload(local, remote);
    fs.chmodSync(join(local, 'run.sh'), 0o755);
    const { warnings } = await site.transfers.upload(local, remote, { overwrite: true });
    expect(warnings).toEqual([expect.stringMatching(/run.sh keeps its mode 644.* 755.*mirror/)]);
    expect(await site.transfers.upload(local, remote, { mirror: true })).toMatchObject({
      updated: 1,
    });
    expect(fs.statSync(join(remote, 'run.sh')).mode).toBe(0o100755);
  });

  test('mirror refuses a folder whose surplus it cannot see', async () => {
    const remote = makeTree({ 'blind/stale': '' }, site.fresh());
    fs.chmodSync(join(remote, 'blind'), 0o300);
    const mirroring = site.transfers.upload(makeTree({ 'blind/new': '' }), remote, {
      mirror: true,
    });
    await expect(mirroring).rejects.toMatchObject({ code: 'EFS' });
    fs.chmodSync(join(remote, 'blind'), 0o700);
    expect(fs.readdirSync(join(remote, 'blind'))).toEqual(['stale']);
  });

  test('mirror spares what is excluded, and one undo takes it all back', async () => {
    const remote = site.fresh();
    const kept = { 'logs/': '', 'logs/a.log': 'log', 'uploads/': '', 'uploads/photo': 'mine' };
    const old = {
      ...kept,
      'logs/stale': '1',
      'gone/deep/file': '2',
      flips: 'file',
      'flops/x': '3',
    };
    await site.transfers.upload(makeTree(old), remote);
    const before = withModes(remote);
    const wanted = { 'flips/': '', 'flips/in': 'new', flops: 'file' };
    const options = { mirror: true, exclude: ['*.log', 'uploads/', 'logs/a.log'] };
    const local = makeTree(wanted);
    const foreseen = await site.transfers.upload(local, remote, { ...options, dryRun: true });
    expect(withModes(remote)).toEqual(before);
    const { changeId, paths, ...result } = await site.transfers.upload(local, remote, options);
    expect(result).toMatchObject({ added: 3, updated: 0, removed: 7 });
    expect(result.warnings ?? []).toEqual([]);
    expect(paths).toEqual(foreseen.paths);
    expect(contentsOf(remote)).toEqual({ ...kept, ...wanted });
    await site.host.changes.undo(changeId);
    expect(withModes(remote)).toEqual(before);

    const overExcluded = site.transfers.upload(makeTree({ logs: 'file' }), remote, options);
    await expect(overExcluded).rejects.toMatchObject({ code: 'ECONFLICT' });
    const inFull = { mirror: true, exclude: [`${remote}/uploads`] };
    await expect(site.transfers.upload(local, remote, inFull)).rejects.toMatchObject({
      code: 'EBADREQ',
      hint: expect.stringContaining('"/uploads"'),
    });
    for (const empty of [makeTree({}), makeTree({ 'only.log': '' })])
      await expect(site.transfers.upload(empty, remote, options)).rejects.toThrow(/empty/);
    expect(withModes(remote)).toEqual(before);
  });

  test('mirror leaves the tree that rsync -ac --delete does', async () => {
    const name = fc.constantFrom('a', 'b', 'c d', 'x.log', 'keep');
    const file = fc.record({
      text: fc.constantFrom('', 'one', 'two', 'longer'),
      mode: fc.constantFrom(0o644, 0o600, 0o755, 0o444),
    });
    const { folder } = fc.letrec((tie) => ({
      folder: fc.record({
        members: fc.dictionary(name, tie('member'), { minKeys: 2, noNullPrototype: true }),
        mode: fc.constantFrom(0o755, 0o700),
      }),
      member: fc.oneof({ maxDepth: 2 }, file, fc.record({ link: name }), tie('folder'), file),
    }));
    const grow = (path, { members, link, text, mode }) => {
      if (link) return fs.symlinkSync(link, path);
      if (members) fs.mkdirSync(path);
      else fs.writeFileSync(path, text);
      for (const [child, member] of Object.entries(members ?? {})) grow(join(path, child), member);
      fs.chmodSync(path, mode);
      fs.utimesSync(path, 1e9, 1e9);
    };
    const exclusions = fc.subarray(['*.log', 'keep/']);
    let compared = 0;
    const property = fc.asyncProperty(folder, folder, exclusions, async (old, fresh, exclude) => {
      const [theirs, source, ours] = [freshPath(), freshPath(), site.fresh()];
      grow(theirs, old);
      grow(source, { ...fresh, members: { ...fresh.members, always: { text: '', mode: 0o644 } } });
      await site.transfers.upload(theirs, ours);
      const before = withModes(ours);
      const failure = await site.transfers.upload(source, ours, { mirror: true, exclude }).then(
        () => undefined,
        (error) => error,
      );
      if (failure) {
        // Where something excluded is in the way, rsync does a part, and we do nothing.
        expect(failure.message).toContain('excluded');
        return (expect(withModes(ours)).toEqual(before), true);
      }
      const flags = exclude.map((glob) => `--exclude=${glob}`);
      await output(['rsync', '-ac', '--delete', ...flags, `${source}/`, theirs]);
      expect(withModes(ours)).toEqual(withModes(theirs));
      compared += 1;
    });
    await fc.assert(property, {
      seed: 15,
      numRuns: 8,
      endOnFailure: true,
    });
    expect(compared).toBeGreaterThan(4);
  });

  test('all that cannot be read is named, and skipErrors copies the rest', async () => {
    const remote = makeTree(
      { fine: 'fine', one: '1', 'sub/two': '2', 'shut/x': '3' },
      site.fresh(),
    );
    for (const path of ['one', 'sub/two', 'shut']) fs.chmodSync(join(remote, path), 0);
    const local = freshPath();
    const error = await site.transfers.download(remote, local).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'EFS', hint: expect.stringContaining('skipErrors') });
    for (const path of ['one', 'sub/two', 'shut'])
      expect(error.message).toContain(`${remote}/${path}:`);
    expect(contentsOf(dirname(local))).toEqual({});
    const result = await site.transfers.download(remote, local, { skipErrors: true });
    expect(result).toMatchObject({ skipped: 3, files: 1, warnings: { length: 3 } });
    expect(contentsOf(local)).toEqual({ fine: 'fine', 'sub/': '' });
  });

  test('an upload whose source is rewritten fails, and changes nothing', async () => {
    const remote = site.fresh();
    await site.transfers.upload(makeTree({ a: 'old', big: 'old' }), remote);
    const local = makeTree({ a: 'new', big: Buffer.alloc(3 * MiB, 'x') });
    for (const [from, to] of [
      [local, remote],
      [`${local}/big`, `${remote}/big`],
    ]) {
      fs.utimesSync(`${local}/big`, 1e9, 1e9);
      const onProgress = ({ bytes }) =>
        bytes > 100 && fs.writeFileSync(`${local}/big`, randomBytes(MiB), { flag: 'r+' });
      const attempt = site.transfers.upload(from, to, { overwrite: true, onProgress });
      await expect(attempt).rejects.toThrow(/big was rewritten/);
      expect(contentsOf(remote)).toEqual({ a: 'old', big: 'old' });
    }
  });

  test.each([...BACK_ENDS, ['the same host']])('a copy comes from %s', async (_, other) => {
    const tree = {
      big: randomBytes(MiB),
      'sub/small': 'text',
      'odd\nname': '',
      l: { link: 'sub' },
    };
    const [source, to] = [makeTree(tree, `${(other ?? site).fresh()}-source`), site.fresh()];
    fs.chmodSync(join(source, 'sub/small'), 0o755);
    // Two connections, even where they lead to one server.
    const from = other && (await hostOn(other.target));
    const options = { from: from?.transfers, verify: true };
    const result = await site.transfers.copy(source, to, options);
    expect(result).toMatchObject({ added: 6, files: 3, sentBytes: other ? MiB + 4 : 0 });
    expect(snapshotOf(to)).toEqual(snapshotOf(source));

    fs.rmSync(join(source, 'big'));
    makeTree({ 'sub/small': 'TEXT' }, source);
    const { changeId } = await site.transfers.copy(source, to, { ...options, mirror: true });
    expect(contentsOf(to)).toEqual(contentsOf(source));
    await site.host.changes.undo(changeId);
    expect(fs.readFileSync(join(to, 'big')).equals(tree.big)).toBe(true);
    await site.transfers.copy(join(source, 'sub/small'), to, { ...options, mode: 0o600 });
    expect(snapshotOf(to).small.slice(0, 2)).toEqual(['TEXT', '100600']);
    await from?.connection.close();
  });

  test.for(['one login', 'two'])(
    'a folder is not copied into itself, by %s',
    async (by, context) => {
      const top = makeTree({ 'sub/a': 'a' }, site.fresh());
      const other = by === 'two' ? await hostOn(site.target, context.onTestFinished) : undefined;
      const options = { mirror: true, from: other?.transfers };
      for (const [from, to] of [
        [top, `${top}/sub/again`],
        [`${top}/sub`, top],
      ])
        await expect(site.transfers.copy(from, to, options)).rejects.toMatchObject({
          code: 'EBADREQ',
        });
    },
  );
});

test('mirror removes nothing that is denied, or that the source could not show', async () => {
  const [source, to] = [shell.fresh(), shell.fresh()];
  await shell.transfers.upload(
    makeTree({ a: 'old', shut: 'old', '.env': 'secret', stale: '' }),
    to,
  );
  makeTree({ a: 'new', shut: 'new', '.env': 'other' }, source);
  fs.chmodSync(join(source, 'shut'), 0);
  const { transfers } = shell.host.denying(['.env']);
  await transfers.copy(source, to, { mirror: true, skipErrors: true });
  expect(contentsOf(to)).toEqual({ a: 'new', shut: 'old', '.env': 'secret' });
});

test('a name that is not UTF-8 is copied as it is, but not over SFTP', async () => {
  const inside = (top, path) => Buffer.concat([Buffer.from(top), Buffer.from(path, 'latin1')]);
  const [local, remote, back] = [makeTree({ fine: 'fine' }), shell.fresh(), freshPath()];
  fs.mkdirSync(inside(local, '/caf\xe9'));
  for (const text of ['one', 'two']) {
    fs.writeFileSync(inside(local, '/caf\xe9/na\xefve'), text);
    await shell.transfers.upload(local, remote, { mirror: true });
    await shell.transfers.download(remote, back, { overwrite: true, verify: true });
    expect(fs.readFileSync(inside(back, '/caf\xe9/na\xefve'), 'utf8')).toBe(text);
  }
  expect(await shell.transfers.upload(back, remote, { mirror: true })).toMatchObject({
    changed: false,
  });
  await expect(sftp.transfers.upload(local, sftp.fresh())).rejects.toThrow(/not valid UTF-8/);
  const result = await sftp.transfers.upload(local, sftp.fresh(), { skipErrors: true });
  expect(result).toMatchObject({ files: 1, skipped: 1 });
});

test.for([
  ['chmod', { shell: 'bash' }],
  ['setstat', { config: ['ForceCommand internal-sftp -P setstat,fsetstat,lsetstat'] }],
])('where %s is refused, all arrives with a note', async ([, options], { onTestFinished }) => {
  const target = await startSshd(options);
  onTestFinished(target.stop);
  const refuse = 'echo "Operation not permitted" >&2; exit 2';
  standIn(target, {
    chmod: `#!/bin/sh\n${refuse}\n`,
    tar: `#!/bin/sh\n/bin/tar "$@"; ${refuse}\n`,
  });
  const { transfers } = await hostOn(target, onTestFinished);
  const remote = join(target.remoteHome, 'tree');
  for (const text of ['one', 'other']) {
    const local = makeTree({ a: text, [`${text}/b`]: text });
    const { note } = await transfers.upload(local, remote, { overwrite: true });
    expect(note).toContain('would not set the mode');
    expect(contentsOf(remote)).toMatchObject(contentsOf(local));
  }
  expect((await transfers.upload(makeFile('alone'), remote)).note).toContain(
    'would not set the mode',
  );
  expect(fs.readdirSync(remote).sort()).toEqual(['a', 'file', 'one', 'other']);
});
