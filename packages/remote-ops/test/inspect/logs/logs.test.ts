import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from '@mcp-ssh/ssh-core';
import { startDropbear, startGuest } from '@mcp-ssh/test-lab';
import { canRun, useTarget } from '@mcp-ssh/test-lab/vitest';
import { afterAll, describe, expect, test } from 'vitest';
import { RemoteHost, sh } from '../../../src/index.js';
import { failsWith } from '../../files/places.js';
import { fileCases } from './file-cases.js';

/** Starts a guest for one `describe`, and gives its accounts' hosts. */
function useGuest(start) {
  const guest = useTarget(start);
  const connections = new Map();
  afterAll(() =>
    Promise.all([...connections.values()].map(async (host) => (await host).connection.close())),
  );
  const as = (account) => {
    const { alias, home } = guest.as(account);
    if (!connections.has(account))
      connections.set(
        account,
        connect(alias, { home }).then((connection) => new RemoteHost(connection)),
      );
    return connections.get(account);
  };
  let folders = 0;
  const place = async (files, then = '') => {
    const folder = `/tmp/logs${(folders += 1)}`;
    const host = await as('nosudo');
    await guest.run(`mkdir ${folder}`);
    for (const [name, stdin] of Object.entries(files))
      await guest.run(`cat >${folder}/${name}`, { stdin });
    await guest.run(`cd ${folder}; chmod -R a+rX .; ${then}`);
    return { host, logs: host.logs, folder, path: `${folder}/app.log` };
  };
  return { guest, as, place, logsOf: async (account) => (await as(account)).logs };
}

/** Gives each argument in turn what would do harm if it became an option, a command or awk's code. */
function harmlessCase({ guest, logsOf }, source) {
  test('no argument changes anything', async () => {
    await guest.run(
      `mkdir -p /srv/watched; cd /srv/watched; echo '2024-03-01 10:00:00 a' >a.log; logger -t kept first || :`,
    );
    const pieces = [
      ...[
        '--vacuum-time=1s',
        '--rotate',
        '--cursor-file=/srv/watched/x',
        '-f/srv/watched/a.log',
        '-',
        '--',
      ],
      ...[
        '$(>/srv/watched/x)',
        '`>/srv/watched/x`',
        '>/srv/watched/a.log',
        'a[$(>/srv/watched/x)]',
        'of=/srv/watched/x',
      ],
      ...[
        '";system(">/srv/watched/x");"',
        '/{print >"/srv/watched/x"}/',
        '\\042',
        '\\',
        "'",
        '"',
        ';',
        '|',
        '\n',
        ' ',
        '\0',
      ],
      ...['a', '1h', '3', '*', '../', '/srv/watched/a.log', '2024-03-01', 'kept'],
    ];
    let seed = 16;
    const next = (below) => (seed = (seed * 48271) % 2147483647) % below;
    const mixed = () =>
      Array.from({ length: 2 + next(3) }, () => pieces[next(pieces.length)]).join('');
    const state = () =>
      guest.run('cd /srv/watched; ls -lan; cat a.log; ls -R /var/log /run/log 2>/dev/null || :');
    const logs = await logsOf('root');
    const before = await state();
    const outcomes = new Set();
    for (const name of [
      'unit',
      'path',
      'since',
      'before',
      'priority',
      'grep',
      'limit',
      'maxBytes',
      'first',
    ]) {
      const values = [
        ...pieces.slice(0, name === 'first' ? 3 : 13),
        ...Array.from({ length: 5 }, mixed),
      ];
      for (const value of values) {
        const options = { ...(name === 'unit' || name === 'path' ? {} : source), [name]: value };
        const reading = next(2) ? logs.read(options) : logs.summarize(options);
        outcomes.add(
          await reading.then(
            () => 'ok',
            ({ code }) => code,
          ),
        );
      }
    }
    expect([...outcomes].sort()).toEqual(['EBADREQ', 'EFS', 'ok']);
    expect(await state()).toBe(before);
  });
}

describe.runIf(canRun('guest'))('with BusyBox', () => {
  const lab = useGuest(() => startDropbear({ small: true }));
  const { guest, logsOf } = lab;
  fileCases(lab.place);
  harmlessCase(lab, { path: '/srv/watched/a.log' });

  test("the system's log is what logread prints, once there is one", async () => {
    const logs = await logsOf('root');
    expect(await logs.read()).toEqual({
      output: '',
      truncated: false,
      unavailable: [expect.stringContaining('no journal')],
    });
    await guest.run(`syslogd -C64 >/dev/null 2>&1
      until logger -t probe up; logread 2>/dev/null | grep -q probe; do :; done
      logger -t dnsmasq -p daemon.info 'no error'; logger -t dnsmasq -p daemon.err 'no lease'; logger -t other -p daemon.crit last
      until logread | grep -q last; do :; done`);
    const { source, output } = await logs.read({ unit: 'dnsmasq', since: '1h', priority: 'err' });
    expect([source, output]).toEqual([
      'logread',
      expect.stringMatching(/^.* dnsmasq: no lease\n$/),
    ]);
  });
});

describe.runIf(canRun('guest'))('with systemd and uutils', () => {
  const lab = useGuest(() => startGuest({ layer: 'ubuntu' }));
  const { guest, logsOf } = lab;
  fileCases(lab.place);
  harmlessCase(lab, { unit: 'kept' });

  test("a unit's entries come from the journal, as root where sudo needs no password", async () => {
    await guest.addService('bad', 'dies');
    await guest.run(
      'systemctl start bad; until systemctl is-failed -q bad; do sleep 0.1; done; journalctl --sync',
    );
    const found = await (
      await logsOf('nopasswd')
    ).read({ unit: 'bad', grep: 'fatal', since: '10m' });
    expect(found).toMatchObject({
      source: 'journal',
      output: expect.stringContaining('out of luck'),
      matched: 1,
    });
    expect((await (await logsOf('root')).read({ unit: 'nothing' })).unavailable).toEqual([
      expect.stringContaining('none by that name'),
    ]);
    expect(await (await logsOf('nosudo')).read({ unit: 'bad' })).toMatchObject({
      output: '',
      unavailable: [expect.stringContaining("only this account's own")],
    });
  });

  test.for([
    ['anyunit', '/usr/bin/journalctl'],
    ['oneunit', '/usr/bin/journalctl -u bad.service *'],
  ])('the journal is read through the only command that sudo allows %s', async ([name, rule]) => {
    await guest.run(
      `useradd -m -p '*' ${name}; echo '${name} ALL=(root) NOPASSWD: ${rule}' >/etc/sudoers.d/${name}`,
    );
    const logs = await logsOf(name);
    for (const sudo of [undefined, true]) {
      const found = await logs.read({ unit: 'bad', grep: 'fatal', sudo });
      expect(found).toMatchObject({ output: expect.stringContaining('out of luck') });
      expect(found).not.toHaveProperty('unavailable');
    }
    expect(await logs.read({ unit: 'bad', sudo: false })).toMatchObject({ output: '' });
    await guest.run(`rm /etc/sudoers.d/${name}`);
    expect((await logs.read({ unit: 'bad' })).unavailable).toEqual([
      expect.stringContaining("only this account's own"),
    ]);
  });

  test('the journal is read from either end, by time and by priority', async () => {
    await guest.run(
      `seq 5 | logger -t counter; printf 'MESSAGE=top\nMESSAGE=below\nPRIORITY=3\nSYSLOG_IDENTIFIER=counter\n' | logger --journald; journalctl --sync`,
    );
    const logs = await logsOf('root');
    const words = async (options) =>
      (await logs.read({ unit: 'counter', ...options })).output.match(/\w+$/gm)?.join(' ');
    expect(await words({ limit: 3, since: '1h' })).toBe('4 5 top below');
    expect(await words({ limit: 2, first: true })).toBe('1 2');
    expect(await words({ priority: 3 })).toBe('top below');
    expect(await words({ grep: 'below' })).toBe('top below');
    expect(await words({ before: '1h' })).toBeUndefined();
    expect(await words({ before: '2100-01-01', since: '1h', limit: 1 })).toBe('top below');
    expect((await logs.summarize({ unit: 'counter' })).patterns).toMatchObject([
      { text: expect.stringMatching(/: 5$/), count: 5 },
      { count: 1 },
    ]);
    const denying = (await lab.as('root')).denying(['/var/log']).logs;
    await expect(denying.read()).rejects.toMatchObject(failsWith('EPOLICY'));
  });

  test('the journal is read across a time when the clock was set back', async () => {
    const step = (word) => `logger -t clock ${word}; journalctl --sync; journalctl --rotate`;
    const file = await guest.run(`${step('early')}; ${step('stray')}; ${step('late')}
      for file in $(find /var/log/journal /run/log/journal -name 'system@*' 2>/dev/null); do
        if journalctl --file $file -t clock | grep -q stray; then printf %s $file; fi
      done`);
    // A guest has no clock of its own, so that file's times, in microseconds, go back by a day.
    const bytes = readFileSync(guest.pathOf(file));
    const [first, last] = [184, 192].map((header) => bytes.readBigUInt64LE(header));
    for (let at = 0; at < bytes.length; at += 8) {
      const time = bytes.readBigUInt64LE(at);
      if (time >= first && time <= last) bytes.writeBigUInt64LE(time - 86_400_000_000n, at);
    }
    const setBack = bytes
      .toString('latin1')
      .replace(/(?<=_REALTIME_TIMESTAMP=)\d{16}/g, (time) => String(time - 86_400_000_000));
    writeFileSync(guest.pathOf(file), setBack, 'latin1');
    const logs = await logsOf('root');
    const words = async (options) =>
      (await logs.read({ unit: 'clock', ...options })).output.match(/\w+$/gm)?.join(' ');
    for (const first of [false, true]) {
      expect(await words({ since: '1h', first })).toBe('early late');
      expect(await words({ before: '1h', first })).toBe('stray');
    }
  });
});

describe.runIf(canRun('guest'))('with OpenRC', () => {
  const lab = useGuest(() =>
    startGuest({ layer: 'openrc', config: ['SetEnv TZ=EST5EDT,M3.2.0,M11.1.0'] }),
  );
  const { guest, logsOf } = lab;

  test("a unit's log is its own file, or else its lines in the system's", async () => {
    await guest.addService('good');
    const lines = ['Mar  1 10:00:00 h CRON[1]: job', 'Mar  1 10:00:01 h sshd[2]: cron is a user'];
    await guest.run(`rc-service good start >/dev/null 2>&1; until [ -s /var/log/good.log ]; do sleep 0.1; done
      ${sh`printf '%s\n' ${lines} >/var/log/messages`}; chmod 600 /var/log/messages`);
    const logs = await logsOf('nopasswd');
    expect(await logs.read({ unit: 'good' })).toMatchObject({
      source: '/var/log/good.log',
      output: 'lab-daemon: started\n',
    });
    expect(await logs.read({ unit: 'cron' })).toMatchObject({
      source: '/var/log/messages',
      output: `${lines[0]}\n`,
    });
    expect((await logs.read()).matched).toBe(2);
    await expect((await logsOf('nosudo')).read()).rejects.toMatchObject(failsWith('EFS', 'EACCES'));
  });

  test("times with no zone are the host's, on both sides of a change of the clocks", async () => {
    const lines = ['2024-03-09 12:00:00 winter', '2024-03-11 12:00:00 summer'];
    const { logs, path } = await lab.place({ 'app.log': `${lines.join('\n')}\n` });
    const words = async (since, before) =>
      (await logs.read({ path, since, before })).output.match(/\w+$/gm)?.join(' ');
    expect(await words('2024-03-09T17:00Z', '2024-03-11T16:00Z')).toBe('winter');
    expect(await words('2024-03-09T17:00:01Z', '2024-03-11T16:00:01Z')).toBe('summer');
    expect(await words('2024-03-11 12:00', '2024-03-11 12:01')).toBe('summer');
  });

  test('no entry is missed in the hour that the end of summer time repeats', async () => {
    const lines = ['00:50:00 a', '01:10:00 b', '01:50:00 c', '01:10:00 d', '02:10:00 e'];
    const { logs, path } = await lab.place({
      'app.log': lines.map((line) => `2024-11-03 ${line}\n`).join(''),
    });
    const read = async (range) => {
      const { output, note } = await logs.read({ path, ...range });
      return [output.match(/\w$/gm).join(''), note];
    };
    const doubt = expect.stringContaining('clocks went back');
    expect(await read({ since: '2024-11-03T05:40Z' })).toEqual(['bcde', doubt]);
    expect(await read({ before: '2024-11-03T06:20Z' })).toEqual(['abcd', doubt]);
    expect(await read({ since: '2024-11-03T07:00Z' })).toEqual(['e', undefined]);
    expect(await read({ since: '2024-11-03 01:40' })).toEqual(['ce', undefined]);
  });
});
