import { posix } from 'node:path';
import type { Script } from '../../shell/script.js';
import { newMarker } from '../preamble.js';
import type { LaunchRequest } from '../types.js';
import type { Login } from './login.js';
import renewUmask from './renew-umask.sh.js';
import undoRc from './undo-rc.sh.js';

/** These read no file before a command. */
const WITHOUT_RC = /^(?:da|a|k|mk)?sh$/;

/** Replaces the umask that a reader got from the rc files, before it runs `request` itself or through sudo. */
export function currentUmask(
  { facts: { shell, home }, forced }: Login,
  { command, login, pty, makesFiles }: LaunchRequest,
  isElevated: boolean,
): Script | false {
  if (forced) return false;
  const isText = typeof command === 'string';
  // Its shell runs the rc files. A login shell reads the profile in their place.
  if (isText && command !== '' && !login && !isElevated) return undoRc();
  const name = posix.basename(shell);
  // A terminal's reader has only just started.
  if (pty || !(isText || makesFiles) || WITHOUT_RC.test(name)) return false;
  return renewUmask({
    _mcp_shell: shell,
    _mcp_bash_home: name === 'bash' ? home : undefined,
    _mcp_marker: newMarker(),
  });
}
