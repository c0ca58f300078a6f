import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { startDropbear, startRelay, startSshd } from '@mcp-ssh/test-lab';
import { canRun } from '@mcp-ssh/test-lab/vitest';
import { describe, test, vi } from 'vitest';
import { extraLanesFor } from '../../src/transfer/sftp/lanes.js';
import { contentsOf, freshPath, hostOn, makeFile, makeTree, MiB, standIn } from './trees.js';

async function serve({ onTestFinished }, options, prepare) {
  const target = await startSshd(options);
  onTestFinished(target.stop);
  prepare?.(target);
  const relay =
    options?.roundTripMs && (await startRelay(target, { roundTripMs: options.roundTripMs }));
  if (relay) onTestFinished(relay.stop);
  const host = await hostOn(relay || target, onTestFinished);
  return { host, relay, transfers: host.transfers, home: target.remoteHome };
}

describe.concurrent('a large file on a long link', () => {
  const bytes = randomBytes(6 * MiB + 1);
  const source = makeFile(bytes);

  test.for([
    ['the usual limit', ['MaxSessions 10'], 3],
    ['no SFTP', ['MaxSessions 10'], 0, 'none'],
    ['SFTP alone', ['MaxSessions 10', 'ForceCommand internal-sftp'], 6],
    ['two channels', ['MaxSessions 2'], 0],
    ['one channel', ['MaxSessions 1'], 0],
    ['one channel of SFTP alone', ['MaxSessions 1', 'ForceCommand internal-sftp'], 0],
  ])('goes both ways under %s', async ([, config, fewestLanes, sftp], context) => {
    const { host, transfers } = await serve(context, { config, sftp, roundTripMs: 10 });
    const opened = vi.spyOn(host.connection, 'openSftp');
    await transfers.upload(source, '~/big');
    const { destination } = await transfers.download('~/big', freshPath());
    context.expect(fs.readFileSync(destination).equals(bytes)).toBe(true);
    const lanes = opened.mock.settledResults.filter(({ value }) => value);
    context.expect(lanes.length).toBeGreaterThanOrEqual(fewestLanes);
  });

  test('gets more channels even if the late echo is seen before the timer', async ({ expect }) => {
    const lanesAt = (ms) => extraLanesFor({ connection: { ping: async () => ms } }, bytes.length);
    expect([await lanesAt(1), await lanesAt(10)]).toEqual([0, 4]);
  });
});

describe.concurrent('on a host', () => {
  test('whose rc file prints, the greeting never enters the data', async (context) => {
    const { transfers, home } = await serve(context, { sftp: 'external' }, ({ remoteHome }) =>
      fs.writeFileSync(join(remoteHome, '.bashrc'), 'echo Welcome; echo Hello >&2\n'),
    );
    const members = { small: 'text', big: 'x'.repeat(5 * MiB) };
    await transfers.upload(makeTree(members), 'tree');
    const copy = makeTree({});
    for (const name of Object.keys(members)) await transfers.download(`tree/${name}`, copy);
    context.expect([contentsOf(copy), contentsOf(join(home, 'tree'))]).toEqual([members, members]);
  });

  test('files under /proc arrive whole, though they say that they are empty', async (context) => {
    const { transfers } = await serve(context);
    const { destination } = await transfers.download('/proc/version', freshPath());
    context
      .expect(fs.readFileSync(destination, 'utf8'))
      .toBe(fs.readFileSync('/proc/version', 'utf8'));
    const tree = await transfers.download('/proc/sys/fs/inotify', freshPath());
    context.expect(contentsOf(tree.destination)).toEqual(contentsOf('/proc/sys/fs/inotify'));
  });

  test('where a move fails late in a merge, all that was done is taken back', async (context) => {
    const mv =
      '#!/bin/sh\ncase $* in *./poison*) echo "mv: Input/output error" >&2; exit 1 ;; esac\nexec /bin/mv "$@"\n';
    const { transfers, home } = await serve(context, {}, (target) => standIn(target, { mv }));
    const remote = makeTree(
      { plain: 'old', linked: 'older', link: { link: 'old' }, 'z/': '' },
      join(home, 'tree'),
    );
    fs.linkSync(join(remote, 'linked'), join(remote, 'twin'));
    const before = contentsOf(remote);
    const source = makeTree({
      plain: 'new',
      linked: 'new',
      link: { link: 'new' },
      'added/a': '',
      'z/poison': '',
    });
    await context
      .expect(transfers.upload(source, remote, { overwrite: true }))
      .rejects.toMatchObject({ details: { reason: 'EIO' } });
    context.expect(contentsOf(remote)).toEqual(before);
  });

  test.for([[[]], [['ForceCommand internal-sftp']]])(
    'with %j, file permissions hold',
    async ([config], context) => {
      const { transfers, home } = await serve(context, { config });
      const remote = makeTree({ a: 'old', locked: 'old', secret: '' }, join(home, 'tree'));
      fs.chmodSync(join(remote, 'locked'), 0o444);
      fs.chmodSync(join(remote, 'secret'), 0o200);
      const denied = (name) => ({ details: { reason: 'EACCES', path: join(remote, name) } });
      await context
        .expect(
          transfers.upload(makeTree({ a: 'new', locked: 'new' }), remote, { overwrite: true }),
        )
        .rejects.toMatchObject(denied('locked'));
      await context
        .expect(transfers.download(remote, freshPath()))
        .rejects.toMatchObject(denied('secret'));
      const { destination } = await transfers.download(remote, freshPath(), {
        exclude: ['secret'],
      });
      context.expect(contentsOf(destination)).toEqual({ a: 'old', locked: 'old' });
    },
  );

  test('with no tar, a tree comes by SFTP', async (context) => {
    const { transfers, home } = await serve(context, {}, ({ remoteHome }) => {
      const tools = ['sh', 'env', 'id', 'uname', 'ls', 'stat', 'cat'];
      const links = tools.map((name) => [name, { link: `/usr/bin/${name}` }]);
      const bin = makeTree(Object.fromEntries(links), join(remoteHome, 'bin'));
      fs.writeFileSync(join(remoteHome, '.bashrc'), `PATH=${bin}\n`);
    });
    const members = { 'a/': '', 'a/b': 'text', c: { link: 'a' } };
    makeTree(members, join(home, 'tree'));
    const { destination } = await transfers.download('tree', freshPath(), { verify: true });
    context.expect(contentsOf(destination)).toEqual(members);
  });

  test.runIf(canRun('guest'))(
    'with neither tar nor SFTP, a tree goes up and down file by file',
    async ({ expect, onTestFinished }) => {
      const target = await startDropbear({ without: ['tar'] });
      onTestFinished(target.stop);
      const { transfers } = await hostOn(target, onTestFinished);
      const big = 'x'.repeat(200_000);
      await transfers.upload(makeTree({ a: big, b: '', 'c/d': 'last', l: { link: 'c' } }), 'tree');
      expect(await target.run('cd /root/tree; cat a b l/d')).toBe(`${big}last`);
      const { destination } = await transfers.download('tree', freshPath());
      expect(contentsOf(destination)).toMatchObject({
        a: big,
        b: '',
        'c/d': 'last',
        l: { link: 'c' },
      });
    },
  );

  test.runIf(canRun('guest'))(
    'with a small BusyBox, all but verify works',
    async ({ expect, onTestFinished }) => {
      const target = await startDropbear({ small: true });
      onTestFinished(target.stop);
      const { transfers } = await hostOn(target, onTestFinished);
      const [verify, unsupported] = [{ verify: true }, { code: 'EUNSUPPORTED' }];
      await expect(transfers.upload(makeTree({ a: '' }), 'tree', verify)).rejects.toMatchObject(
        unsupported,
      );
      await transfers.upload(makeTree({ a: 'old', link: { link: 'a' } }), 'tree');
      await transfers.upload(makeTree({ a: 'new' }), 'tree', { overwrite: true });
      await transfers.upload(makeFile('added', 'b'), 'tree');
      await expect(transfers.download('tree', freshPath(), verify)).rejects.toMatchObject(
        unsupported,
      );
      const { destination } = await transfers.download('tree', freshPath());
      expect(contentsOf(destination)).toEqual({ a: 'new', b: 'added', link: { link: 'a' } });
    },
  );
});
