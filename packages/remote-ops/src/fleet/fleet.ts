import { LOGIN_OPTIONS, SessionPool, withDeadline, type ConnectOptions } from '@mcp-ssh/ssh-core';
import { newChangeId } from '../changes/retention.js';
import { checkArgument, checkOptions } from '../check-options.js';
import { RemoteHost, type SudoOptions } from '../remote-host.js';
import { APPLY_OPTIONS, checkSet } from '../sets/apply.js';
import type { ApplyOptions, ApplyResult, SetStep } from '../sets/index.js';
import { fanOut, FLEET_OPTIONS } from './fan-out.js';
import { mayBeLastWayIn } from './lockout.js';
import { rolloutPacing } from './rollout.js';
import { selectHosts } from './select-hosts.js';
import type { FleetOptions, FleetResult, RolloutOptions } from './types.js';

/** A set's own options, and how to pace it across hosts. */
export interface FleetApplyOptions
  extends
    Omit<ApplyOptions, 'onProgress'>,
    RolloutOptions,
    Pick<FleetOptions<unknown>, 'onProgress'> {
  /** Makes the change as root, or as another user. */
  sudo?: boolean | SudoOptions | undefined;
}

/**
 * Many hosts, chosen by name or by globs over ssh config's aliases. It holds no connection between runs,
 * except to a host that a change has locked out.
 *
 * @example await new Fleet(['web*']).run((host, signal) => host.packages.ensure('nginx', { signal }))
 */
export class Fleet implements AsyncDisposable {
  readonly #patterns: readonly string[];
  readonly #pool: SessionPool;

  /** `options` apply to every login. */
  constructor(patterns: readonly string[], options: Omit<ConnectOptions, 'signal'> = {}) {
    checkArgument('patterns', patterns, 'strings');
    checkOptions(options, LOGIN_OPTIONS);
    this.#patterns = patterns;
    this.#pool = new SessionPool({ defaults: options });
  }

  /** The hosts that `run` would work on now. */
  async hosts(): Promise<string[]> {
    return selectHosts(this.#patterns, await this.#pool.sshConfig.listHosts());
  }

  /**
   * Connects to each host, calls `work` and disconnects. Pass `signal` on: it aborts on a cancel, and
   * `timeoutMs` after that host's turn began.
   */
  async run<T>(
    work: (host: RemoteHost, signal: AbortSignal) => Promise<T>,
    options: FleetOptions<T> & { timeoutMs?: number | undefined } = {},
  ): Promise<FleetResult<T>> {
    checkArgument('work', work, 'function');
    checkOptions(options, { ...FLEET_OPTIONS, timeoutMs: 'number' });
    const { timeoutMs, ...pacing } = options;
    const lockedOut = new Map<string, RemoteHost>();
    const visit = (host: string, signal: AbortSignal): Promise<T> =>
      this.#pool.borrow(
        { host },
        async (connection) => {
          const remote = new RemoteHost(connection, { standby: 0 });
          try {
            return await work(remote, signal);
          } catch (error) {
            if (mayBeLastWayIn(error)) lockedOut.set(host, remote);
            throw error;
          }
        },
        { signal, keepIf: mayBeLastWayIn },
      );
    const errors = new Map<string, unknown>();
    const report = await fanOut(
      await this.hosts(),
      (host, signal) =>
        withDeadline({ timeoutMs, signal }, (timed) => visit(host, timed)).catch(
          (error: unknown) => {
            errors.set(host, error);
            throw error;
          },
        ),
      pacing,
    );
    return { ...report, errors, lockedOut };
  }

  /**
   * Rolls a change set out: the first host alone, then the rest by `concurrency`. A host that fails is
   * taken back, and past `maxFailures` no more start. `changeId` names the change on every host.
   */
  async apply<const Steps extends readonly SetStep[]>(
    steps: Steps,
    options: FleetApplyOptions = {},
  ): Promise<FleetResult<ApplyResult<Steps>> & { changeId?: string }> {
    checkOptions(options, {
      ...APPLY_OPTIONS,
      concurrency: 'number',
      maxFailures: 'number',
      sudo: ['boolean', 'object'],
    });
    checkSet(steps, options);
    const { concurrency, maxFailures, onProgress, sudo, signal, ...set } = options;
    const { changeId = newChangeId(), dryRun } = set;
    const report = await this.run(
      (host, signal) =>
        (sudo ? host.sudo(sudo === true ? {} : sudo) : host).apply(steps, {
          ...set,
          changeId,
          signal,
        }),
      { ...rolloutPacing({ concurrency, maxFailures, dryRun }), onProgress, signal },
    );
    const outcomes = [...report.groups.map(({ result }) => result), ...report.failed];
    return outcomes.some((one) => one.changeId) ? { changeId, ...report } : report;
  }

  /** Closes every connection, also those that `lockedOut` has kept. The fleet can be used again. */
  close(): Promise<void> {
    return this.#pool.closeAll();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
