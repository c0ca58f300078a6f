import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { scratchFolder } from '@mcp-ssh/test-lab';
import { expect, test } from 'vitest';
import { asProgram } from '../../src/backends/shell/program.js';
import { Script } from '../../src/shell/script.js';

const { script, stdin } = asProgram(new Script(`${': é\n'.repeat(100)}echo ran; cat`));

/** Runs the program where `dd` is a script that has the real one as `$real`. */
function runWith(dd, input) {
  const bin = scratchFolder();
  writeFileSync(`${bin}/dd`, `#!/bin/sh\nreal=/bin/dd\n${dd}\n`, { mode: 0o755 });
  const env = { PATH: `${bin}:/usr/bin:/bin` };
  const { status, stdout } = spawnSync('sh', ['-c', script.toString()], { input, env });
  return { status, stdout: stdout.toString() };
}

const WHOLE = '$real "$@"';
const IN_PIECES = `case $1 in iflag=*) exit 1 ;; esac
size=\${1#bs=}; $real bs=$((size > 101 ? 101 : size)) count=1`;
const DYING = 'case $1 in iflag=*) $real bs=68 count=1 >/dev/null; kill -9 $$ ;; esac; $real "$@"';

test.each([WHOLE, IN_PIECES])('a program runs, and gets all that follows it: %#', (dd) => {
  const input = Buffer.concat([stdin, Buffer.from('its input')]);
  expect(runWith(dd, input)).toEqual({ status: 0, stdout: 'ran\nits input' });
});

test.each([WHOLE, IN_PIECES])('a program that lacks its end never runs: %#', (dd) => {
  expect(runWith(dd, stdin.subarray(0, -5))).toEqual({ status: 1, stdout: '' });
});

test('nor does one whose start was lost with a dd that died', () => {
  expect(runWith(DYING, stdin)).toEqual({ status: 1, stdout: '' });
});
