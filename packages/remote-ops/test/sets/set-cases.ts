import { writeFileSync } from 'node:fs';
import { scratchFolder } from '@mcp-ssh/test-lab';
import fc from 'fast-check';
import { test } from 'vitest';
import { change, member, snapshot } from '../changes/random-plans.js';
import { failure } from '../os/hosts.js';

export function setCases(place, { sftpOnly, seed }) {
  test('a set builds on its own steps, as its dry run foresaw, and one id undoes and redoes it', async ({
    expect,
  }) => {
    const { host, at, inside, changes } = await place(
      'mkdir -p old/conf; echo a >old/conf/x; ln -s old current; echo 1 >other',
    );
    const local = scratchFolder();
    writeFileSync(`${local}/up`, 'sent\n');
    const steps = [
      ({ files }) => files.write(at('other'), '2\n'),
      ({ files }) => files.rename(at('old'), at('new')),
      ({ files }) => files.ensurePath(at('current'), { linkTo: 'new' }),
      ({ files }) => files.edit(at('current/conf/x'), [{ oldText: 'a', newText: 'b' }]),
      ({ transfers }) => transfers.upload(local, at('current/assets')),
      ({ files }) => files.ensureLines(at('new/assets/up'), ['more']),
    ];
    const before = await snapshot(inside);
    const preview = await host.apply(steps, { dryRun: true });
    expect(await snapshot(inside)).toBe(before);
    const { changeId, ...result } = await host.apply(steps);
    const after = await snapshot(inside);

    const shown = ({ steps }) => steps.map(({ diff, paths }) => ({ diff, paths }));
    expect(shown(preview)).toEqual(shown(result));
    expect(result.steps[5].diff).toContain(' sent\n+more');
    expect(await inside('cat other current/conf/x new/assets/up')).toBe('2\nb\nsent\nmore\n');
    expect(await changes.list({ path: at('other') })).toMatchObject([
      { changeId, state: 'applied' },
    ]);
    const undone = await changes.undo(changeId);
    expect(await snapshot(inside)).toBe(before);
    await changes.undo(undone.changeId);
    expect(await snapshot(inside)).toBe(after);
  });

  test.skipIf(sftpOnly)(
    'a validate that comes last decides on the files in place',
    async ({ expect }) => {
      const { host, at, inside, changes } = await place('echo old >conf');
      const writing = (text) =>
        host.apply([({ files }) => files.write(at('conf'), text)], {
          validate: `cat '${at('conf')}'; grep -q good '${at('conf')}'`,
        });
      expect(await failure(writing('bad\n'))).toMatchObject({
        code: 'EVALIDATE',
        details: { stage: 'validate', reverted: true, exitCode: 1, output: 'bad\n' },
      });
      expect(await inside('ls -A; cat conf')).toBe('conf\nold\n');
      await changes.undo((await writing('good\n')).changeId);
      expect(await inside('ls -A; cat conf')).toBe('conf\nold\n');
    },
  );

  test('each of many files that are read together gets its own content', async ({ expect }) => {
    const { host, at, inside } = await place(
      `printf one >a; echo two >'b *'; : >empty; echo three >real; ln -s real link; echo four >z`,
    );
    const names = ['a', 'missing', 'b *', 'empty', 'link', 'z'];
    await host.apply(
      names.map(
        (name) =>
          ({ files }) =>
            files.ensureLines(at(name), ['+']),
      ),
    );
    expect(await inside(`cat a missing 'b *' empty real z | tr -d '\\n'`)).toBe(
      'one++two++three+four+',
    );
  });

  test('a set of random changes is foreseen, and is undone or fails to the identical tree', async ({
    expect,
  }) => {
    const property = fc.asyncProperty(
      fc.array(member, { minLength: 8, maxLength: 12 }),
      fc.array(change, { minLength: 6, maxLength: 6 }),
      async (members, changes) => {
        const here = await place(members.map((each) => `(${each}) 2>/dev/null || :`).join('\n'));
        const before = await snapshot(here.inside);
        const all = changes.map((each) => (host) => each({ ...here, host, files: host.files }));
        let [steps, preview] = [all, undefined];
        // Many random changes make no sense, and the dry run says which.
        while (!preview) {
          preview = await here.host.apply(steps, { dryRun: true }).catch(({ details, message }) => {
            expect(details.step, message).toBeDefined();
            steps = steps.toSpliced(details.step - 1, 1);
          });
        }
        const broken = [...steps, ({ files }) => files.edit(here.folder, [])];
        expect(await failure(here.host.apply(broken))).toMatchObject({
          details: { stage: 'steps', step: broken.length, reverted: true },
          mayHaveHappened: false,
        });
        expect(await snapshot(here.inside)).toBe(before);

        const result = await here.host.apply(steps);
        const shown = ({ steps }) => steps.map((step) => [step.changed, step.diff, step.removed]);
        expect(shown(preview)).toEqual(shown(result));
        if (result.changed) await here.changes.undo(result.changeId);
        expect(await snapshot(here.inside)).toBe(before);
      },
    );
    const numRuns = Number(process.env.MCP_SSH_TEST_RUNS ?? 1);
    await fc.assert(property, { seed, numRuns, endOnFailure: true });
  });

  if (sftpOnly) {
    test('with no shell, a set with a command or a guard is refused, and the default guard is skipped', async ({
      expect,
    }) => {
      const { host, files, at, inside } = await place();
      const write = ({ files }) => files.write(at('f'), 'x');
      for (const options of [{ reload: 'true' }, { guard: true }])
        await expect(host.apply([write], options)).rejects.toMatchObject({ code: 'EUNSUPPORTED' });
      await expect(host.apply([write, ({ exec }) => exec('true')])).rejects.toMatchObject({
        code: 'EUNSUPPORTED',
      });
      expect(await inside('ls')).toBe('');
      expect(await files.write(at('authorized_keys'), '')).toMatchObject({
        changeId: expect.any(String),
        note: expect.stringContaining('not guarded: the host has no POSIX shell'),
      });
    });
    return;
  }

  test('a set that fails its check is taken back, and reloads what was there', async ({
    expect,
  }) => {
    const { host, at, inside } = await place('echo good >conf');
    const error = await failure(
      host.apply([({ files }) => files.write(at('conf'), 'bad\n')], {
        reload: `cat ${at('conf')} >>${at('loaded')}`,
        check: 'echo unwell; false',
        checkForMs: 0,
      }),
    );
    expect(error).toMatchObject({
      code: 'EVALIDATE',
      details: { stage: 'check', reverted: true, output: expect.stringContaining('unwell') },
    });
    expect(await inside('cat conf loaded; ls -A')).toBe('good\nbad\ngood\nconf\nloaded\n');
  });
}
