import { appendFileSync } from 'node:fs';
import { startDropbear, startGuest, startRelay, startTinysshd } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { beforeAll, describe, test } from 'vitest';
import { sh } from '../../src/index.js';
import { processList } from '../jobs/helpers.js';
import { hostOn, stopWhenReady, uniqueSleep, useHost } from './hosts.js';

const AWKWARD = 'it\'s "$x" `y` \\\\ \\n !1 *\né';

/** What each shell reads for a command, and how it starts to set a variable. dash and ash read nothing. */
const RC_FILES = {
  fish: ['.config/fish/config.fish', 'set -g unexported '],
  tcsh: ['.tcshrc', 'set unexported='],
  zsh: ['.zshenv', 'unexported='],
};

function behavesLikeAnyHost(targetOf, commands) {
  const login = useHost(targetOf);

  test.for(commands)('%j gives what ssh gives', async (command, context) => {
    const judge = await targetOf().ssh(command, { args: ['-q'] });
    context.expect(await (await login()).exec(command)).toMatchObject({
      code: judge.code,
      stdout: judge.stdout.toString(),
      stderr: judge.stderr.toString(),
    });
  });

  test.for([{}, { login: true }, { pty: true }])(
    'takes cwd and env with %j',
    async (options, context) => {
      const host = await login();
      await host.exec(sh`mkdir -p ${AWKWARD}`);
      const setting = { cwd: `~/${AWKWARD}`, env: { A: AWKWARD, LANG: 'C.UTF-8' }, ...options };
      const { stdout } = await host.exec(
        `sh -c 'test "$PWD" = "$HOME/$A" && printf "[%s]" "$A"'`,
        setting,
      );
      context.expect(stdout.replaceAll('\r', '')).toContain(`[${AWKWARD}]`);
    },
  );
  return login;
}

function killsWholeTree(login, guest) {
  test('kills a whole tree', async (context) => {
    const host = await login();
    const [sleep, bystander] = [uniqueSleep(), uniqueSleep()];
    await host.start(bystander);
    const outcome = await host.run(
      `sh -c '(${sleep} | cat &); echo ready; ${sleep}'; true`,
      stopWhenReady(),
    );
    context.expect(outcome).toMatchObject({ kind: 'cancelled', killed: true });
    const running = await guest.run('cat /proc/[0-9]*/cmdline 2>/dev/null | tr "\\0" " "');
    context.expect(running).not.toContain(sleep);
    context.expect(running).toContain(bystander);
  });
}

describe.runIf(canRun('guest')).concurrent('login shells', () => {
  const guest = useTarget(() => startGuest({ layer: 'shells' }));
  // Its first run makes its folders, and of two at once one complains.
  beforeAll(() => guest.run('su fish -c true'));

  describe.for([
    ['fish', "set x a b; count $x; echo '\\\\ !' (echo in)"],
    ['tcsh', 'set x = (a b); echo $#x\necho two'],
    ['zsh', 'x=(a b); print -l $x ${#x}'],
    ['dash', 'echo $0; x=1; echo $((x + 1))'],
  ])('%s', ([shell, ownSyntax]) => {
    const login = behavesLikeAnyHost(() => guest.as(shell), [`${ownSyntax}\nno-such-program`]);
    if (shell === 'tcsh') killsWholeTree(login, guest);

    const [rc, assign] = RC_FILES[shell] ?? [];
    if (rc)
      test.sequential(
        'an edit to an rc file shows at once, wherever it came from',
        async (context) => {
          const host = await login();
          await host.exec(`echo '${assign}call' >> ${rc}`);
          context.expect((await host.exec('echo $unexported')).stdout).toBe('call\n');
          await guest.run(`echo '${assign}outside' >> ~${shell}/${rc}`);
          context.expect((await host.exec('echo $unexported')).stdout).toBe('outside\n');
        },
      );

    if (shell === 'zsh')
      test('cwd gets past an alias and a hook on cd', async (context) => {
        await guest.run(`mkdir /opt/hooked; echo 'alias cd=false; chpwd() { echo noise }' > /opt/hooked/rc
        echo '[[ $ZSH_EXECUTION_STRING != *hooked* ]] || . /opt/hooked/rc' > ~zsh/.zshenv`);
        const host = await login();
        context.expect((await host.exec('pwd # hooked', { cwd: '/etc' })).stdout).toBe('/etc\n');
      });

    if (shell !== 'tcsh')
      test('takes a command longer than any one argument', async (context) => {
        const host = await login();
        const result = await host.exec(`# ${'x'.repeat(200_000)}\ncat\nexit 4`, { stdin: 'in' });
        context.expect(result).toMatchObject({ code: 4, stdout: 'in', stderr: '' });
      });
  });
});

describe.runIf(canRun('guest')).for(['ksh93', 'yash'])('%s as sh', (shell) => {
  const guest = useTarget(() => startGuest({ layer: 'shells' }));
  beforeAll(() => guest.run(`ln -sf "$(command -v ${shell})" /bin/sh`));
  const login = behavesLikeAnyHost(() => guest.as('sudoer'), ['echo é $SHLVL; exit 3']);
  killsWholeTree(login, guest);

  test('sudo takes any text, and stdin stays whole', async ({ expect }) => {
    const root = (await login()).sudo({ password: guest.password });
    const result = await root.exec('id -u; echo "$A"; cat', {
      env: { A: AWKWARD },
      stdin: AWKWARD,
    });
    expect(result).toMatchObject({ code: 0, stdout: `0\n${AWKWARD}\n${AWKWARD}` });
  });
});

describe.runIf(canRun('guest'))('tinysshd, which gives a command no process group', () => {
  const guest = useTarget(() => startTinysshd());

  test.for([
    ['', 'setsid', true],
    ['env -i', 'setsid', true],
    ['', 'no setsid', true],
    ['env -i', 'no setsid', false],
  ])(
    'killed is the truth for the orphan "%s sleep", with %s',
    async ([wrapper, tools, killed], context) => {
      if (tools === 'no setsid') await guest.run('rm -f /usr/bin/setsid');
      const host = await hostOn(guest.as('nosudo'), context);
      const [orphan, child] = [uniqueSleep(), uniqueSleep()];
      const command = `(${wrapper} sh -c 'echo ready; exec ${orphan}' &); ${child}`;
      context.expect(await host.run(command, stopWhenReady())).toMatchObject({ killed });
      const running = await guest.run('ps -eo args');
      context.expect(running).not.toContain(child);
      context.expect(running.includes(orphan)).toBe(!killed);
    },
  );
});

describe.runIf(canRun('guest'))("root on a stand-in for FreeBSD's su", () => {
  const guest = useTarget(() => startGuest());
  // As there: -s takes no argument, -m keeps the variables, and a child that a signal ends gives 0.
  const su = `#!/bin/sh
    while getopts flmsc: option; do [ $option != m ] || keep=-m; done
    shift $((OPTIND - 1)); user=$1; shift
    id "$user" >/dev/null 2>&1 || { echo "su: unknown login: $user" >&2; exit 1; }
    /usr/bin/su $keep -s /bin/sh "$user" -c "echo \\$\\$ >/tmp/child; $2"
    status=$?; [ ! -e /tmp/signalled ] || [ "$(cat /tmp/signalled)" != "$(cat /tmp/child)" ] || status=0
    exit $status`;
  beforeAll(() =>
    guest.run(
      `rm /usr/bin/sudo; cd /usr/local/bin; cat >su; printf '#!/bin/sh\\necho FreeBSD\\n' >uname; chmod 755 su uname`,
      { stdin: su },
    ),
  );

  test('becomes a user, with its home and the true status', async (context) => {
    const user = (await hostOn(guest, context)).sudo({ user: 'nosudo' });
    const result = await user.exec(
      'id -un; echo $HOME $USER; cat; echo $$ >/tmp/signalled; kill -9 $$',
      { stdin: 'in' },
    );
    context.expect(result).toMatchObject({ code: 137, stdout: 'nosudo\n/home/nosudo nosudo\nin' });
  });
});

describe.runIf(canRun('guest')).concurrent('Dropbear and a small BusyBox', () => {
  const router = useTarget(() => startDropbear({ small: true }));

  const login = behavesLikeAnyHost(() => router, ['echo $0; umask; echo err >&2; no-such-program']);
  killsWholeTree(login, router);

  test('with no process group, no shell outlives its child to run the next command', async (context) => {
    const host = await login();
    const chains = `(${uniqueSleep()}; echo >~/late) & `.repeat(60);
    const outcome = await host.run(`${chains}sleep 0.2; echo ready; wait`, stopWhenReady());
    context.expect(outcome).toMatchObject({ kind: 'cancelled', killed: true });
    context.expect((await host.exec('ls ~')).stdout).not.toContain('late');
  });

  test('with no process group, a child that is born during the kill dies too', async (context) => {
    const host = await login();
    const sleep = uniqueSleep();
    const command = `echo ready; while :; do ${sleep} & sleep 0.002; kill $!; done`;
    const outcome = await host.run(command, stopWhenReady());
    context.expect(outcome).toMatchObject({ kind: 'cancelled', killed: true });
    context.expect(await processList(host)).not.toContain(sleep);
  });

  test.for([0, 30])(
    'parallel and back-to-back commands all succeed at %i ms',
    async (roundTripMs, context) => {
      const relay = await startRelay(router, { roundTripMs });
      context.onTestFinished(() => relay.stop());
      // With probes, a stall would rightly start a second login.
      appendFileSync(`${relay.home}/.ssh/config`, 'ServerAliveInterval 0\n');
      const host = await hostOn(relay, context);
      const lanes = Array.from({ length: 12 }, async (_, lane) => {
        for (let call = 0; call < 3; call += 1) {
          const { stdout } = await host.exec(`sleep 0.0${lane % 5}; echo ${lane}.${call}`);
          context.expect(stdout).toBe(`${lane}.${call}\n`);
        }
      });
      await Promise.all(lanes);
      context.expect((await relay.stats()).connections).toBe(1);
    },
  );

  test('root needs no sudo, and becomes another user through su', async (context) => {
    const host = await login();
    context.expect((await host.sudo().exec('id -un')).stdout).toBe('root\n');
    context.expect((await host.sudo({ user: 'nosudo' }).exec('id -un')).stdout).toBe('nosudo\n');
  });

  test('another account is told that there is no sudo', async (context) => {
    const host = await hostOn(router.as('nosudo'), context);
    await context.expect(host.sudo().exec('true')).rejects.toThrow(/there is only su/);
  });

  test('a background child does not hold the call', async (context) => {
    const host = await login();
    context
      .expect(await host.exec(`${uniqueSleep()} & echo done`))
      .toMatchObject({ code: 0, stdout: 'done\n' });
  });
});
