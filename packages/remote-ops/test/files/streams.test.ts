import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { PassThrough, Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { startRelay, startSshd } from '@mcp-ssh/test-lab';
import { useTarget } from '@mcp-ssh/test-lab/vitest';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connect, RemoteHost } from '../../src/index.js';
import { failsWith } from './places.js';

const MiB = 1024 * 1024;
const BLOCK = randomBytes(MiB);
const digestOf = (bytes) => createHash('sha256').update(bytes).digest('hex');

async function* blocks(count, last = 'end') {
  for (let index = 0; index < count; index += 1) yield* [`${index}\n`, BLOCK];
  yield last;
}

describe.for([
  ['a shell', { sftp: 'none' }, true],
  ['SFTP alone', { config: ['ForceCommand internal-sftp'] }, false],
])('with %s', ([, options, hasShell]) => {
  const target = useTarget(() => startSshd(options));
  const at = (name) => `${target.remoteHome}/${name}`;
  let host;
  let files;
  beforeAll(async () => {
    host = new RemoteHost(await connect(target.alias, { home: target.home }));
    ({ files } = host);
  });
  afterAll(() => host.connection.close());

  test('a stream too large to hold is written, left alone if it is the same, and undone', async () => {
    await files.write('large', 'old', { mode: '640' });
    const whole = await buffer(blocks(33));
    const { changeId, ...result } = await files.write('large', blocks(33));
    expect(result).toMatchObject({ changed: true, size: whole.length });
    expect(digestOf(fs.readFileSync(at('large')))).toBe(digestOf(whole));
    expect(fs.statSync(at('large')).mode & 0o777).toBe(0o640);
    if (hasShell) {
      expect((await files.write('large', blocks(33))).changed).toBe(false);
      expect((await files.write('large', blocks(33, 'END'), { dryRun: true })).changed).toBe(true);
    }
    await host.changes.undo(changeId);
    expect(fs.readFileSync(at('large'), 'utf8')).toBe('old');
  });

  test('a smaller one is written as text or bytes would be', async () => {
    const { diff } = await files.write('small', Readable.from(['a\n', Buffer.from('é\n')]));
    expect(diff).toContain('+a\n+é\n');
    await files.write('middling', blocks(2));
    await files.write('copy', files.readStream('middling'));
    expect(digestOf(fs.readFileSync(at('copy')))).toBe(digestOf(await buffer(blocks(2))));
    expect(await files.write('empty', Readable.from([]))).toMatchObject({ changed: true, size: 0 });
    expect(await text(files.readStream('empty'))).toBe('');
  });

  test('a source that fails, stalls or has been used changes nothing', async () => {
    await files.write('kept', 'old');
    const missing = fs.createReadStream(at('missing'));
    await expect(files.write('kept', missing)).rejects.toMatchObject({ code: 'ENOENT' });
    const [stalled, cancel] = [new PassThrough(), new AbortController()];
    const writing = files.write('kept', stalled, { signal: cancel.signal });
    cancel.abort();
    await expect(writing).rejects.toMatchObject({ code: 'ECANCELED' });
    expect(stalled.destroyed).toBe(true);
    const used = blocks(0);
    await files.write('other', used);
    for (const source of [used, Readable.from([7])])
      await expect(files.write('kept', source)).rejects.toMatchObject({ code: 'EBADREQ' });
    expect(fs.readFileSync(at('kept'), 'utf8')).toBe('old');
  });

  test('a file is read from any offset, and what cannot be read is an error', async () => {
    await files.write('digits', '0123456789');
    const from = (offset) => text(files.readStream('digits', { offset }));
    expect(await Promise.all([0, 7, 10, 99].map(from))).toEqual(['0123456789', '789', '', '']);
    expect(await text(files.readStream('/proc/version'))).toMatch(/^Linux .*\n$/);
    await expect(text(files.readStream('none'))).rejects.toMatchObject(failsWith('EFS', 'ENOENT'));
    await expect(text(files.readStream('~'))).rejects.toMatchObject(failsWith('EFS', 'EISDIR'));
    const denied = host.denying(['digits']).files.readStream('digits');
    await expect(text(denied)).rejects.toMatchObject({ code: 'EPOLICY' });
  });

  test('a reader is sent only what it takes, and a cancel or a lost link is never an end', async (context) => {
    await files.write('endless', '');
    fs.truncateSync(at('endless'), 2048 * MiB);
    const relay = await startRelay(target);
    context.onTestFinished(relay.stop);
    await using connection = await connect(relay.alias, { home: relay.home });
    const far = new RemoteHost(connection).files;
    const cancel = new AbortController();
    const cancelled = far.readStream('endless', { signal: cancel.signal });
    await once(cancelled, 'readable');
    await far.stat('endless');
    expect((await relay.stats()).bytes.toClient).toBeLessThan(32 * MiB);
    cancel.abort();
    await expect(buffer(cancelled)).rejects.toMatchObject({ code: 'ECANCELED' });

    // It starts first, or what still comes for the cancelled one could set off the cut.
    const cut = far.readStream('endless').on('error', () => undefined);
    await once(cut, 'readable');
    await relay.cutAfter({ bytes: 3 * MiB, direction: 'toClient' });
    await expect(buffer(cut)).rejects.toMatchObject({ code: 'ECONN' });
  });

  test('exists says no only where it knows', async () => {
    await files.write('closed-file', '');
    await files.mkdirp('closed', { mode: 0 });
    await files.ensurePath('dangling', { linkTo: 'nowhere' });
    const answers = ['closed-file', '~', 'dangling', 'nowhere', 'nowhere/a', 'closed-file/a'];
    expect(await Promise.all(answers.map((path) => files.exists(path)))).toEqual([
      true,
      true,
      true,
      false,
      false,
      false,
    ]);
    expect(await files.exists('dangling', { follow: true })).toBe(false);
    await expect(files.exists('closed/a')).rejects.toMatchObject(failsWith('EFS', 'EACCES'));
  });
});
