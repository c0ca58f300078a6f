// Where sudoers allows no shell, the manager alone runs through sudo, and all else as the login.
import { Jobs } from '../jobs/jobs.js';
import type { JobResult, RunJobOptions } from '../jobs/types.js';
import systemEnvironment from '../os/system-environment.sh.js';
import type { Runner } from '../process/runner.js';
import { ShellRefusedError } from '../process/sudo/shell-refused.js';
import type { DirectCommand } from '../process/types.js';
import { lines, sh, type Script } from '../shell/script.js';
import checkExcess from './check-excess.sh.js';
import {
  argumentsOf,
  changeScript,
  NOT_REFRESHED,
  REFRESHING,
  SAFE_RULE,
  type Request,
} from './scripts.js';
import { SPELLINGS, type Spellings } from './spellings.js';
import type { Run } from './types.js';

/** A run that has ended, and was no job. */
export type Ended = Run & { state: 'exited'; id?: undefined };

interface Commands {
  change: DirectCommand;
  refresh: DirectCommand;
}

/** As a job of the login's if the rules want no password, which a job cannot give. Else in the foreground. */
export async function changeWithoutShell(
  root: Runner,
  request: Request,
  refusal: ShellRefusedError,
  options: RunJobOptions,
): Promise<JobResult | Ended> {
  const { manager, state } = request;
  const spellings = SPELLINGS[manager.name];
  const verb = spellings?.verbs[state];
  if (!spellings || verb === undefined) throw refusal;
  const spell = (words: string[], check = sh`:`): DirectCommand => ({
    spellings: spellings.programs.map((program) => [program, ...words]),
    options: spellings.options,
    prepare: lines(
      systemEnvironment(),
      manager.functions,
      sh`check() { ${check}; }; check ${argumentsOf(request)} || exit`,
    ),
  });
  const restraints = spellings.restraints?.[state] ?? [];
  const words = [
    ...verb.split(' '),
    ...spellings.preferred,
    ...restraints,
    ...argumentsOf(request),
  ];
  const excess = excessCheck(request, spellings, refusal.allowed(spell(words)) ?? []);
  const guard = sh`{ ${spellings.guards?.[state] ?? sh`:`}; } && { ${excess}; }`;
  const commands = {
    change: spell(words, guard),
    refresh: spell(spellings.verbs.refresh.split(' ')),
  };

  const change = refusal.unattended(commands.change);
  const refresh = refusal.unattended(commands.refresh);
  const steps = change && {
    change: { ...manager.change, [state]: sh`${guard} && sudo -n -- ${change}` },
    refresh: refresh ? sh`sudo -n -- ${refresh}` : sh`echo ${NOT_REFRESHED}`,
  };
  const run =
    steps && (refresh || state !== 'latest')
      ? await new Jobs(root.as(undefined)).run(
          changeScript({ ...request, manager: { ...manager, ...steps } }),
          options,
        )
      : await inForeground(root, request, commands, options);
  return run.state === 'exited' && spellings.news?.includes(run.code) ? { ...run, code: 0 } : run;
}

/** Where the rule has no room for the restraints, the command runs only if they would make no difference. */
function excessCheck(request: Request, spellings: Spellings, allowed: string[]): Script {
  const restraints = spellings.restraints?.[request.state] ?? [];
  const lacking = restraints.filter((option) => !allowed.includes(option));
  if (lacking.length === 0) return sh`:`;
  const names = argumentsOf(request);
  const rule = [...allowed.slice(0, -names.length), ...lacking, ...names].join(' ');
  return lines(
    checkExcess({ note_excess: SAFE_RULE, safe_rule: rule.replace(/[,:\\]/g, '\\$&') }),
    sh`has_no_excess ${spellings.simulatesCommand ? allowed : names}`,
  );
}

async function inForeground(
  root: Runner,
  request: Request,
  commands: Commands,
  { signal, maxBytes, label }: RunJobOptions,
): Promise<Ended> {
  const { manager, state } = request;
  // The script runs only if a shell has been allowed since.
  const run = async (direct: DirectCommand): Promise<Ended> => {
    const script =
      direct === commands.change ? changeScript(request) : lines(direct.prepare, manager.refresh);
    const options = { direct, purpose: label, signal, maxBytes, killOnAbort: false };
    const { code, stdout, stderr } = await root.exec(script, options);
    return { state: 'exited', code, output: stdout + stderr };
  };
  if (state === 'latest') {
    const refreshed = await run(commands.refresh);
    return refreshed.code === 0 ? run(commands.change) : refreshed;
  }
  const first = await run(commands.change);
  if (first.code === 0 || state === 'absent' || !manager.stale.test(first.output)) return first;
  try {
    await run(commands.refresh);
  } catch (error) {
    if (!(error instanceof ShellRefusedError)) throw error;
    return { ...first, output: `${first.output}${NOT_REFRESHED}\n` };
  }
  const second = await run(commands.change);
  return { ...second, output: `${first.output}${REFRESHING}\n${second.output}` };
}
