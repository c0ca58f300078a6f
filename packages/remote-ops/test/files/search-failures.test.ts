// A program on the host dies on a file whose text says so.
import { join } from 'node:path';
import { startSshd } from '@mcp-ssh/test-lab';
import { useTarget } from '@mcp-ssh/test-lab/vitest';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hostOn, makeTree, standIn } from '../transfer/trees.js';

const grep = `#!/bin/sh
case $* in
  *-an*) input=$(cat) ;;
  *-l*key* | *key*-l*) input=$(cat -- "$@" 2>/dev/null) ;;
  *) exec /bin/grep "$@" ;;
esac
case $input in
  *exhaust*) echo 'grep: memory exhausted' >&2; exit 2 ;;
  *'kill grep'*) kill -9 $$ ;;
  *'kill all'*) kill -9 "$BATCH" $$ ;;
esac
printf '%s\\n' "$input" | /bin/grep "$@"
`;
// Lets grep know which process runs its batch of files.
const sh = '#!/bin/sh\nBATCH=$$ exec /bin/sh "$@"\n';
const dd = '#!/bin/sh\ncase $* in *doomed*) kill -9 $$ ;; esac\nexec /bin/dd "$@"\n';

const unpacker = '#!/bin/sh\ntail -n +2 | tr A-Z a-z\n';

const target = useTarget(() => startSshd());
let host;
let count = 0;
beforeAll(async () => {
  standIn(target, { grep, sh, dd, bzip2: unpacker, zstd: unpacker });
  host = await hostOn(target);
});
afterAll(() => host?.connection.close());

const tree = (members) => makeTree(members, join(target.remoteHome, `case-${++count}`));

test.each(['exhaust', 'kill grep'])('a file that grep fails on is counted: %s', async (text) => {
  const top = tree({ bad: `key ${text}\n`, good: 'key\n' });
  expect(await host.files.search(top, { pattern: 'key' })).toMatchObject({
    matches: [{ path: join(top, 'good') }],
    skipped: { failed: 1 },
  });
  const alone = await host.files.search(join(top, 'bad'), { pattern: 'key' });
  expect(alone).toMatchObject({ matches: [], skipped: { failed: 1 } });
});

test('a small packed file that holds no NUL is not taken for text with no match', async () => {
  const packed = (start) => Buffer.from(`${start}\nKEY\n`, 'latin1');
  const top = tree({ 'a.bz2': packed('BZh91AY&SY'), 'b.ZST': packed('\x28\xb5\x2f\xfd') });
  const { matches } = await host.files.search(top, { pattern: 'key' });
  expect(matches.map(({ path }) => path)).toEqual([join(top, 'a.bz2'), join(top, 'b.ZST')]);
});

test('a search whose script is killed is an error', async () => {
  const searching = host.files.search(tree({ bad: 'key kill all\n' }), { pattern: 'key' });
  await expect(searching).rejects.toMatchObject({ code: 'EFS' });
});

test.each([{ offset: 70_000 }, { tailLines: 1, maxBytes: 100 }])(
  'a read of %j that is killed is not taken for the end of the file',
  async (range) => {
    const path = join(tree({ doomed: 'line\n'.repeat(20_000) }), 'doomed');
    await expect(host.files.read(path, range)).rejects.toMatchObject({ code: 'EFS' });
  },
);
