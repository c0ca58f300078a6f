import { RemoteError } from '../../errors.js';
import { keepStart } from '../../output/cut.js';
import type { DirectCommand, LaunchRequest } from '../types.js';
import type { Attempt } from './attempt.js';
import type { Rules } from './rules.js';
import type { Way } from './ways.js';

interface Findings {
  /** What sudo was asked about, if anything. */
  way: Way | undefined;
  /** Whether a password is all that is missing. */
  lacksPassword: boolean;
  /** Whether sudo would ask on the terminal that the command reads. */
  asksOnOwnTerminal: boolean;
  needsTerminal: boolean;
}

/** There is no shell as the other user, and the request cannot do without. Some commands may be allowed. */
export class ShellRefusedError extends RemoteError {
  readonly #rules: Rules;
  readonly #needsTerminal: boolean;

  constructor(rules: Rules, { elevation, request }: Attempt, findings: Findings) {
    const { user = 'root' } = elevation;
    const [why, hint] = explain(rules, request, user, findings);
    super('ENOSUDO', `Cannot run as ${user}: ${why}`, { hint: `Nothing ran. ${hint}` });
    this.#rules = rules;
    this.#needsTerminal = findings.needsTerminal;
  }

  /** The spelling that the rules allow as root. */
  allowed(command: DirectCommand): string[] | undefined {
    return this.#rules.spell(command, 'root')?.words;
  }

  /** A spelling that `sudo -n` runs as root with no password and no terminal, as a job needs. */
  unattended(command: DirectCommand): string[] | undefined {
    const grant = this.#rules.spell(command, 'root');
    return grant && !grant.needsPassword && !this.#needsTerminal ? grant.words : undefined;
  }
}

function explain(
  rules: Rules,
  request: LaunchRequest,
  user: string,
  { way, lacksPassword, asksOnOwnTerminal }: Findings,
): [why: string, hint: string] {
  if (lacksPassword) {
    const free = rules.summary({ withoutPassword: true });
    const others = free && ` Without it, the rules allow only single commands, ${free}`;
    return ['a password is required', `Give the sudo password.${others}`];
  }
  if (asksOnOwnTerminal) {
    const why =
      'sudoers allows no shell, and sudo would ask on the terminal that the command reads';
    return [why, 'Leave out pty.'];
  }
  const allowed = rules.summary();
  const bySu = /\/su /.test(allowed)
    ? ' Where a rule names su, set user to its account, and all works.'
    : '';
  const hint = `Run one allowed program at a time, or have the rules changed.${bySu} They allow, ${allowed}`;
  const { spellings: [plain] = [], options } = request.direct ?? {};
  const words = way?.words ?? plain?.filter((word) => !options?.test(word));
  if (!words) return [`sudoers allows no shell, which ${whatNeedsShell(request)}`, hint];
  const shown = JSON.stringify(keepStart(words.join(' '), 300));
  const orMissing = rules.grant(words, user) ? ', or sudo finds no such program' : '';
  return [`sudoers allows neither a shell nor ${shown}${orMissing}`, hint];
}

function whatNeedsShell({ command, env = {}, login }: LaunchRequest): string {
  if (typeof command !== 'string') return 'files, jobs and scripts need';
  if (Object.keys(env).length > 0) return 'env needs';
  if (login) return 'login needs';
  return command ? 'pipes, redirections, lists, wildcards and variables need' : 'a terminal needs';
}
