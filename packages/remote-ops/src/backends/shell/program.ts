import { randomBytes } from 'node:crypto';
import { nameToBytes } from '../../paths/name-bytes.js';
import { Script, sh } from '../../shell/script.js';
import runProgram from './run-program.sh.js';

/** Few enough paths for any command line. */
const BATCH_BYTES = 60_000;
const BATCH_PATHS = 200;

/** A long script as a short one, and the start of the input from which that reads it. */
export function asProgram(program: Script): { script: Script; stdin: Buffer } {
  const mark = `#${randomBytes(8).toString('hex')}`;
  const stdin = nameToBytes(`${mark}\n${program.toString()}\n${mark}`);
  return { script: runProgram({ length: stdin.length, mark }), stdin };
}

export function batchesOf(paths: readonly string[]): string[][] {
  const batches: string[][] = [];
  let bytes = Infinity;
  for (const path of paths) {
    if (bytes > BATCH_BYTES || batches.at(-1)?.length === BATCH_PATHS) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(path);
    bytes += Buffer.byteLength(path);
  }
  return batches;
}

/** The scripts spell the root as nothing, so that `$folder/name` is always right. */
export function asFolder(path: string): string {
  return path === '/' ? '' : path;
}

/** A function that runs these commands, and stops at the first to fail. */
export function allOf(name: Script, commands: Script[]): Script {
  return linesOf([sh`${name}() {`, ...commands.map((each) => sh`${each} || return`), sh`:; }`]);
}

/** As `lines`, for a list of any length. */
export function linesOf(scripts: (Script | false | undefined)[]): Script {
  return new Script(scripts.filter(Boolean).join('\n'));
}
