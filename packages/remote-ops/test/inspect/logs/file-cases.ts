// Logs in files, on any host that has a shell.
import { gzipSync } from 'node:zlib';
import { describe, test } from 'vitest';
import { failsWith } from '../../files/places.js';

const text = (...lines) => lines.map((line) => `${line}\n`).join('');
const at = (minute) => `2024-03-01T10:${String(minute).padStart(2, '0')}:00Z`;
const iso = (seconds) => new Date(Date.UTC(2024, 2, 1) + seconds * 1000).toISOString();

/** Each has the same moment as its 01, 02 and 03 o'clock. */
const FORMATS = {
  ISO: (h) => `2024-03-01T0${h}:00:00.123456+00:00 web app[1]: n${h}`,
  'ISO with an offset': (h) => `2024-03-01T0${h + 5}:30:00+0530 n${h}`,
  Python: (h) => `INFO 2024-03-01 0${h}:00:00,123 n${h}`,
  syslog: (h) => `Mar  1 0${h}:00:00 web app: n${h} since 2001-01-01 00:00:00`,
  OpenWrt: (h) => `Fri Mar  1 0${h}:00:00 2024 daemon.info app[1]: n${h}`,
  'nginx errors': (h) => `2024/03/01 0${h}:00:00 [error] 7#7: n${h}`,
  access: (h) => `::1 - - [29/Feb/2024:${h + 16}:00:00 -0800] "GET /n${h} HTTP/1.1" 200 5`,
  'Apache errors': (h) => `[Fri Mar 01 0${h}:00:00.123456 2024] [core:error] [pid 7] n${h}`,
  Redis: (h) => `7:M 01 Mar 2024 0${h}:00:00.123 * n${h}`,
  JSON: (h) => `{"msg":"n${h} due 2001-01-01T00:00:00Z","time":"2024-03-01T0${h}:00:00Z"}`,
  epoch: (h) => `{"level":30,"time":${Date.UTC(2024, 2, 1, h)},"msg":"n${h}"}`,
  audit: (h) => `type=LOGIN msg=audit(${Date.UTC(2024, 2, 1, h) / 1000}.123:4): n${h}`,
};

/** `place(files)` gives a new folder that holds those files, and `logs` on its host. */
export function fileCases(place) {
  describe('a file', () => {
    test('and its predecessors are one log, without its neighbours', async ({ expect }) => {
      const { logs, path } = await place({
        'app.log': text(`${at(5)} five`),
        'app.log.1': `${at(3)} three\n${at(4)} four`,
        'app.log.2.gz': gzipSync(text(`${at(2)} ERROR two`)),
        'app.log.10.gz': gzipSync(text(`${at(1)} one`)),
        'app-1.log': text('a neighbour'),
        'app.log.bak': text('a copy'),
      });
      const words = async (options) =>
        (await logs.read({ path, ...options })).output.match(/\w+$/gm).join(' ');
      expect(await words()).toBe('one two three four five');
      expect(await words({ limit: 2 })).toBe('four five');
      expect(await words({ limit: 3, first: true })).toBe('one two three');
      expect(await words({ maxBytes: 55 })).toBe('four five');
      expect(await logs.read({ path, limit: 1 })).toMatchObject({ matched: 5, truncated: true });
      expect(await logs.read({ path, grep: 'error' })).toEqual({
        source: path,
        output: text(`${at(2)} ERROR two`),
        files: [`${path}.2.gz`],
        matched: 1,
        truncated: false,
      });
      expect((await logs.read({ path, grep: 'Error' })).matched).toBe(0);
    });

    test('names the predecessors that it cannot read', async ({ expect }) => {
      const { logs, host, path } = await place({
        'app.log': text(`${at(5)} five`),
        'app.log-20240229.gz': gzipSync(text(`${at(1)} one`).repeat(50)).subarray(0, 20),
        'app.log-20240228': Buffer.from([1, 0, 2, 0]),
        'app.log-20240227': text('private'),
      });
      expect(await logs.read({ path })).toMatchObject({
        unavailable: [
          `${path}-20240229.gz: it is damaged, or could not be read to its end`,
          `${path}-20240228: it is binary or UTF-16`,
        ],
      });
      const denying = host.denying(['*-20240227']).logs;
      const { output, unavailable } = await denying.read({ path });
      expect(output).not.toContain('private');
      expect(unavailable).toContain(`${path}-20240227: it is a denied path`);
      await expect(denying.read({ path: `${path}-20240227` })).rejects.toMatchObject(
        failsWith('EPOLICY'),
      );
      await expect(logs.read({ path: `${path}-20240228` })).rejects.toMatchObject(failsWith('EFS'));
      await expect(logs.read({ path: `${path}.x` })).rejects.toMatchObject(
        failsWith('EFS', 'ENOENT'),
      );
      await expect(logs.read({ path: '/proc/version' })).rejects.toMatchObject(failsWith('EFS'));
    });

    test('has its times read in every usual form', async ({ expect }) => {
      const files = Object.values(FORMATS).map((line, n) => [
        `f${n}.log`,
        text(...[1, 2, 3].map(line)),
      ]);
      const { logs, folder } = await place(Object.fromEntries(files), 'touch -t 202403020000 *');
      for (const [n, [name, line]] of Object.entries(FORMATS).entries()) {
        const range = { since: '2024-03-01T02:00:00Z', before: '2024-03-01T03:00:00Z' };
        const { output } = await logs.read({ path: `${folder}/f${n}.log`, ...range });
        expect(output, name).toBe(text(line(2)));
      }
    });

    test("takes a line's missing year from its file", async ({ expect }) => {
      const lines = ['Dec 31 23:59:00 h a: old', 'Jan  1 00:01:00 h a: new'];
      const { logs, path } = await place({ 'app.log': text(...lines) }, 'touch -t 202401010001 *');
      expect((await logs.read({ path, before: '2024-01-01' })).output).toBe(text(lines[0]));
      expect((await logs.read({ path, since: '2024-01-01' })).output).toBe(text(lines[1]));
    });

    test('keeps a line without a time with the line before', async ({ expect }) => {
      const failure = [
        `${at(2)} INFO request`,
        'Traceback (most recent call last):',
        '  File "a.py"',
        'KeyError: 7',
      ];
      const lines = [
        `${at(1)} INFO no error here`,
        ...failure,
        `${at(3)} WARN slow`,
        `${at(4)} plain`,
      ];
      const saved = `\ufeff${text(...lines).replaceAll('\n', '\r\n\r\n')}`;
      const { logs, path } = await place({ 'app.log': saved });
      const read = async (options) => (await logs.read({ path, ...options })).output;
      expect(await read()).toBe(text(...lines));
      expect(await read({ grep: '^KeyError: \\d{1}$' })).toBe(text(...failure));
      expect(await read({ since: at(2), before: at(3) })).toBe(text(...failure));
      expect(await read({ priority: 'error' })).toBe(text(...failure));
      expect(await read({ priority: 'warning', limit: 1 })).toBe(text(`${at(3)} WARN slow`));
    });

    test('has its lines ended by a lone CR, or by the hole that a crash leaves', async ({
      expect,
    }) => {
      const lines = [1, 2, 3].map((minute) => `${at(minute)} n`);
      const { logs, path } = await place({
        'app.log': `${lines[0]}\r${lines[1]}\0\0\0${lines[2]}`,
      });
      expect((await logs.read({ path, since: at(2) })).output).toBe(text(lines[1], lines[2]));
    });

    test('without times is read by lines, and refuses since', async ({ expect }) => {
      const long = `${'é'.repeat(1500)}`;
      const { logs, path } = await place({
        'app.log': `${'\0'.repeat(5000)}${text('a', 'b', long)}`,
      });
      expect((await logs.read({ path, limit: 2 })).output).toBe(
        text('b', `${'é'.repeat(999)}[... 1002 bytes omitted ...]`),
      );
      await expect(logs.read({ path, since: '1h' })).rejects.toMatchObject({
        code: 'EBADREQ',
        message: expect.stringContaining('times'),
      });
      await expect(logs.read({ path, grep: '(' })).rejects.toMatchObject(failsWith('EBADREQ'));
    });

    test('that is large is read only where the answer is', async ({ expect }) => {
      const entry = (n) => text(`${iso(n)} INFO step ${n} ${'.'.repeat(150)}`, `  detail ${n}`);
      const entries = (from, to) =>
        Array.from({ length: to - from }, (_, n) => entry(from + n)).join('');
      const { logs, path, folder } = await place(
        { 'app.log': entries(0, 8000) },
        // To read the hole would take minutes.
        'dd if=/dev/null of=huge.log bs=1048576 seek=200000 2>/dev/null; cat app.log >>huge.log',
      );
      const newest = await logs.read({ path: `${folder}/huge.log`, limit: 3 });
      expect(newest).toEqual({
        source: `${folder}/huge.log`,
        output: entries(7997, 8000),
        truncated: true,
      });
      expect((await logs.read({ path, limit: 1500 })).output).toBe(entries(6500, 8000));
      expect((await logs.read({ path, limit: 2, first: true })).output).toBe(entries(0, 2));
      expect(await logs.read({ path, grep: 'detail 17$' })).toMatchObject({
        output: entry(17),
        matched: 1,
      });
      expect(await logs.read({ path, since: iso(4000), before: iso(4010) })).toMatchObject({
        output: entries(4000, 4010),
        truncated: false,
      });
      expect(await logs.read({ path: `${folder}/huge.log`, since: iso(7997) })).toEqual({
        ...newest,
        unavailable: [expect.stringContaining('out of order')],
      });
    });

    test('that is large has its entries found in any order', async ({ expect }) => {
      const entry = (n, word) => text(`${iso(n)} ${word} ${'.'.repeat(900)}`, `  detail ${n}`);
      const entries = Array.from({ length: 2000 }, (_, n) => entry(n, 'step'));
      const [ahead, behind] = [entry(1000, 'stray'), entry(1001, 'stray')];
      const { logs, path } = await place({ 'app.log': ahead + entries.join('') + behind });
      const range = { path, since: iso(1000), before: iso(1002) };
      expect(await logs.read(range)).toEqual({
        source: path,
        output: ahead + entries[1000] + entries[1001] + behind,
        matched: 4,
        truncated: false,
      });
      expect((await logs.read({ ...range, grep: 'stray' })).output).toBe(ahead + behind);
      expect((await logs.read({ ...range, first: true, limit: 1 })).output).toBe(ahead);
    });

    test('is read although it was last written with the clock set back', async ({ expect }) => {
      const { logs, path } = await place(
        { 'app.log': '', 'app.log.1': text(`${at(2)} two`), 'app.log.2': '', 'app.log.3': '' },
        'touch -t 200001010000 app.log.1; touch -t 202401010000 app.log.[23]',
      );
      expect((await logs.read({ path, since: at(1) })).matched).toBe(1);
    });

    test('is summarised, with the rare lines in sight', async ({ expect }) => {
      const id = (n) => `${(n * 2654435761).toString(16)}-abcd-4fed-a${n}bc-ffff0000aaaa`;
      const request = (n) =>
        `${iso(n)} GET /u/${n} from 10.0.${n % 7}.${n} fe80::${n} ${id(n)} in ${n}ms`;
      const noise = [...'ghijkl'].flatMap((word) =>
        [1, 2, 3].map((n) => `${iso(n)} job ${word} ran`),
      );
      const rare = `${iso(0)} ERROR disk sda1 is failing`;
      const requests = (from) => Array.from({ length: 50 }, (_, n) => request(from + n));
      const { logs, path } = await place({
        'app.log': text(...requests(51), ...noise),
        'app.log.1.gz': gzipSync(text(rare, ...requests(1))),
      });
      expect(await logs.summarize({ path, limit: 2 })).toMatchObject({
        matched: 119,
        truncated: true,
        patterns: [
          {
            text: request(100),
            count: 100,
            first: '2024-03-01T00:00:01Z',
            last: '2024-03-01T00:01:40Z',
          },
          { text: rare, count: 1 },
        ],
      });
      expect((await logs.summarize({ path })).patterns).toHaveLength(8);
    });
  });
}
