// Each source is larger than all that can be on its way, and is changed when its first bytes arrive.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { startDropbear, startRelay, startSshd } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { SourceFile } from '../../src/transfer/local/io.js';
import { freshPath, hostOn, makeFile, makeTree, MiB } from './trees.js';

const SIZE = 24 * MiB;
const overwriteAt = (path, position, text) => {
  const fd = fs.openSync(path, 'r+');
  fs.writeSync(fd, text, position);
  fs.closeSync(fd);
};
const CHANGES = {
  'rewritten at the same size': (path) =>
    [100_000, SIZE - 9].forEach((at) => overwriteAt(path, at, 'new')),
  'rewritten longer': (path) => [100_000, SIZE - 1].forEach((at) => overwriteAt(path, at, 'new')),
};
const append = (path) => fs.appendFileSync(path, 'more');
const rewritten = { code: 'EFS', message: expect.stringContaining('was rewritten') };

/** Calls `change` once, when the place that it writes first has been read. */
function meanwhile(change) {
  let done = false;
  return ({ bytes }) => {
    if (done || bytes < MiB) return;
    done = true;
    change();
  };
}

const sftpAlone = () => startSshd({ config: ['ForceCommand internal-sftp'] });
const overLongLink = async () => {
  const target = await sftpAlone();
  const relay = await startRelay(target, { roundTripMs: 10 });
  return { ...relay, stop: () => relay.stop().then(target.stop) };
};

/** Where this process finds a guest's files, which is under its first process. */
async function rootOf(guest) {
  const mark = `/mark-${randomUUID()}`;
  await guest.run(`: >${mark}`);
  const isItsInit = (pid) =>
    fs.existsSync(`/proc/${pid}/root${mark}`) &&
    /^NSpid:.*\t1$/m.test(fs.readFileSync(`/proc/${pid}/status`, 'utf8'));
  return `/proc/${fs.readdirSync('/proc').find(isItsInit)}/root`;
}

const TARGETS = [
  { name: 'several SFTP channels', filesOnly: true, start: overLongLink },
  { name: 'GNU tools', start: () => startSshd({ sftp: 'none' }) },
  { name: 'SFTP alone', start: sftpAlone },
  { name: 'a small BusyBox', guest: true, start: () => startDropbear({ small: true }) },
];

describe.each(TARGETS.filter(({ guest }) => !guest || canRun('guest')))(
  'a download over $name',
  (kind) => {
    const target = useTarget(kind.start);
    let host;
    let root;
    let count = 0;
    beforeAll(async () => {
      root = kind.guest ? await rootOf(target) : '';
      host = await hostOn(target);
    });
    afterAll(() => host?.connection.close());

    async function source() {
      const folder = `${target.remoteHome}/case-${++count}`;
      makeTree({ 'é big': Buffer.alloc(SIZE, 'old\n'), steady: 'text' }, root + folder);
      return { folder, file: `${root}${folder}/é big` };
    }

    test.each(Object.entries(CHANGES))('of a file that is %s fails', async (_, change) => {
      const { folder, file } = await source();
      const local = makeFile('mine');
      const options = { overwrite: true, onProgress: meanwhile(() => change(file)) };
      await expect(
        host.transfers.download(`${folder}/é big`, local, options),
      ).rejects.toMatchObject(rewritten);
      expect(fs.readFileSync(local, 'utf8')).toBe('mine');
    });

    test.each(kind.filesOnly ? [] : Object.entries(CHANGES))(
      'of a tree with a file that is %s fails, or with skipErrors names it',
      async (name, change) => {
        const { folder, file } = await source();
        const onProgress = meanwhile(() => change(file));
        const [local, skipErrors] = [freshPath(), name.endsWith('longer')];
        const downloading = host.transfers.download(folder, local, { onProgress, skipErrors });
        if (!skipErrors) {
          await expect(downloading).rejects.toMatchObject(rewritten);
          return expect(fs.existsSync(local)).toBe(false);
        }
        const { warnings } = await downloading;
        expect(warnings).toEqual([expect.stringMatching(/^é big changed .* mix old and new/)]);
      },
    );

    test.each(kind.filesOnly ? ['/é big'] : ['/é big', ''])(
      'of a log that grows is fine (%j)',
      async (name) => {
        const { folder, file } = await source();
        fs.utimesSync(file, 1e9, 1e9);
        const options = { verify: !kind.guest, onProgress: meanwhile(() => append(file)) };
        const result = await host.transfers.download(folder + name, freshPath(), options);
        expect(result).not.toHaveProperty('warnings');
        expect(result.size).toBeGreaterThanOrEqual(SIZE);
      },
    );
  },
);

describe('a local file that is read for an upload', () => {
  const readWith = (change) => {
    const path = makeFile(Buffer.alloc(SIZE, 'old\n'));
    fs.utimesSync(path, 1e9, 1e9);
    let bytes = 0;
    const onProgress = meanwhile(() => change(path));
    const reading = SourceFile.use(path, async (file) => {
      for await (const chunk of file.chunks()) onProgress({ bytes: (bytes += chunk.length) });
    });
    return reading.then(
      () => ({ bytes }),
      (error) => ({ error, bytes }),
    );
  };

  test.each([
    ...Object.entries(CHANGES),
    [
      'rewritten with its time set back',
      (path) => (overwriteAt(path, 0, 'new'), fs.utimesSync(path, 1e9, 1e9)),
    ],
  ])('and is %s fails before its last bytes go', async (_, change) => {
    const { error, bytes } = await readWith(change);
    expect(error).toMatchObject(rewritten);
    expect(bytes).toBeLessThan(SIZE);
  });

  test.each([
    ['grow', append],
    ['change its mode', (path) => fs.chmodSync(path, 0o600)],
    ['be replaced by a rename', (path) => fs.renameSync(makeFile('other'), path)],
  ])('may %s', async (_, change) => {
    expect(await readWith(change)).toEqual({ bytes: SIZE });
  });
});
