import { existsSync, mkdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { startGuest, startSshd } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { beforeAll, describe, test } from 'vitest';
import defineStatus from '../../src/jobs/scripts/status.sh.js';
import { killTree } from '../../src/process/posix/kill-tree.js';
import { lines, Script, sh } from '../../src/shell/script.js';
import { finished, folderOf, gate, LONG, release } from '../jobs/helpers.js';
import {
  commandLines,
  failureOf,
  hostOn,
  stopWhenReady,
  uniqueSleep,
  watchStandbys,
} from './hosts.js';

/** A server whose account has this rc file, and these scripts first on its PATH. */
async function serverWith({ onTestFinished }, { rc = '', programs = {}, config = [], env = {} }) {
  const target = await startSshd({ config, env });
  onTestFinished(() => target.stop());
  mkdirSync(`${target.remoteHome}/bin`);
  for (const [name, body] of Object.entries(programs)) {
    writeFileSync(`${target.remoteHome}/bin/${name}`, `#!/bin/bash\n${body}\n`, { mode: 0o755 });
  }
  writeFileSync(`${target.remoteHome}/.bashrc`, `PATH=~/bin:$PATH\n${rc}\n`);
  return target;
}

describe.concurrent('rc files', () => {
  test('that are strict, or redefine cd, leave cwd and env working', async (context) => {
    const rc = 'set -eu; cd /usr; cd() { builtin cd "$@" && ls && [ -f .venv ]; }';
    const host = await hostOn(await serverWith(context, { rc }), context);
    const setting = { cwd: '/etc', env: { A: 'b' } };
    context
      .expect(await host.exec('pwd; echo $A', setting))
      .toMatchObject({ code: 0, stdout: '/etc\nb\n' });
    const job = await host.jobs.run('pwd; echo $A', { ...setting, waitMs: LONG });
    context.expect(job).toMatchObject({ code: 0, output: '/etc\nb\n' });
  });

  test('that enter a folder which has since gone are run afresh', async (context) => {
    const target = await serverWith(context, { rc: '[ ! -d ~/project ] || cd ~/project' });
    mkdirSync(`${target.remoteHome}/project`);
    const host = await hostOn(target, context);
    const { ready } = watchStandbys(host.connection);
    await host.exec('true');
    await context.expect.poll(() => ready).toHaveLength(3);
    rmdirSync(`${target.remoteHome}/project`);
    context.expect((await host.exec(sh`pwd`)).stdout).toBe(`${target.remoteHome}\n`);
  });

  test('that wait for input get its end, as with ssh', async (context) => {
    const target = await serverWith(context, { rc: 'read -r answer' });
    const judge = await target.ssh('cat', { stdin: 'one\ntwo\n' });
    const host = await hostOn(target, context);
    const { stdout } = await host.exec('cat', { stdin: 'one\ntwo\n' });
    context.expect([stdout, judge.stdout.toString()]).toEqual(['two\n', 'two\n']);
    await context.expect(host.exec('pwd', { cwd: '/' })).rejects.toThrow(/waits for input/);
  });

  test('that start another shell leave a doubt about a status of 0', async (context) => {
    const host = await hostOn(await serverWith(context, { rc: 'exec dash' }), context);
    context.expect((await host.exec('echo ran')).note).toContain('may not have run');
  });

  test('that start another shell on a terminal still give one', async (context) => {
    const target = await serverWith(context, { rc: "[ -t 0 ] && PS1='other> ' exec dash" });
    writeFileSync(`${target.remoteHome}/.bash_profile`, '. ~/.bashrc\n');
    const terminal = await (await hostOn(target, context)).terminals.open();
    context
      .expect(await terminal.read({ until: 'other> ', waitMs: LONG }))
      .toMatchObject({ matched: true });
  });

  test('that redirect stderr leave plain commands, and are named as the reason', async (context) => {
    const target = await serverWith(context, { rc: 'exec 2>&1' });
    const judge = await target.ssh('echo a >&2');
    const host = await hostOn(target, context);
    context.expect((await host.exec('echo a >&2')).stdout).toBe(judge.stdout.toString());
    await context.expect(host.exec('pwd', { cwd: '/' })).rejects.toThrow(/rc file/);
  });
});

describe.concurrent('never a false outcome', () => {
  test('a command is not sent again when sudo loses its output', async (context) => {
    const sudo = 'shift 4; "$@" 2>&1 >&3 | { read -r line; echo "$line" >&2; cat >/dev/null; }';
    const target = await serverWith(context, { programs: { sudo: `exec 3>&1; ${sudo}` } });
    const other = (await hostOn(target, context)).sudo({ user: 'other' });
    context
      .expect(await failureOf(other.exec('echo x >> ~/runs')))
      .toMatchObject({ code: 'ECONN', details: { outcome: 'unknown' } });
    context.expect(readFileSync(`${target.remoteHome}/runs`, 'utf8')).toBe('x\n');
  });

  test('a PID is not signalled over a login that reaches another machine', async (context) => {
    const target = await serverWith(context, {
      config: ['MaxSessions 1'],
      programs: { uname: '[ -e ~/moved ] && echo Linux second || echo Linux first' },
    });
    const host = await hostOn(target, context);
    const sleep = uniqueSleep();
    const outcome = await host.run(`touch ~/moved; echo ready; ${sleep}`, stopWhenReady());
    context.expect(outcome).toMatchObject({ kind: 'cancelled', killed: false });
    await context.expect.poll(commandLines).toContain(sleep);
  });

  test("one search for a lost job's processes does not find another", async (context) => {
    const grep = `rm ~/hold && touch ~/held && ${gate('resume')}; exec /bin/grep "$@"`;
    const host = await hostOn(await serverWith(context, { programs: { grep } }), context);
    const id = await host.jobs.start('echo up; sleep 600');
    await host.jobs.read(id, { waitMs: LONG });
    await host.exec(`read pid root node <${folderOf(id)}/pid; kill -9 -$root`);
    await context.expect.poll(() => commandLines().join()).not.toContain(`tool:${id}`);

    await host.exec('touch ~/hold');
    const first = host.jobs.read(id);
    await host.exec(gate('held'));
    const second = await host.jobs.read(id);
    await release(host, 'resume');
    context.expect([await first, second]).toMatchObject([{ state: 'lost' }, { state: 'lost' }]);
  });

  test('a job has not ended while its output waits to be recorded', async (context) => {
    const df = 'sleep 3; exec /bin/df "$@"';
    const { jobs } = await hostOn(await serverWith(context, { programs: { df } }), context);
    const commands = ['echo all', 'sleep 600 & echo all'];
    const results = await Promise.all(commands.map((one) => jobs.run(one, { waitMs: LONG })));
    context.expect(results).toMatchObject(commands.map(() => ({ code: 0, output: 'all\n' })));
  });

  test('a timeout in the queue says that nothing ran', async (context) => {
    const target = await serverWith(context, { config: ['MaxSessions 1'] });
    const host = await hostOn(target, context);
    const holder = await host.start('cat');
    context
      .expect(await failureOf(host.exec('touch ~/ran', { timeoutMs: 50 })))
      .toMatchObject({ code: 'ETIMEOUT', hint: context.expect.stringContaining('Nothing ran') });
    holder.stdin.end();
    await host.exec('true');
    context.expect(existsSync(`${target.remoteHome}/ran`)).toBe(false);
  });
});

describe.concurrent('with no /proc', () => {
  const withoutProc = (script) => new Script(script.toString().replaceAll('/proc/', '/no-proc/'));
  const target = useTarget(() => startSshd());

  test('ps finds a job, and then its whole tree', async (context) => {
    const host = await hostOn(target, context);
    const sleep = uniqueSleep();
    const id = await host.jobs.start(`(${sleep} &); setsid ${sleep} & echo up; wait`);
    await host.jobs.read(id, { waitMs: LONG });
    const look = lines(
      new Script(`job=${folderOf(id)}`),
      defineStatus(),
      sh`read_status; echo $job_status`,
    );
    const { stdout } = await host.exec(withoutProc(lines(look, killTree(sh`$root`))));
    context.expect(stdout).toBe('running\nkilled\n');
    context.expect(commandLines()).not.toContain(sleep);
    context.expect((await host.exec(withoutProc(look))).stdout).toBe('143\n');
  });

  test("the login's variables come from its shell", async (context) => {
    const cat = '[[ $1 != /proc/* ]] && exec /bin/cat "$@"';
    const own = await serverWith(context, { rc: `export A="it's\na"`, programs: { cat } });
    const command = 'echo "$A" $HOME $SHLVL $0';
    const judge = await own.ssh(command);
    const host = await hostOn(own, context);
    for (let call = 0; call < 2; call += 1) {
      context.expect((await host.exec(command)).stdout).toBe(judge.stdout.toString());
    }
  });

  test('what an rc file has exported is gone with its line', async (context) => {
    const cat = '[[ $1 != /proc/* ]] && exec /bin/cat "$@"';
    const rc = `export A="it's\nexport B=a" LIST=$LIST:x TZ=\${TZ:-UTC} PATH=$PATH:/opt/last`;
    const own = await serverWith(context, { rc, programs: { cat }, env: { TZ: 'Asia/Tokyo' } });
    const host = await hostOn(own, context);
    const command = 'echo "${A-none} ${B-none} ${LIST-none} $TZ $PATH"';
    for (let call = 0; call < 2; call += 1) {
      const judge = await own.ssh(command);
      context.expect.soft((await host.exec(command)).stdout).toBe(judge.stdout.toString());
      writeFileSync(`${own.remoteHome}/.bashrc`, '');
    }
  });
});

describe.runIf(canRun('guest')).concurrent("with bash as sh, and others' processes hidden", () => {
  const guest = useTarget(() => startGuest());
  // Stands in for /proc's hidepid option.
  const cat = `#!/bin/bash
[[ $1 == /proc/*/stat && $EUID != 0 ]] || exec /bin/cat "$@"
for file; do [ -O $file ] && own+=($file); done; exec /bin/cat "\${own[@]}"`;
  beforeAll(() =>
    guest.run(
      `ln -sf bash /bin/sh; echo 'greet() { echo hello; }' > ~nopasswd/.bashrc
      cat > /tmp/cat; install /tmp/cat /usr/local/bin`,
      { stdin: cat },
    ),
  );

  test('commands and jobs read the rc file', async (context) => {
    const judge = await guest.as('nopasswd').ssh('greet; echo $SHLVL');
    context.expect(judge.stdout.toString()).toBe('hello\n1\n');
    const host = await hostOn(guest.as('nopasswd'), context);
    context.expect((await host.exec('greet; echo $SHLVL')).stdout).toBe('hello\n1\n');
    const id = await host.jobs.start('greet; echo $SHLVL');
    context.expect((await finished(host, id)).output).toBe('hello\n1\n');
  });

  test.for([
    ['nopasswd', '', true],
    ['nopasswd', '; true', true],
    ['sudoer', '; true', false],
  ])('killed is the truth for %s with sudo …%s', async ([account, rest, killed], context) => {
    const host = await hostOn(guest.as(account), context);
    const sleep = uniqueSleep();
    const outcome = await host.run(
      `sudo -S sh -c "trap '' TERM; echo ready; ${sleep}; true"${rest}`,
      {
        ...stopWhenReady(),
        stdin: `${guest.password}\n`,
      },
    );
    context.expect(outcome).toMatchObject({ kind: 'cancelled', killed });
    context.expect((await guest.run('ps -eo args')).includes(sleep)).toBe(!killed);
  });
});
