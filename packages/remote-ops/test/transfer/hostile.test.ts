import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { startOddServer, startSshd } from '@mcp-ssh/test-lab';
import { useTarget } from '@mcp-ssh/test-lab/vitest';
import { packTar } from 'modern-tar';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { contentsOf, freshPath, hostOn, makeTree, standIn } from './trees.js';

const file = (name, more) => ({ header: { name, size: 4, ...more }, body: 'evil' });
const link = (name, linkname, type = 'symlink') => ({ header: { name, linkname, type, size: 0 } });
const folder = (name) => ({ header: { name, type: 'directory', size: 0 } });

describe("a host's tar that lies", () => {
  const target = useTarget(() => startSshd());
  let host;
  beforeAll(async () => {
    standIn(target, { tar: '#!/bin/sh\nexec cat archive\n' });
    host = await hostOn(target);
  });
  afterAll(() => host?.connection.close());

  async function download(members, destination, { cut, ...options } = {}) {
    const archive = (await packTar(members)).subarray(0, cut);
    const source = makeTree({ archive }, fs.mkdtempSync(join(target.remoteHome, 'case-')));
    return host.transfers.download(source, destination, { overwrite: true, ...options });
  }

  test.each([
    ['a name with ..', () => [file('../x')]],
    ['.. further in', () => [folder('./a/'), file('./a/../../../outside/x')]],
    ['an absolute name', (outside) => [file(`${outside}/x`)]],
    ['a file through a link', (outside) => [link('./a', outside), file('./a/x')]],
    ['a file over a link', (outside) => [link('./a', `${outside}/secret`), file('./a')]],
    ['a folder over a link', (outside) => [link('./a', outside), folder('./a/'), file('./a/x')]],
    ['a hard link to a local file', (outside) => [link('./a', `${outside}/secret`, 'link')]],
    ['a sparse map', () => [file('./a', { pax: { 'GNU.sparse.major': '1' } })]],
  ])('%s writes nothing', async (_what, members) => {
    const top = makeTree({ 'outside/secret': 'mine', 'copy/': '' });
    const before = contentsOf(top);
    const attempt = download([file('./fine'), ...members(join(top, 'outside'))], join(top, 'copy'));
    await expect(attempt).rejects.toMatchObject({ code: 'EFS' });
    expect(contentsOf(top)).toEqual(before);
  });

  test.each([514, 1024])(
    'an archive that stops after %i bytes is not taken for whole',
    async (cut) => {
      const copy = freshPath();
      await expect(download([file('./a'), file('./b')], copy, { cut })).rejects.toMatchObject({
        code: 'EFS',
      });
      expect(contentsOf(dirname(copy))).toEqual({});
    },
  );

  test('a link from an earlier download is not written through', async () => {
    const top = makeTree({ secret: 'mine' });
    await download([link('./a', '../secret')], join(top, 'copy'));
    const source = makeTree({ a: 'evil' }, join(target.remoteHome, 'through'));
    const attempt = host.transfers.download(source, join(top, 'copy'), { overwrite: true });
    await expect(attempt).rejects.toMatchObject({ code: 'ECONFLICT' });
    expect(contentsOf(top).secret).toBe('mine');
  });

  test("a tree cannot reach the home's dot-entries", async () => {
    const home = makeTree({});
    const attempt = download([folder('./.ssh/'), file('./.ssh/config')], home, { local: { home } });
    await expect(attempt).rejects.toMatchObject({ code: 'EPOLICY' });
    expect(contentsOf(home)).toEqual({});
  });

  test('a link cannot redirect a protected path', async () => {
    const copy = makeTree({});
    const local = { protectedPaths: [join(copy, 'etc/settings.json')] };
    const attempt = download([folder('./mine/'), link('./etc', 'mine')], copy, { local });
    await expect(attempt).rejects.toMatchObject({ code: 'EPOLICY' });
  });

  test('setuid is dropped, and a time that no disk holds is no obstacle', async () => {
    const copy = freshPath();
    await download([file('./a', { mode: 0o6755, pax: { mtime: '1e300' } })], copy);
    expect(fs.statSync(join(copy, 'a')).mode).toBe(0o100755);
  });

  test('verify notices content that is not what the host holds', async () => {
    // Without `skipErrors`, its size alone would give it away.
    const attempt = download([file('./archive')], freshPath(), { verify: true, skipErrors: true });
    await expect(attempt).rejects.toThrow(/wrong SHA-256/);
  });
});

describe('an SFTP server that lies', () => {
  const [EOF, FILE, FOLDER] = [1, 0o100644, 0o40755];
  const CONTENT = Buffer.from('0123456789'.repeat(10));
  // The name of a folder is the one name that it lists, in hex. A file's name is the size that it claims.
  const attrsOf = (path) => ({
    mode: /\/\d+$/.test(path) ? FILE : FOLDER,
    size: Number(/\/(\d+)$/.exec(path)?.[1] ?? 0),
  });
  function serve(sftp) {
    const listed = new Set();
    sftp.on('REALPATH', (id) => sftp.name(id, [{ filename: '/' }]));
    for (const call of ['STAT', 'LSTAT'])
      sftp.on(call, (id, path) => sftp.attrs(id, attrsOf(path)));
    for (const call of ['OPEN', 'OPENDIR'])
      sftp.on(call, (id, path) => sftp.handle(id, Buffer.from(path)));
    sftp.on('CLOSE', (id) => sftp.status(id, 0));
    sftp.on('READ', (id, _handle, at, length) =>
      at < CONTENT.length
        ? sftp.data(id, CONTENT.subarray(at, at + Math.min(length, 7)))
        : sftp.status(id, EOF),
    );
    sftp.on('READDIR', (id, handle) => {
      if (listed.size === listed.add(String(handle)).size) return sftp.status(id, EOF);
      const filename = Buffer.from(String(handle).slice(2), 'hex').toString();
      sftp.name(id, [{ filename, longname: '', attrs: { mode: FILE, size: 100 } }]);
    });
  }
  const target = useTarget(() =>
    startOddServer({ onSession: (session) => session.on('sftp', (accept) => serve(accept())) }),
  );
  let host;
  beforeAll(async () => void (host = await hostOn(target)));
  afterAll(() => host?.connection.close());

  test.each([100, 0, 30])(
    'short reads of a file said to hold %i bytes give the right bytes',
    async (size) => {
      const { destination } = await host.transfers.download(`/${size}`, freshPath(), {
        verify: true,
      });
      expect(fs.readFileSync(destination)).toEqual(CONTENT);
    },
  );

  test.each([
    ['a file shorter than it was said to be', '/101'],
    ['a listing with ../x', `/x${Buffer.from('../../../x').toString('hex')}`],
  ])('%s writes nothing', async (_what, source) => {
    const copy = freshPath();
    await expect(host.transfers.download(source, copy)).rejects.toMatchObject({ code: 'EFS' });
    expect(contentsOf(dirname(copy))).toEqual({});
  });
});
