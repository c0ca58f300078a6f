import {
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder, startSshd } from '@mcp-ssh/test-lab';
import { useTarget } from '@mcp-ssh/test-lab/vitest';
import { beforeAll, describe, expect, test } from 'vitest';
import { finished, gate, LONG } from '../jobs/helpers.js';
import {
  commandLines,
  failureOf,
  hostOn,
  stopWhenReady,
  uniqueSleep,
  useHost,
  watchStandbys,
} from './hosts.js';

/** Prints 0 in a shell that has waited, and 1 in one that was started for the command. */
const IS_NEW = 'echo new=$(grep -c "ne[w]=" /proc/$$/cmd""line)';
const WAITED = 'new=0\n';

/** Runs `work` right after a pause in which a shell became ready, until `isDone` holds of its result. */
async function afterPauses(work, isDone) {
  for (let pauseMs = 20; pauseMs < 5000; pauseMs *= 1.5) {
    await sleep(pauseMs);
    const result = await work();
    if (isDone(result)) return result;
  }
  throw new Error('No shell waited for the command');
}

const untilWaited = (host, command = '', options = {}) =>
  afterPauses(
    () => host.exec(`${IS_NEW}; ${command}`, options),
    ({ stdout }) => stdout.includes(WAITED),
  );

const standbysOf = new WeakMap();

/** Resolves once a shell that started after the last command is ready to run the next one itself. */
async function untilWaiting(host) {
  if (!standbysOf.has(host)) standbysOf.set(host, watchStandbys(host.connection));
  const { spy, ready } = standbysOf.get(host);
  const [before] = await afterPauses(
    async () => [spy.mock.results.length, await host.exec(IS_NEW)],
    ([, { stdout }]) => stdout === WAITED,
  );
  await afterPauses(
    () => spy.mock.results.slice(before).at(-1)?.value,
    (newest) => ready.includes(newest),
  );
}

/** As `untilWaiting`, where no shell should wait: it leaves one the time to. */
async function untilMayWait(host) {
  await host.exec('true');
  await sleep(150);
}

describe('a command in a shell that has waited gives what ssh gives', () => {
  const target = useTarget(() => startSshd());
  const login = useHost(() => target);
  beforeAll(() => writeFileSync(`${target.remoteHome}/tidy`, "trap 'echo tidied >&2' EXIT\n"));

  test.for([
    'echo $0 $# $- $SHLVL $LINENO $PWD "${OLDPWD-unset}"; set | grep -aE "^(_mc[p]|BASH_REM)"; declare -F; exit 7',
    'env | grep -Ev "^SSH_(CLIENT|CONNECTION)=" | sort',
    'true\nno-such-program "a; b" # c',
    'printenv SHLVL _',
    'A="x y" sh -c \'echo $A; kill -9 $$\'',
    'cd /etc && cat <<-E\n\tone; two\n\tE\nsh -c "kill \\$\\$"\n',
    'set -e; ls() { echo mine; }; ls',
    `printf '#!/bin/sh\\necho $0 $SHLVL "$@"; kill $$' >tool; chmod +x tool; v='a  b'; ~/tool "$v"`,
    '. ./tidy; cat /dev/null',
    'set -e; false; echo never',
    'exec sh -c "exit 3"; echo never',
    'kill -TERM $$',
    '[[ a && b ]] && ls /proc/self/fd',
    'read -r a; echo "é[$a]"; cat',
    'echo a |\n  cat',
    'false; echo $((1 / 0))\n/missing',
  ])('%j', async (command) => {
    const stdin = 'one\ntwo\n';
    const { code, stdout, stderr } = await untilWaited(await login(), command, { stdin });
    const judge = await target.ssh(`${IS_NEW}; ${command}`, { stdin, args: ['-q'] });
    expect({ code: code > 128 ? 255 : code, stdout, stderr }).toEqual({
      code: judge.code,
      stdout: judge.stdout.toString().replace('new=1\n', WAITED),
      stderr: judge.stderr.toString(),
    });
  });

  test.for([
    'echo once; if true; then',
    'echo once\nfi',
    'set -x; echo traced',
    'trap "echo bye" EXIT; cat /dev/null',
    'false; /bin/echo $?',
    'echo $_',
    'set -a; printenv _mcp_file',
    'LC_ALL=missing printenv LC_ALL',
    `printf '#!/bin/sh\\necho $0' >near; chmod +x near; ./near`,
  ])('and %j gets a new shell', async (command) => {
    const host = await login();
    await untilWaited(host);
    const judge = await target.ssh(command, { args: ['-q'] });
    expect(await host.exec(command)).toMatchObject({
      code: judge.code,
      stdout: judge.stdout.toString(),
      stderr: judge.stderr.toString(),
    });
  });

  test('with cwd and env', async () => {
    const host = await login();
    const setting = { cwd: '/etc', env: { A: "it's\né" } };
    expect((await untilWaited(host, 'pwd; printenv A', setting)).stdout).toBe(
      `${WAITED}/etc\nit's\né\n`,
    );
    expect(await failureOf(host.exec('true', { cwd: 'missing' }))).toMatchObject({ code: 'EFS' });
  });

  test('and is killed whole', async () => {
    const [host, child] = [await login(), uniqueSleep()];
    const outcome = await afterPauses(
      () => host.run(`${IS_NEW}; (${child} &); echo ready; ${child}`, stopWhenReady()),
      ({ stdout }) => stdout.includes(WAITED),
    );
    expect(outcome).toMatchObject({ kind: 'cancelled', killed: true });
    expect(commandLines()).not.toContain(child);
  });
});

// One at a time, since a script on any of this machine's servers outdates the shells that wait on the others.
describe('rc files', () => {
  const DEBIAN = '# for people\n\ncase $- in\n    *i*) ;;\n      *) return;;\nesac\nA=never\n';

  /** Prints a file in `data`, whose name no trace shows. */
  const unseenCat = (name) =>
    `sh -c 'cat $(printf %s d ata / ${name.slice(0, 2)} ${name.slice(2)})'`;

  /** A host on which a shell that has run these files waits for the next command. */
  async function waitingOn(context, files) {
    const target = await startSshd();
    context.onTestFinished(target.stop);
    const path = (name) => `${target.remoteHome}/${name}`;
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), text, { mode: 0o755 });
    }
    const host = await hostOn(target, context);
    await untilWaited(host);
    return { target, host, path };
  }

  /** As an editor that keeps the size and the time would. */
  function editUnseen(file, from, to) {
    const { atime, mtime } = statSync(file);
    writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
    utimesSync(file, atime, mtime);
  }

  test('run once for a command, before it is sent, and leave it all their work', async (context) => {
    const rc =
      'echo $$ >>~/runs; f() { echo "f $1"; }; own=1; set -uo pipefail; umask 027; cd /usr';
    const { target, host, path } = await waitingOn(context, { '.bashrc': rc });
    const runs = () => readFileSync(path('runs'), 'utf8').trim().split('\n');
    const command = 'f $own; printenv own; echo $- $SHELLOPTS $PWD $OLDPWD; umask';
    const [before, { stdout }] = await afterPauses(
      async () => [runs(), await host.exec(`${IS_NEW}; echo $$; ${command}`)],
      ([, result]) => result.stdout.includes(WAITED),
    );
    const [, pid, ...rest] = stdout.split('\n');
    context.expect(before).toContain(pid);
    context.expect(runs().filter((run) => run === pid)).toHaveLength(1);
    context.expect(rest.join('\n')).toBe((await target.ssh(command)).stdout.toString());
  });

  test('that do nothing show an edit from outside', async (context) => {
    const { host, path } = await waitingOn(context, { '.bashrc': DEBIAN });
    await untilWaiting(host);
    editUnseen(path('.bashrc'), '# for people', 'A=edited ###');
    context.expect((await host.exec('echo $A')).stdout).toBe('edited\n');
  });

  test('show every kind of edit from outside', async (context) => {
    const { host, path } = await waitingOn(context, {
      '.bashrc': `A=rc; . ~/'a b'/outer; [ ! -f ~/etc/new ] || . ~/etc/new
        for file in ~/rc.d/*; do . "$file"; done; eval "$(<~/data/read)"; eval "$(cat ~/data/cat)"`,
      'a b/outer': 'source ~/etc/inner',
      'etc/inner': 'A+=,inner',
      'old/inner': 'A+=,moved',
      'rc.d/1': 'A+=,one',
      'data/read': 'A+=,read',
      'data/cat': 'A+=,cat',
    });
    for (const [edit, shown] of [
      [() => editUnseen(path('.bashrc'), 'A=rc', 'A=RC'), 'RC,inner'],
      [() => editUnseen(path('etc/inner'), 'inner', 'INNER'), 'INNER'],
      [() => renameSync(path('old/inner'), path('etc/inner')), 'moved'],
      [() => writeFileSync(path('etc/new'), 'A+=,new'), 'new'],
      [() => writeFileSync(path('rc.d/2'), 'A+=,two'), 'one,two'],
      [() => editUnseen(path('data/read'), 'read', 'READ'), 'READ'],
      [() => editUnseen(path('data/cat'), 'cat', 'CAT'), 'CAT'],
      [() => rmSync(path('etc/new')), 'moved,one'],
    ]) {
      await untilWaiting(host);
      edit();
      context.expect((await host.exec('echo $A')).stdout).toContain(shown);
    }
  });

  test('show an edit to a file that they name for a program, or through a variable', async (context) => {
    const { host, path } = await waitingOn(context, {
      '.bashrc': `. <(cat piped); A+=$(sh -c 'cat ~/in/quoted'); A+=$(grep -h -fin/patterns in/lines)
        D=~/in; read -r line <"$D/redirected"; A+=$line; read -r line <in/near; A+=$line
        A+=$(cd in/below; cat entered); A+=$(cat ~/parts/*); PATH=~/bin:$PATH; A+=$(tool)`,
      piped: 'A=piped',
      'in/quoted': 'quoted',
      'in/patterns': 'one',
      'in/lines': 'one\ntwo',
      'in/redirected': 'redirected',
      'in/near': 'near',
      'in/below/entered': 'entered',
      'parts/1': '',
      'bin/tool': 'echo tool',
    });
    const edited = (name, from, to = from.toUpperCase()) => [
      () => editUnseen(path(name), from, to),
      to,
    ];
    for (const [edit, shown] of [
      edited('piped', 'piped'),
      edited('in/quoted', 'quoted'),
      edited('in/patterns', 'one', 'two'),
      edited('in/redirected', 'redirected'),
      edited('in/near', 'near'),
      edited('in/below/entered', 'entered'),
      [() => writeFileSync(path('parts/2'), 'part'), 'part'],
      edited('bin/tool', 'tool'),
    ]) {
      await untilWaiting(host);
      edit();
      context.expect.soft((await host.exec('echo $A')).stdout).toContain(shown);
    }
  });

  test('show what an earlier call did, even to a file that only their programs read', async (context) => {
    const { host } = await waitingOn(context, {
      '.bashrc': `umask "$(${unseenCat('mask')})"`,
      'data/mask': '022',
    });
    await untilWaiting(host);
    await host.exec('echo 027 >data/mask');
    context.expect((await host.exec('umask')).stdout).toBe('0027\n');

    await untilWaiting(host);
    await host.files.write('data/mask', '077');
    context.expect((await host.exec('umask')).stdout).toBe('0077\n');

    const overlapping = await host.start('read -r; echo 002 >data/mask');
    await untilWaiting(host);
    for (const output of [overlapping.stdout, overlapping.stderr]) output.resume();
    overlapping.stdin.end('\n');
    await overlapping.ended;
    context.expect((await host.exec('umask')).stdout).toBe('0002\n');
  });

  test('show what another session, another account or a terminal did', async (context) => {
    const { target, host, path } = await waitingOn(context, {
      '.bashrc': `A=$(${unseenCat('value')})`,
      'data/value': 'old',
    });
    const second = await hostOn(target, context);
    await second.exec('true');
    await untilWaiting(host);
    await second.exec('echo second >data/value');
    context.expect((await host.exec('echo $A')).stdout).toBe('second\n');

    const stranger = await waitingOn(context, {});
    await untilWaiting(host);
    await stranger.host.exec(`echo stranger >${path('data/value')}`);
    context.expect.soft((await host.exec('echo $A')).stdout).toBe('stranger\n');

    const terminal = await second.start('read -r; echo typed >data/value; cat', { pty: true });
    terminal.stdout.resume();
    terminal.stderr.resume();
    await untilMayWait(host);
    terminal.stdin.write('\n');
    await context.expect.poll(() => readFileSync(path('data/value'), 'utf8')).toBe('typed\n');
    context.expect((await host.exec('echo $A')).stdout).toBe('typed\n');
    await terminal.kill();
  });

  test('show a new match of a pattern, and a program that has moved', async (context) => {
    const { host, path } = await waitingOn(context, {
      '.bashrc': `shopt -s nullglob; for file in ~/rc.d/*.sh; do . "$file"; done
        D=~/data; for file in "$D/apps"/*/env; do . "$file"; done
        PATH=~/near:~/far:$PATH; hash tool 2>/dev/null; readonly PATH`,
      'near/README': '',
      'far/README': '',
      'rc.d/README': '',
      'data/apps/one/env': '',
      'spare/two/env': 'B+=two',
    });
    await untilWaiting(host);
    writeFileSync(path('rc.d/first.sh'), 'B=first');
    context.expect((await host.exec('echo $B')).stdout).toBe('first\n');
    await untilWaiting(host);
    renameSync(path('spare/two'), path('data/apps/two'));
    context.expect((await host.exec('echo $B')).stdout).toBe('firsttwo\n');
    writeFileSync(path('near/tool'), 'echo found', { mode: 0o755 });
    await untilWaiting(host);
    renameSync(path('near/tool'), path('far/tool'));
    context.expect((await host.exec('tool | cat')).stdout).toBe('found\n');
  });

  test('leave no umask or folder behind once those lines are gone', async (context) => {
    const { target, host, path } = await waitingOn(context, { '.bashrc': 'umask 137; cd /usr' });
    writeFileSync(path('.bashrc'), '');
    const judge = await target.ssh('umask; pwd');
    context.expect((await host.exec('umask; pwd')).stdout).toBe(judge.stdout.toString());
  });

  test('with a daemon and a log are traced, and show their PATH in neither ps nor that log', async (context) => {
    const folder = `/opt/${uniqueSleep().replace(' ', '-')}`;
    const { host, path } = await waitingOn(context, {
      '.bashrc': `(${uniqueSleep()} <&- >&- 2>&- &); { PATH=$PATH:${folder}; } 3>>~/data/log`,
      'data/log': '',
    });
    await host.files.stat('.bashrc');
    await untilWaiting(host);
    context.expect(commandLines().filter((line) => line.includes(folder))).toEqual([]);
    context.expect(readFileSync(path('data/log'), 'utf8')).toBe('');
  });

  test('show what a job or an upload did, and run ahead again once the job is seen to end', async (context) => {
    const { host, path } = await waitingOn(context, {
      '.bashrc': `A=$(${unseenCat('value')}); PATH=~/bin:$PATH`,
      'data/value': 'old',
      'bin/tar': 'exit 127',
      'gates/README': '',
    });
    // The first job makes a folder in the home, which is a change that shows by itself.
    await host.jobs.run('true', { waitMs: LONG });
    await untilWaiting(host);
    const id = await host.jobs.start(`${gate('gates/open')}; echo job >data/value`);
    await untilMayWait(host);
    writeFileSync(path('gates/open'), '');
    await context.expect.poll(() => readFileSync(path('data/value'), 'utf8')).toBe('job\n');
    context.expect.soft((await host.exec('echo $A')).stdout).toBe('job\n');
    await finished(host, id);

    const folder = scratchFolder();
    writeFileSync(`${folder}/value`, 'upload');
    await untilWaiting(host);
    await host.transfers.upload(folder, 'data', { overwrite: true });
    context.expect((await host.exec('echo $A')).stdout).toBe('upload\n');
  });

  test.for([
    'echo noise; echo more >&2',
    'trap "echo bye" EXIT',
    'set -e',
    'shopt -s expand_aliases; alias ls="echo aliased"',
    'seen=$BASH_EXECUTION_STRING',
  ])('with %j give what ssh gives', async (rc, context) => {
    const { target, host, path } = await waitingOn(context, {});
    writeFileSync(path('.bashrc'), rc);
    const command = 'echo $seen; ls -d /';
    const judge = await target.ssh(command, { args: ['-q'] });
    for (let call = 0; call < 6; call += 1) {
      await sleep(30);
      context.expect(await host.exec(command)).toMatchObject({
        stdout: judge.stdout.toString(),
        stderr: judge.stderr.toString(),
      });
    }
  });
});
