import { readFileSync } from 'node:fs';
import { startDropbear, startRelay } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { describe, it } from 'vitest';
import { hostOn } from '../process/hosts.js';
import { finished, folderOf, gate, LONG, processList, release } from './helpers.js';

const JOBS = '.local/state/mcp-ssh-tool/jobs/v1';

describe.runIf(canRun('guest')).concurrent('jobs in hard times', () => {
  const machine = useTarget(() => startDropbear());

  /** A host on an account of its own, whose home is a small disk. */
  async function newAccount(name, uid, context, size = '4m') {
    await machine.run(`
      echo ${name}:x:${uid}:1000::/home/${name}:/bin/ash >>/etc/passwd
      mkdir /home/${name}; mount -t tmpfs -o size=${size},mode=700 home /home/${name}
      cp -a /home/nosudo/.ssh /home/${name}; chown -R ${uid} /home/${name}`);
    return hostOn(machine.as(name), context);
  }

  it('shows a job as lost after a reboot, and one that had ended with its code', async (context) => {
    const before = await hostOn(machine.as('nosudo'), context);
    const ended = await before.jobs.run('exit 4', { waitMs: LONG });
    const id = await before.jobs.start('echo up; sleep 600');
    await before.jobs.read(id, { waitMs: LONG });

    // A second machine with the same disk is the first one after a power cut.
    const rebooted = await startDropbear();
    context.onTestFinished(() => rebooted.stop());
    const disk = await machine.run('cd /home/nosudo; tar c .local | base64');
    await rebooted.run('cd /home/nosudo; base64 -d | tar x', { stdin: disk });
    const { jobs } = await hostOn(rebooted.as('nosudo'), context);
    context.expect((await jobs.list()).jobs).toMatchObject([
      { id: ended.id, state: 'exited', code: 4 },
      { id, state: 'lost' },
    ]);
    context
      .expect(await jobs.read(id, { waitMs: LONG }))
      .toMatchObject({ state: 'lost', output: 'up\n' });
    context.expect(await jobs.stop(id)).toBe(false);

    // Under another name, it is a machine that shares the home.
    await rebooted.run('hostname another');
    const elsewhere = { state: 'elsewhere', startedOn: (await machine.run('hostname')).trim() };
    context.expect(await jobs.read(id)).toMatchObject({ ...elsewhere, output: 'up\n' });
    context.expect((await jobs.list()).jobs).toMatchObject([{ code: 4 }, elsewhere]);
    await context.expect(jobs.stop(id)).rejects.toMatchObject({
      code: 'EUNSUPPORTED',
      message: context.expect.stringContaining(elsewhere.startedOn),
    });
    context.expect(await jobs.stop(ended.id)).toBe(false);

    const folder = (job) => `/home/nosudo/.local/state/mcp-ssh-tool/jobs/v1/${job}`;
    await rebooted.run(`touch -t 202001010000 ${folder('*')}`);
    await jobs.run(`while [ -e ${folder(ended.id)} ]; do sleep 0.1; done`, { waitMs: LONG });
    const waiting = jobs.read(id, { until: 'never printed', waitMs: LONG });
    await rebooted.run(
      `cd ${folder(id)}; sleep 0.3; mv running exit.3; sleep 0.3; echo last >>out.0; rm draining`,
    );
    context.expect(await waiting).toMatchObject({ code: 3, output: 'up\nlast\n' });
  });

  it('waits on over a new link, and the link is silent meanwhile', async (context) => {
    const relay = await startRelay(machine);
    context.onTestFinished(() => relay.stop());
    const host = await hostOn(relay, context, { standby: 0 });
    const direct = await hostOn(machine, context);
    const command = `echo one; sleep 0.5; touch ~/quiet; sleep 0.5; touch ~/later; ${gate('cut')}; echo two`;
    const running = host.jobs.run(command, { waitMs: LONG });
    await direct.exec(gate('quiet'));
    const { bytes } = await relay.stats();
    await direct.exec(gate('later'));
    context.expect((await relay.stats()).bytes.toServer).toBe(bytes.toServer);
    await relay.cut();
    await release(direct, 'cut');
    context.expect(await running).toMatchObject({ state: 'exited', code: 0, output: 'one\ntwo\n' });
  });

  it('ends only the wait on a cancel, and names the job', async (context) => {
    const host = await hostOn(machine, context);
    const controller = new AbortController();
    const options = { waitMs: LONG, signal: controller.signal };
    const failing = host.jobs
      .run(`touch ~/begun; ${gate('cancel')}; exit 5`, options)
      .catch((error) => error);
    await host.exec(gate('begun'));
    controller.abort();
    const { code, details } = await failing;
    context.expect(code).toBe('ECANCELED');
    await release(host, 'cancel');
    context.expect(await finished(host, details.procId)).toMatchObject({ code: 5 });
  });

  it('does not let a chatty job fill a small disk', async (context) => {
    const host = await newAccount('chatty', 2001, context, '1m');
    const page = await finished(host, await host.jobs.start('yes | head -c 1500000; echo end'));
    context.expect(page).toMatchObject({ code: 0, size: 1_500_004, incomplete: false });
    const { stdout } = await host.exec(`du -sk ${JOBS}`);
    context.expect(Number.parseInt(stdout)).toBeLessThan(256);
  });

  it('records the code on a full disk, and admits the missing output', async (context) => {
    const host = await newAccount('full', 2002, context, '256k');
    const id = await host.jobs.start('cat /dev/zero >~/filler 2>/dev/null; seq 50000; exit 6');
    context.expect(await finished(host, id)).toMatchObject({ code: 6, incomplete: true });
  });

  /** A second connection finds, reads and stops a job that the first could not keep in its home. */
  async function expectJobElsewhere(name, host, context) {
    const id = await host.jobs.start('echo up; sleep 600');
    const { jobs } = await hostOn(machine.as(name), context);
    context.expect((await jobs.list()).jobs).toMatchObject([{ id, state: 'running' }]);
    context.expect(await jobs.read(id, { waitMs: LONG })).toMatchObject({ output: 'up\n' });
    context.expect(await jobs.stop(id)).toBe(true);
    return (await machine.run(`find /tmp /var /home -name ${id}`)).trim();
  }

  it('keeps a job in another private folder when the home is full', async (context) => {
    const host = await newAccount('crammed', 2004, context, '256k');
    await host.exec('cat /dev/zero >filler');
    const folder = await expectJobElsewhere('crammed', host, context);
    const state = folder.replace(/\/jobs\/.*/, '');
    context.expect(await machine.run(`stat -c '%a %u' ${state}`)).toBe('700 2004\n');
  });

  it('uses no folder that another user could have prepared', async (context) => {
    const host = await newAccount('homeless', 2005, context);
    await machine.run(`chmod 500 /home/homeless
      for parent in /tmp /var/tmp; do
        [ -d $parent ] || continue
        cd $parent; mkdir -m 777 mcp-ssh-tool.0other mcp-ssh-tool.0open; mkdir -m 700 bait
        ln -s bait mcp-ssh-tool.0link; chown 2005 bait mcp-ssh-tool.0open
      done`);
    const folder = await expectJobElsewhere('homeless', host, context);
    context.expect(folder).toMatch(/tmp\/mcp-ssh-tool\.[0-9a-f]{12}\/jobs/);
  });

  it('runs nothing where only a folder that anyone can rearrange is left', async (context) => {
    const own = await startDropbear();
    context.onTestFinished(() => own.stop());
    await own.run(`chmod 500 /home/nosudo; mkdir -p /var/tmp /dev/shm
      chmod 755 /run /dev/shm; chmod 0777 /tmp /var/tmp`);
    const { jobs } = await hostOn(own.as('nosudo'), context);
    await context.expect(jobs.start('touch /tmp/ran')).rejects.toMatchObject({ code: 'EFS' });
    context.expect(await own.run('ls /tmp /var/tmp')).not.toMatch(/ran|mcp-ssh-tool/);
  });

  it('follows and stops a job that version 1 of the supervisor runs', async (context) => {
    const host = await newAccount('upgraded', 2006, context);
    const id = 'job-00000000000a';
    const stdin = readFileSync(new URL('first-release-start.txt', import.meta.url));
    context.expect((await host.exec('sh', { stdin })).stdout).toBe('started\n');
    const { jobs } = host;
    context.expect((await jobs.list()).jobs).toMatchObject([{ id, state: 'running' }]);
    const waiting = jobs.read(id, { until: 'two', waitMs: LONG });
    await release(host, 'go');
    context.expect(await waiting).toMatchObject({ output: 'one\ntwo\n', state: 'running' });
    context.expect(await jobs.stop(id)).toBe(true);
    context.expect(await jobs.read(id)).toMatchObject({ state: 'exited', stopped: true });
  });

  it('prunes old and surplus jobs, and never a running one', async (context) => {
    const host = await newAccount('busy', 2003, context);
    const running = await host.jobs.start('sleep 600');
    const { id } = await host.jobs.run('true', { waitMs: LONG });
    const old = (await host.jobs.run('true', { waitMs: LONG })).id;
    const ids = async () => (await host.jobs.list()).jobs.map((job) => job.id);
    // A supervisor can outlast its job's end, and until it has left the job is not pruned.
    await context.expect.poll(() => processList(host)).not.toContain(old);

    await host.exec(`touch -t 200101010000 ${folderOf(old)} ${folderOf(running)}`);
    await host.jobs.start('true');
    await context.expect.poll(ids).not.toContain(old);
    context.expect(await ids()).toContain(id);

    await host.exec(`cd ${JOBS}; for n in $(seq 100 209); do cp -r ${id} job-000000000$n; done`);
    await host.jobs.start('true');
    // The supervisor of the job before this one may not have left yet.
    await context.expect.poll(async () => (await ids()).length).toBeLessThanOrEqual(102);
    context.expect(await ids()).toContain(running);
  });

  it('can be interrupted, and still has its end recorded', async (context) => {
    const { jobs } = await hostOn(machine, context);
    const result = await jobs.run('kill -INT 0; echo survived', { waitMs: LONG });
    context.expect(result).toMatchObject({ code: 130, output: '' });
  });

  it('refuses an option or an encoding that it does not know, and runs nothing', async (context) => {
    const host = await newAccount('careful', 2007, context);
    const { jobs, terminals } = host;
    const odd = { dryRun: true };
    for (const call of [
      () => jobs.start('touch ran', odd),
      () => jobs.start('touch ran', { encoding: 'klingon' }),
      () => jobs.run('touch ran', { waitMs: 0, ...odd }),
      () => jobs.run('touch ran', {}),
      () => jobs.list(odd),
      () => terminals.open('touch ran', odd),
    ])
      await context.expect(call()).rejects.toMatchObject({ code: 'EBADREQ' });
    context.expect((await host.exec('ls -A')).stdout).toBe('.ssh\n');

    const id = await jobs.start('sleep 600');
    await context.expect(jobs.stop(id, odd)).rejects.toMatchObject({ code: 'EBADREQ' });
    await context.expect(jobs.read(id, odd)).rejects.toMatchObject({ code: 'EBADREQ' });
    context.expect(await jobs.stop(id)).toBe(true);
  });

  it.for(['job-000000000000', '../$(id)'])('knows no job %s', async (id, context) => {
    const { jobs } = await hostOn(machine, context);
    await context.expect(jobs.read(id)).rejects.toMatchObject({ code: 'EBADREQ' });
    await context.expect(jobs.stop(id)).rejects.toMatchObject({ code: 'EBADREQ' });
  });
});
