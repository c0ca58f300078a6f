import { applyPatch as applyStrictly } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boundedDiff } from '../../src/edits/bounded-diff.js';
import { applyPatch, numbered, SEEDED, textPair } from './texts.js';

const diffOf = async (before, after) =>
  await boundedDiff('/f', Buffer.from(before), Buffer.from(after));

test('shows a change with three lines of context', async () => {
  const before = numbered(1000).join('');
  expect(await diffOf(before, before.replace('line 500\n', 'é\n'))).toEqual({
    diff: '--- /f\n+++ /f\n@@ -498,7 +498,7 @@\n line 497\n line 498\n line 499\n-line 500\n+é\n line 501\n line 502\n line 503\n',
    truncated: false,
  });
});

test('shows equal, new, removed and binary files', async () => {
  const text = Buffer.from('a\n');
  expect((await diffOf('a', 'a')).diff).toBe('');
  expect((await boundedDiff('f', undefined, text)).diff).toBe(
    '--- /dev/null\n+++ f\n@@ -0,0 +1,1 @@\n+a\n',
  );
  expect((await boundedDiff('f', text, undefined)).diff).toBe(
    '--- f\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-a\n',
  );
  expect((await diffOf('a', 'a\0b')).diff).toContain(
    'Binary content differs: 1 bytes before, 3 after',
  );
});

test('a path cannot add lines to the diff', async () => {
  expect((await boundedDiff('a\n+b', undefined, Buffer.alloc(0))).diff).toBe(
    '--- /dev/null\n+++ "a\\n+b"\n',
  );
});

test.each([1023, 1024, 1500])(
  'tells lines of %i bytes apart by their last letter',
  async (size) => {
    const [a, b, c] = ['a', 'b', 'c'].map((letter) => `${letter.padStart(size - 1, 'x')}\n`);
    expect((await diffOf(`first\n${a}${b}last\n`, `1st\n${a}${c}end\n`)).diff).toBe(
      `--- /f\n+++ /f\n@@ -1,4 +1,4 @@\n-first\n+1st\n ${a}-${b}-last\n+${c}+end\n`,
    );
  },
);

const lines = numbered(20_000);
test.each([
  ['lines reversed', lines.join(''), lines.toReversed().join('')],
  ['one huge line', 'é'.repeat(1e5), 'è'.repeat(1e5)],
  ['too many lines to compare', '\n'.repeat(3e5), 'a\n'.repeat(3e5)],
])('is cut and says so: %s', async (_name, before, after) => {
  const { diff, truncated } = await diffOf(before, after);
  expect(truncated).toBe(true);
  expect(Buffer.byteLength(diff)).toBeLessThanOrEqual(16 * 1024);
  expect(diff).toMatch(/^--- \/f\n\+\+\+ \/f\n@@ -1,[^]*bytes omitted \.\.\.\]\n/);
});

test('the diff gives its target, here and in a strict reader', async () => {
  await fc.assert(
    fc.asyncProperty(textPair, async ([before, after]) => {
      fc.pre(before !== after);
      const { diff } = await diffOf(before, after);
      expect(applyStrictly(before, diff, { autoConvertLineEndings: false })).toBe(after);
      expect((await applyPatch(Buffer.from(before), diff)).toString()).toBe(after);
    }),
    SEEDED,
  );
});
