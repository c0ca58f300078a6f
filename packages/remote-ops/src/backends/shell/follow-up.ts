// A program may go on once its plan stands. The caller hears of the plan at once, and of the rest later.
import type { Finished } from './shell.js';

export interface Halves {
  first: Finished;
  /** Missing if the program has ended before its follow-up. */
  followUp?: Promise<Finished>;
}

/** `run` starts the program of the plan `id`, and passes on its stdout as that comes. */
export async function inHalves(
  id: string,
  run: (onStdout: (bytes: Buffer) => void) => Promise<Finished>,
): Promise<Halves> {
  const divider = Buffer.from(`follow-up\0${id}\0`);
  let heard = Buffer.alloc(0);
  let end = -1;
  let onDivider = (): void => undefined;
  const divided = new Promise<void>((resolve) => (onDivider = resolve));
  const running = run((bytes) => {
    if (end >= 0) return;
    const from = Math.max(0, heard.length - divider.length);
    heard = Buffer.concat([heard, bytes]);
    end = heard.indexOf(divider, from);
    if (end >= 0) onDivider();
  });
  await Promise.race([divided, running]);
  if (end < 0) return { first: await running };
  const followUp = running.then((all) => ({
    ...all,
    stdout: all.stdout.subarray(end + divider.length),
  }));
  // A set that fails meanwhile never asks.
  followUp.catch(() => undefined);
  return { first: { code: 0, stdout: heard.subarray(0, end), stderr: '' }, followUp };
}
