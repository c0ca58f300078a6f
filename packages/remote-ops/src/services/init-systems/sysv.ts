import { sh } from '../../shell/script.js';
import { sysvSpellings } from '../spellings.js';
import type { InitSystem } from '../types.js';
import functions from './sysv.sh.js';

export const sysv: InitSystem = {
  functions,
  spellings: sysvSpellings,
  // Many PID files are root's alone.
  statusNeedsRoot: true,
  parse({ code, boot, pid, daemons = '', said = '' }) {
    if (code === undefined || code === 'missing') return code;
    const enabled = boot === 'yes';
    // By the LSB, 0 is running, 1 to 3 are kinds of stopped, and 4 is unknown.
    if (/\busage:/i.test(said) || Number(code) > 3) return { phase: 'unknown', enabled, said };
    const running = code === '0' && !/\b(not running|is stopped)\b/i.test(said);
    return {
      phase: running ? 'running' : 'stopped',
      enabled,
      pid: [pid, daemons.replaceAll(':new', '')].filter(Boolean).join(' '),
      doubtful: daemons.includes(':new'),
      said: said || `status ${code}`,
    };
  },
  actions: {
    started: sh`run_script start`,
    stopped: sh`run_script stop`,
    restarted: sh`run_script restart`,
    reloaded: sh`run_script reload`,
    enabled: sh`enable_service`,
    disabled: sh`disable_service`,
  },
};
