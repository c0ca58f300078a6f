import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  scratchFolder,
  startDropbear,
  startGuest,
  startMcp,
  startRelay,
  startSshd,
  startTinysshd,
} from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { afterAll, beforeAll, describe, it } from 'vitest';

const SCRIPT =
  'echo started; until [ -e /tmp/$GO ]; do sleep 0.1; done; rm /tmp/$GO; id -un; exit 3';

async function serverFor(target, { onTestFinished }, options = {}) {
  const server = await startMcp({ home: target.home, ...options });
  onTestFinished(() => server.close());
  return onHost(server, target);
}

function onHost(server, target) {
  const on =
    (send) =>
    (name, args = {}) =>
      send(name, { host: target.alias, ...args });
  return { ...server, call: on(server.call), fail: on(server.fail) };
}

/** Starts a job, kills the server, and lets the job end while there is none. */
async function orphanJob(target, context, args = {}) {
  const first = await serverFor(target, context);
  const env = { GO: `go-${target.port}` };
  const { procId } = await first.call('proc_start', { command: SCRIPT, env, ...args });
  const page = await first.call('proc_read', { procId, until: 'started\n' });
  context
    .expect(page)
    .toEqual({ running: true, output: 'started\n', nextOffset: 8, matched: true });
  process.kill(first.pid, 'SIGKILL');
  await first.exited;
  await target.ssh(`touch /tmp/${env.GO}`);
  return procId;
}

describe.concurrent('a job outlives a killed server', () => {
  it.for([
    ['OpenSSH', startSshd, true],
    ['a small BusyBox', () => startDropbear({ small: true }), canRun('guest')],
  ])('on %s', async ([, start, available], context) => {
    context.skip(!available);
    const target = await start();
    context.onTestFinished(() => target.stop());
    const procId = await orphanJob(target, context);
    const { call } = await serverFor(target, context);
    context.expect(await call('proc_read', { procId, offset: 8, until: 'never' })).toMatchObject({
      running: false,
      code: 3,
      output: `${target.username}\n`,
    });
    context.expect(await call('proc_list')).toEqual({
      processes: [
        { procId, command: SCRIPT, running: false, code: 3, startedAt: context.expect.any(String) },
      ],
    });
    context.expect(await call('proc_stop', { procId })).toEqual({ stopped: false });
  });

  it.runIf(canRun('guest'))('under sudo', async (context) => {
    const guest = await startGuest();
    context.onTestFinished(() => guest.stop());
    const target = guest.as('sudoer');
    const procId = await orphanJob(target, context, { sudoPassword: guest.password });

    const plain = await serverFor(target, context);
    context
      .expect(await plain.call('proc_list'))
      .toMatchObject({ processes: [], unlisted: ['root'] });
    context.expect((await plain.fail('proc_read', { procId })).hint).toContain('sudoPassword');
    const page = await plain.call('proc_read', {
      procId,
      until: 'never',
      sudoPassword: guest.password,
    });
    context.expect(page).toMatchObject({ code: 3, output: 'started\nroot\n' });

    const configured = await serverFor(target, context, {
      env: { WORD: guest.password },
      config: { hosts: { [target.alias]: { sudoPassword: { env: 'WORD' } } } },
    });
    context
      .expect(await configured.call('proc_list'))
      .toMatchObject({ processes: [{ procId, code: 3 }] });
  });
});

describe('terminals and cut output', () => {
  const target = useTarget(() => startSshd());
  const audit = join(scratchFolder(), 'audit.jsonl');
  let server;
  beforeAll(async () => {
    const env = {
      SSH_MCP_AUDIT_LOG: audit,
      LOG_LEVEL: 'debug',
      SSH_MCP_MAX_SESSIONS: '1',
      WORD: 'swordfish',
    };
    const config = { hosts: { [target.alias]: { sudoPassword: { env: 'WORD' } } } };
    server = onHost(await startMcp({ home: target.home, env, config }), target);
  });
  afterAll(() => server?.close());

  it('answers a prompt, logs nothing that was typed, and holds the session meanwhile', async (context) => {
    const { call, fail, stderr } = server;
    const command = 'read -sp "Password: " word; echo "${#word} letters"; cat';
    const { procId } = await call('proc_start', { command, pty: true });
    context
      .expect(await call('proc_read', { procId, until: 'Password:' }))
      .toMatchObject({ running: true, screen: 'Password:' });
    context.expect(await fail('ssh_open_session')).toMatchObject({ code: 'ELIMIT' });

    context
      .expect(await fail('proc_input', { procId, keys: ['hunter2'] }))
      .toMatchObject({ code: 'EBADREQ' });
    const view = await call('proc_input', {
      procId,
      text: 'hunter2',
      keys: ['Enter'],
      until: 'letters',
    });
    context.expect(view).toMatchObject({ screen: 'Password: 7 letters', matched: true });
    context.expect(await call('proc_list')).toMatchObject({
      processes: context.expect.arrayContaining([
        context.expect.objectContaining({ procId, running: true }),
      ]),
    });
    context.expect(await call('proc_stop', { procId })).toEqual({ stopped: true });
    context.expect(await call('ssh_open_session')).toHaveProperty('sessionId');
    context
      .expect(readFileSync(audit, 'utf8') + stderr())
      .not.toMatch(new RegExp(`hunter2|${createHash('sha256').update('hunter2').digest('hex')}`));
  });

  it('starts and reads in one call', async (context) => {
    const start = (args) => server.call('proc_start', args);
    const procId = context.expect.any(String);
    context
      .expect(await start({ command: 'echo a; sleep 0.2; echo b; exit 4', waitMs: 30_000 }))
      .toEqual({ procId, running: false, code: 4, output: 'a\nb\n', nextOffset: 4 });
    const job = await start({ command: 'echo ready; sleep 600', until: 'ready' });
    context.expect(job).toMatchObject({ running: true, matched: true });
    await server.call('proc_stop', { procId: job.procId });
    context.expect(await start({ command: 'true', pty: true })).toHaveProperty('screen');
    context
      .expect(await start({ command: 'echo drawn', pty: true, until: 'never' }))
      .toMatchObject({ procId, code: 0, screen: 'drawn' });
    context
      .expect(await start({ command: 'true', until: 'x'.repeat(3000) }))
      .toEqual({ procId, hint: context.expect.stringContaining('It started') });
  });

  it('pages and greps cut output without running the command again', async (context) => {
    const { call, fail } = server;
    const whole = `${Array.from({ length: 20_000 }, (_, index) => `${index + 1}\n`).join('')}oops\n`;
    const { procId, truncated } = await call('proc_exec', {
      command: 'echo oops >&2; seq 20000; exit 2',
    });
    context.expect(truncated).toBe(true);
    let text = '';
    for (let page = { nextOffset: 0, truncated: true }; page.truncated; text += page.output) {
      page = await call('proc_read', { procId, offset: page.nextOffset, maxBytes: 40_000 });
    }
    context.expect(text).toBe(whole);
    context
      .expect(await call('proc_read', { procId, grep: '12345' }))
      .toMatchObject({ running: false, code: 2, output: '12345\n' });
    context.expect(await call('proc_exec', { command: 'true' })).not.toHaveProperty('procId');
    context
      .expect(await fail('proc_input', { procId, text: 'x' }))
      .toMatchObject({ code: 'EBADREQ' });
    context.expect(await fail('proc_start')).toMatchObject({ code: 'EBADREQ' });
  });

  it('bounds the store, and says what it no longer has', async (context) => {
    const { call, fail } = server;
    const ids = [];
    while (ids.length < 7)
      ids.push((await call('proc_exec', { command: 'yes | head -c 9000000' })).procId);
    context.expect((await fail('proc_read', { procId: ids[0] })).message).toContain('is not kept');
    context
      .expect((await call('proc_read', { procId: ids[6], grep: 'n' })).dropped)
      .toBeGreaterThan(0);
  });

  it("masks a configured secret that straddles two of a job's pages", async (context) => {
    const { call } = server;
    const { procId } = await call('proc_start', { command: 'echo word: sword"fish"' });
    const first = await call('proc_read', { procId, until: 'never', maxBytes: 11 });
    const second = await call('proc_read', { procId, offset: first.nextOffset });
    context
      .expect([first.output, second.output])
      .toEqual(['word: [mcp-ssh:secret]', '[mcp-ssh:secret]\n']);
  });
});

describe.concurrent('in hard times', () => {
  async function serve(context, start) {
    const target = await start();
    context.onTestFinished(() => target.stop());
    return { target, ...(await serverFor(target, context)) };
  }

  it('ten waiting reads keep no command, undo or stop from running', async (context) => {
    const { target, call } = await serve(context, startSshd);
    const { changeId } = await call('fs_write', { path: 'note', data: 'new' });
    const { procId } = await call('proc_start', { command: 'sleep 600' });
    const reads = Array.from({ length: 10 }, () => call('proc_read', { procId, waitMs: 50_000 }));
    const followers = `ls -l /proc/[0-9]*/cwd 2>/dev/null | grep -c ${procId}`;
    // Each read keeps two shells in the job's folder.
    await context.expect
      .poll(async () => Number((await target.ssh(followers)).stdout))
      .toBeGreaterThanOrEqual(20);

    context
      .expect(await call('proc_exec', { command: 'cat note' }))
      .toMatchObject({ stdout: 'new' });
    await call('change_undo', { changeId });
    context.expect(await call('proc_stop', { procId })).toEqual({ stopped: true });
    for (const page of await Promise.all(reads)) context.expect(page.running).toBe(false);
  });

  it('output that is not UTF-8 is flagged, and decoded when asked', async (context) => {
    const { call } = await serve(context, startSshd);
    const command = String.raw`printf '\326\320\316\304'`;
    const read = async (atStart, atRead) => {
      const { procId } = await call('proc_start', { command, ...atStart });
      return call('proc_read', { procId, until: 'never', ...atRead });
    };
    const decoded = { running: false, code: 0, output: '中文', nextOffset: 4, matched: false };
    context.expect(await read({}, {})).toMatchObject({ lossy: true });
    context.expect(await read({ encoding: 'gbk' }, {})).toEqual(decoded);
    context.expect(await read({}, { encoding: 'gbk' })).toEqual(decoded);
  });

  it('a session on tinysshd runs a command', async (context) => {
    context.skip(!canRun('guest'));
    const { call } = await serve(context, startTinysshd);
    const { sessionId } = await call('ssh_open_session');
    const result = await call('proc_exec', { host: undefined, sessionId, command: 'echo ran' });
    context.expect(result).toMatchObject({ code: 0, stdout: 'ran\n' });
  });

  it('the first file call on a silent link gets its answer over a new one', async (context) => {
    const target = await startSshd();
    context.onTestFinished(() => target.stop());
    const { target: relay, call } = await serve(context, () => startRelay(target));
    // Gives the standby shells time to start, since a call that takes one has no channel to open.
    await call('proc_exec', { command: 'sleep 1' });
    await relay.freeze({ newConnections: false });
    context.expect(await call('fs_stat', { path: '/' })).toMatchObject({ type: 'directory' });
  });
});

it('says neither running nor lost of the job of a machine with the same home', async (context) => {
  const target = await startSshd();
  context.onTestFinished(target.stop);
  const procId = 'job-0123456789ab';
  const folder = `.local/state/mcp-ssh-tool/jobs/v1/${procId}`;
  await target.ssh(`mkdir -p ${folder}; cd ${folder}; touch job.json running draining whole
    echo up >out.0; echo 4000000 4000000 login2 >pid`);
  const { call, fail } = await serverFor(target, context);
  context.expect(await call('proc_read', { procId })).toEqual({
    elsewhere: 'login2',
    output: 'up\n',
    nextOffset: 3,
    hint: context.expect.stringContaining('may still run'),
  });
  context.expect(await fail('proc_stop', { procId })).toMatchObject({ code: 'EUNSUPPORTED' });
});
