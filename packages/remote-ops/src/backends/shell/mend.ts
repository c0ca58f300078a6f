import type { Abortable } from '@mcp-ssh/ssh-core';
import { sh } from '../../shell/script.js';
import { heldByAnother } from '../change-errors.js';
import { newId } from '../plan-id.js';
import mendScript, { EXIT } from './mend.sh.js';
import { asProgram, linesOf } from './program.js';
import { Reports } from './reports.js';
import { outputOf, type Shell } from './shell.js';

export async function mend(shell: Shell, paths: string[], { signal }: Abortable): Promise<boolean> {
  const calls = paths.map((path) => sh`mend ${path}`);
  const { script, stdin } = asProgram(
    linesOf([mendScript({ mend_id: newId() }), ...calls, sh`finish 0`]),
  );
  const job = { action: 'mend', path: paths[0] ?? '/', script, signal };
  const finished = await shell.change(job, { stdin });
  const reports = Reports.parse(finished.stdout);
  const path = reports.text('path') ?? job.path;
  if (finished.code === EXIT.locked) throw heldByAnother(path, reports.text('lock') ?? '');
  outputOf(finished, { ...job, path });
  return reports.has('mended');
}
