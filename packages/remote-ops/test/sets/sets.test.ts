import {
  chmodSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from '@mcp-ssh/ssh-core';
import { startRelay, startSshd } from '@mcp-ssh/test-lab';
import { useTarget } from '@mcp-ssh/test-lab/vitest';
import fc from 'fast-check';
import { describe, test, vi } from 'vitest';
import { expiredAmong, nameWeight } from '../../src/changes/retention.js';
import { newChangeId, RemoteHost } from '../../src/index.js';
import { Launcher } from '../../src/process/launcher.js';
import { Runner } from '../../src/process/runner.js';
import { failure, useHosts } from '../os/hosts.js';
import { makeTree, standIn } from '../transfer/trees.js';

const target = useTarget(() => startSshd());
const hostOf = useHosts();
let folders = 0;

async function place(files = {}) {
  const folder = `${target.remoteHome}/s${(folders += 1)}`;
  const at = (name) => `${folder}/${name}`;
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(at(name), text);
  const read = (name) => readFileSync(at(name), 'utf8');
  const write = (name, text) => (host) => host.files.write(at(name), text);
  const host = await hostOf(target);
  const stateOf = async (id) =>
    (await host.changes.list()).find(({ changeId }) => changeId === id)?.state;
  return { host, folder, at, read, write, stateOf };
}

async function hostBehindRelay({ onTestFinished }) {
  const relay = await startRelay(target);
  const connection = await connect(relay.alias, { home: relay.home });
  onTestFinished(() => Promise.all([connection.close(), relay.stop()]));
  return { relay, far: new RemoteHost(connection) };
}

/** A command that waits until `release` exists, and first makes `waiting`. */
const holding = (at) => `touch ${at('waiting')}; until [ -e ${at('release')} ]; do sleep .05; done`;

describe.concurrent('a set', () => {
  test('of ten files with a validate runs two scripts', async ({ expect }) => {
    const { host, write, at } = await place();
    const runner = new Runner(new Launcher(host.connection, { standby: 0 }));
    const scripts = vi.spyOn(runner, 'execBytes');
    const steps = Array.from({ length: 10 }, (_, n) => write(`f${n}`, 'x'));
    const validate = `test -e ${at('f9')}`;
    const result = await new RemoteHost(host.connection, runner).apply(steps, { validate });
    expect(result.steps).toHaveLength(10);
    expect(scripts).toHaveBeenCalledTimes(2);
  });

  test('whose validate has begun is still taken back if a step then throws', async ({ expect }) => {
    const { host, write, at, read, folder } = await place({ conf: 'old' });
    const vetoing = async (inSet) => {
      await write('conf', 'new')(inSet);
      await expect.poll(() => readdirSync(folder)).toContain('validated');
      throw new Error('veto');
    };
    const applying = host.apply([vetoing], { validate: `touch ${at('validated')}` });
    await expect(applying).rejects.toThrow('veto');
    expect(read('conf')).toBe('old');
  });

  test('whose link is lost for good during validate promises no revert, since the host may keep it', async (context) => {
    const { expect } = context;
    const { write, at, read, folder, stateOf } = await place({ conf: 'old' });
    const { relay, far } = await hostBehindRelay(context);
    const applying = failure(far.apply([write('conf', 'new')], { validate: holding(at) }));
    await expect.poll(() => readdirSync(folder)).toContain('waiting');
    await relay.stop();
    const { details, mayHaveHappened } = await applying;
    expect([mayHaveHappened, details.reverted, details.revertsInMs]).toEqual([
      true,
      false,
      undefined,
    ]);
    writeFileSync(at('release'), '');
    await expect.poll(() => stateOf(details.changeId)).toBe('applied');
    expect(read('conf')).toBe('new');
  });

  test('reads its files again after waiting for a lock', async ({ expect }) => {
    const lock = '.mcp-ssh-c.lock';
    const files = { a: 'one\ntwo\n', b: 'b\n', c: 'c\n', [lock]: '# another 30 1 elsewhere\n' };
    const { host, at, read } = await place(files);
    const step = (name) => (inSet) => inSet.files.ensureLines(at(name), ['+']);
    const applying = host.apply(['c', 'a', 'b'].map(step));
    await sleep(1000);
    // Together they keep their size.
    writeFileSync(at('a'), 'one\n');
    writeFileSync(at('b'), 'two\nb\n');
    rmSync(at(lock));
    await applying;
    expect(['a', 'b', 'c'].map(read)).toEqual(['one\n+\n', 'two\nb\n+\n', 'c\n+\n']);
  });

  test('reads its files again if one grows between their stat and their cat', async ({
    expect,
    onTestFinished,
  }) => {
    const own = await startSshd();
    onTestFinished(own.stop);
    const folder = makeTree({ a: 'a\n', b: 'b\n', c: 'c\n' }, `${own.remoteHome}/pooled`);
    standIn(own, { cat: `#!/bin/sh\n[ $# != 3 ] || echo late >>"$1"\nexec /bin/cat "$@"\n` });
    const paths = ['a', 'b', 'c'].map((name) => `${folder}/${name}`);
    const steps = paths.map((path) => (host) => host.files.ensureLines(path, ['+']));
    await (await hostOf(own)).apply(steps);
    expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual([
      'a\nlate\n+\n',
      'b\n+\n',
      'c\n+\n',
    ]);
  });

  test('of files alone runs two scripts, and is still taken back if a step then throws', async ({
    expect,
  }) => {
    const { host, write, at, read, stateOf } = await place({ conf: 'old' });
    const runner = new Runner(new Launcher(host.connection, { standby: 0 }));
    const scripts = vi.spyOn(runner, 'execBytes');
    const { changeId } = await new RemoteHost(host.connection, runner).apply([
      write('conf', 'new'),
    ]);
    expect(scripts).toHaveBeenCalledTimes(2);
    expect([await stateOf(changeId), read('conf')]).toEqual(['applied', 'new']);

    const regretting = async ({ files }) => {
      await files.write(at('conf'), 'newer');
      throw new Error('second thoughts');
    };
    await expect(host.apply([regretting])).rejects.toThrow('second thoughts');
    expect(read('conf')).toBe('new');
    await host.changes.undo(changeId);
    expect(read('conf')).toBe('old');
  });

  test.for(['content', 'mode'])(
    'is refused if one of its files gets another %s after the survey',
    async (what, { expect }) => {
      const { host, write, at, read } = await place({ a: 'old', b: 'old' });
      const runner = new Runner(new Launcher(host.connection, { standby: 0 }));
      const execBytes = runner.execBytes.bind(runner);
      vi.spyOn(runner, 'execBytes').mockImplementationOnce(async (...given) => {
        const answer = await execBytes(...given);
        if (what === 'mode') chmodSync(at('b'), 0o600);
        else writeFileSync(at('b'), 'own');
        return answer;
      });
      const applying = new RemoteHost(host.connection, runner).apply([
        write('a', 'new'),
        write('b', 'new'),
      ]);
      expect(await failure(applying)).toMatchObject({ code: 'ECONFLICT', details: { step: 2 } });
      expect(read('a')).toBe('old');
    },
  );

  test('of files alone whose link is cut ends as its error says, all old or all new', async (context) => {
    const { expect } = context;
    const { relay, far } = await hostBehindRelay(context);
    const attempt = async (cut) => {
      const { write, read, folder } = await place({ a: 'old', b: 'old' });
      await far.exec('true');
      const { bytes: start } = await relay.stats();
      if (cut) await relay.cutAfter(cut);
      const error = await far.apply([write('a', 'new'), write('b', 'new')]).then(
        () => undefined,
        (thrown) => thrown,
      );
      const { bytes: end } = await relay.stats();
      await expect.poll(() => readdirSync(folder)).toEqual(['a', 'b']);
      const allowed = !error
        ? ['newnew']
        : error.mayHaveHappened
          ? ['oldold', 'newnew']
          : ['oldold'];
      expect(read('a') + read('b')).toBeOneOf(allowed);
      return (direction, share) => ({
        direction,
        bytes: Math.floor((end[direction] - start[direction]) * share),
      });
    };
    const cutAt = await attempt();
    for (const share of [0.6, 0.8, 0.97])
      for (const direction of ['toServer', 'toClient']) await attempt(cutAt(direction, share));
  });

  test('runs its stages in order, takes a given id, and reloads again on undo and redo', async ({
    expect,
  }) => {
    const { host, write, at, read, stateOf } = await place({ conf: 'old\n' });
    const log = (what) => `echo ${what} $(cat ${at('conf')}) >>${at('log')}`;
    const options = { validate: log('validate'), reload: log('reload'), check: log('check') };
    const [changeId, undoId, stages] = [newChangeId(), newChangeId(), []];
    const steps = [write('conf', 'new\n')];
    const onProgress = ({ stage }) => stages.push(stage);
    expect(await host.apply(steps, { ...options, changeId, onProgress })).toMatchObject({
      changeId,
    });
    expect(stages).toEqual(['steps', 'validate', 'reload', 'check', 'confirm']);
    expect(await host.apply(steps, { reload: options.reload })).toEqual({
      ok: true,
      changed: false,
      steps: [{ changed: false, size: 4 }],
    });
    expect(await host.changes.undo(changeId, { changeId: undoId })).toMatchObject({
      changeId: undoId,
    });
    expect(await stateOf(changeId)).toBe('reverted');
    await host.changes.undo(undoId);
    expect(read('log')).toBe('validate new\nreload new\ncheck new\nreload old\nreload new\n');

    const again = await failure(host.apply([write('conf', 'other\n')], { changeId }));
    expect(again.message).toContain('already has a change');
    expect(read('conf')).toBe('new\n');
  });

  test('names what it cannot take back, beforehand and after a failure', async ({ expect }) => {
    const { host, write, at, folder } = await place();
    const steps = [
      write('a', 'x'),
      ({ exec }) => exec('echo x >made', { cwd: folder }),
      ({ files }) => files.ensureLines(at('made'), ['y'], { createIfMissing: false }),
    ];
    const irreversible = ['step 2: run echo x >made'];
    expect(await host.apply(steps, { dryRun: true })).toMatchObject({
      irreversible,
      steps: [{ changed: true }, { skipped: true }, { skipped: true }],
    });
    expect(await failure(host.apply(steps, { validate: 'echo no; exit 2' }))).toMatchObject({
      code: 'EVALIDATE',
      hint: expect.stringContaining('stands: step 2'),
      details: { stage: 'validate', reverted: true, exitCode: 2, output: 'no\n', irreversible },
    });
    expect(readdirSync(folder)).toEqual(['made']);
    expect(readFileSync(at('made'), 'utf8')).toBe('x\n');
  });

  test('refuses a bad step before any other has run', async ({ expect }) => {
    const { host, write, at, folder } = await place();
    const touch = ({ exec }) => exec(`touch ${at('ran')}`);
    for (const bad of [
      ({ files }) => files.write(at('a'), 'x', { mode: -1 }),
      ({ files }) => files.write(at('a'), 'x', { dryRun: true }),
      ({ services }) => services.ensure('a b', { state: 'started' }),
      (each) => Promise.all([write('a', '')(each), write('b', '')(each)]),
    ]) {
      const error = await failure(host.apply([touch, bad]));
      expect(error).toMatchObject({ code: 'EBADREQ', details: { step: 2, reverted: true } });
    }
    expect(readdirSync(folder)).toEqual([]);
  });

  test('that cannot be saved is refused, unless it asks for no undo', async ({
    expect,
    onTestFinished,
  }) => {
    const own = await startSshd();
    onTestFinished(own.stop);
    writeFileSync(`${own.remoteHome}/.local`, '');
    const host = await hostOf(own);
    const steps = [({ files }) => files.write('f', 'x')];
    await expect(host.apply(steps)).rejects.toMatchObject({ code: 'ELIMIT' });
    await expect(host.exec('touch f', { track: ['f'] })).rejects.toMatchObject({ code: 'ELIMIT' });
    expect(readdirSync(own.remoteHome)).not.toContain('f');
    expect(await host.apply(steps, { undo: false, reload: 'true' })).toMatchObject({
      changed: true,
      irreversible: ['step 1: write f'],
    });
  });

  test('with no undo is still taken back, and leaves no copy', async ({ expect }) => {
    const { host, write, read, folder } = await place({ secret: 'old' });
    await failure(host.apply([write('secret', 'new')], { undo: false, validate: 'false' }));
    expect(read('secret')).toBe('old');
    expect(await host.apply([write('secret', 'new')], { undo: false })).not.toHaveProperty(
      'changeId',
    );
    expect(await host.changes.list({ path: folder })).toEqual([]);
  });

  test('holds its paths while it runs, outlasts its timer, and keeps what an outsider wrote', async ({
    expect,
  }) => {
    const { host, write, at, read, folder, stateOf } = await place({ conf: 'old\n' });
    const changeId = newChangeId();
    const validate = `${holding(at)}; false`;
    const applying = failure(
      host.apply([write('conf', 'new\n')], { validate, changeId, revertAfterMs: 4000 }),
    );
    await expect.poll(() => readdirSync(folder)).toContain('waiting');
    await expect(host.files.write(at('conf'), 'x')).rejects.toMatchObject({ code: 'ECONFLICT' });
    await sleep(6000);
    expect(await stateOf(changeId)).toBe('pending');
    expect(
      readdirSync(`${target.remoteHome}/.local/state/mcp-ssh-tool/changes/${changeId}`),
    ).toContain('open');
    writeFileSync(at('conf'), 'by an outsider\n');
    writeFileSync(at('release'), '');

    const { details } = await applying;
    expect(read('conf')).toBe('old\n');
    const kept = `${details.displaced.replace('~', target.remoteHome)}/part-1/new-1/conf`;
    expect(readFileSync(kept, 'utf8')).toBe('by an outsider\n');
  });

  test('whose link is lost for good says when the host will take it back, and the host does', async (context) => {
    const { expect } = context;
    const { write, at, read, folder, stateOf } = await place({ conf: 'old\n' });
    const { relay, far } = await hostBehindRelay(context);
    const options = {
      reload: `cat ${at('conf')} >>${at('loaded')}`,
      check: holding(at),
      revertAfterMs: 3000,
    };
    const applying = failure(far.apply([write('conf', 'new\n')], options));
    await expect.poll(() => readdirSync(folder)).toContain('waiting');
    await relay.stop();
    writeFileSync(at('release'), '');

    const error = await applying;
    expect(error).toMatchObject({
      mayHaveHappened: true,
      details: { reverted: false, revertsInMs: expect.any(Number) },
    });
    await expect.poll(() => stateOf(error.details.changeId), { interval: 500 }).toBe('reverted');
    expect([read('conf'), read('loaded')]).toEqual(['old\n', 'new\nold\n']);
  });

  test('that is cancelled is taken back', async ({ expect }) => {
    const { host, write, read } = await place({ conf: 'old' });
    const stopper = new AbortController();
    const onProgress = ({ stage }) => stage === 'check' && stopper.abort();
    const applying = host.apply([write('conf', 'new')], {
      check: 'sleep 60',
      signal: stopper.signal,
      onProgress,
    });
    expect(await failure(applying)).toMatchObject({
      code: 'ECANCELED',
      details: { reverted: true },
    });
    expect(read('conf')).toBe('old');
  });

  test('is reported as kept or as reverted, whichever won the race with the timer', async ({
    expect,
  }) => {
    const delays = [
      ...fc.sample(fc.integer({ min: 700, max: 2300 }), { seed: 14, numRuns: 8 }),
      undefined,
    ];
    const fates = await Promise.all(
      delays.map(async (delay) => {
        const { host, write, read, stateOf } = await place({ conf: 'old' });
        const changeId = newChangeId();
        const loginAs = async () => {
          const connection = await host.connection.logInAfresh();
          await (delay ? sleep(delay) : expect.poll(() => read('conf')).toBe('old'));
          return connection;
        };
        const fate = await host
          .apply([write('conf', 'new')], { changeId, loginAs, revertAfterMs: 1000 })
          .then(
            () => ['applied', 'new'],
            (error) => {
              expect(error).toMatchObject({ code: 'ELOCKOUT', details: { reverted: true } });
              return ['reverted', 'old'];
            },
          );
        return { fate, look: async () => [(await stateOf(changeId)) ?? 'reverted', read('conf')] };
      }),
    );
    // Any timer that had missed the confirmation has fired by now.
    await sleep(2500);
    for (const { fate, look } of fates) expect(await look()).toEqual(fate);
    expect(fates.at(-1).fate[0]).toBe('reverted');
  });
});

describe.concurrent('a tracked command', () => {
  test('that changes nothing leaves no change', async ({ expect }) => {
    const { host, folder } = await place({ f: 'x' });
    const result = await host.exec('cat f', { cwd: folder, track: [folder] });
    expect(result).toMatchObject({ stdout: 'x', changed: false });
    expect(result).not.toHaveProperty('changeId');
    expect(await host.changes.list({ path: folder })).toEqual([]);
    await expect(host.exec('true', { guard: true })).rejects.toMatchObject({ code: 'EBADREQ' });
  });

  test.for(['stopped', 'cut off'])(
    'that is %s leaves a change that can be undone',
    async (fate, context) => {
      const { expect } = context;
      const { host, at, read, folder, stateOf } = await place({ f: 'old\n' });
      const { relay, far } = await hostBehindRelay(context);
      const stopper = new AbortController();
      const running = failure(
        far.exec(`echo new >${at('f')}; ${holding(at)}`, {
          track: [at('f')],
          signal: stopper.signal,
        }),
      );
      await expect.poll(() => readdirSync(folder)).toContain('waiting');
      if (fate === 'stopped') stopper.abort(new DOMException('', 'TimeoutError'));
      else await relay.stop();
      const { code, details } = await running;
      writeFileSync(at('release'), '');

      expect([code, await stateOf(details.changeId), read('f')]).toEqual(
        fate === 'stopped' ? ['ETIMEOUT', 'applied', 'new\n'] : ['ECONN', 'pending', 'new\n'],
      );
      const later = await host.files.write(at('f'), 'later\n');
      await expect(host.changes.undo(details.changeId)).rejects.toMatchObject({
        code: 'ECONFLICT',
      });
      await host.changes.undo(later.changeId);
      await host.changes.undo(details.changeId, { force: true });
      expect(read('f')).toBe('old\n');
    },
  );
});

test('a merge that gives two hard links of one file different content is refused', async ({
  expect,
}) => {
  const { host, at, read, folder } = await place({ a: 'old' });
  linkSync(at('a'), at('b'));
  const merging = (files) => host.transfers.upload(makeTree(files), folder, { overwrite: true });
  await expect(merging({ a: 'first', b: 'second' })).rejects.toThrow('hard link');
  expect([read('a'), read('b')]).toEqual(['old', 'old']);

  const { changeId } = await merging({ a: 'same', b: 'same' });
  expect([read('a'), read('b')]).toEqual(['same', 'same']);
  await host.changes.undo(changeId);
  expect([read('a'), read('b')]).toEqual(['old', 'old']);
});

test("a set's size counts against the store, though its id does not hold it", ({ expect }) => {
  const id = newChangeId();
  const names = [id, nameWeight(id, 2000)];
  expect(expiredAmong(names, 3000, Date.now())).toEqual([]);
  expect(expiredAmong(names, 1000, Date.now())).toEqual(names);
  expect(expiredAmong(names.slice(1), 3000, Date.now())).toEqual(names.slice(1));
});
