import { hasCode, messageOf, SshError } from '../../errors.js';
import type { Link } from '../../link/link.js';
import { silentLogger } from '../../observers.js';
import { findMasters } from '../../openssh/find-master.js';
import { Seats } from '../../openssh/seats.js';
import { findSsh, isOldSsh, type SshProgram } from '../../openssh/ssh-program.js';
import { loadSsh2 } from '../../wire/internals.js';
import { homeOf, type TransportChoice } from '../options.js';
import { endpointOf } from '../ssh-connection.js';
import type { LoginPlan } from './log-in.js';
import { needAfter, needInConfig, type Need } from './needs.js';
import { hopsOf, type Route } from './route.js';

type BuiltIn = () => Promise<Link>;

/** Chooses what carries each link of one connection: a running master, ssh2, or a master of our own. */
export class Transports {
  readonly #route: Route;
  readonly #mayRide: boolean;
  readonly #seats = new Seats();
  /** What an earlier login has shown, which a reconnect need not find out again. */
  #need: Need | undefined;
  #ridden: Link | undefined;

  constructor(route: Route, { mayRide }: { mayRide: boolean }) {
    this.#route = route;
    this.#mayRide = mayRide;
  }

  async logIn(plan: LoginPlan, builtIn: BuiltIn, signal: AbortSignal): Promise<Link> {
    if (choiceFor(plan) === 'builtin') return builtIn();
    // Either transport needs it, and it loads while files are read.
    loadSsh2().catch(() => undefined);
    const ridden = this.#mayRide ? await this.#ride(plan, signal) : undefined;
    if (ridden?.hasRoom) return (this.#ridden = ridden.link);
    // As in ssh, a master that is full is passed over. It may still do for tunnels, or have room later.
    try {
      const link = await this.#logInOurselves(plan, builtIn, signal);
      await ridden?.link.transport.close();
      return link;
    } catch (error) {
      if (ridden && hasCode(error, 'EAUTH') && this.#seats.links === 1) return ridden.link;
      await ridden?.link.transport.close();
      throw error;
    }
  }

  async #ride(
    plan: LoginPlan,
    signal: AbortSignal,
  ): Promise<{ link: Link; hasRoom: boolean } | undefined> {
    const { options, settings } = plan;
    const { logger = silentLogger } = options;
    const local = { home: homeOf(options), logger };
    const masters = await findMasters(hopsOf(this.#route), local, () => isOldSsh(sshFor(plan)));
    // Where only a person can log in, a silent master is still the better hope.
    const { info, pulse, transport } = this.#ridden ?? {};
    const isSilent = info?.master === 'shared' && !transport?.loss && pulse?.state === 'silent';
    if (masters.length === 0 || isSilent) return undefined;
    const { mayTrustMaster, ride } = await import('./ride.js');
    for (const master of (await mayTrustMaster(plan)) ? masters : []) {
      try {
        return await ride(plan, master, this.#seats, signal);
      } catch (error) {
        if (signal.aborted) throw error;
        const fields = { host: settings.alias, path: master.path, reason: messageOf(error) };
        logger.info(fields, 'An OpenSSH master did not answer');
      }
    }
    return undefined;
  }

  async #logInOurselves(plan: LoginPlan, builtIn: BuiltIn, signal: AbortSignal): Promise<Link> {
    const known =
      choiceFor(plan) === 'openssh'
        ? { reason: 'the choice of "transport"' }
        : (this.#need ?? (await needInConfig(plan, signal)));
    if (known) {
      const ssh = sshFor(plan);
      try {
        if (ssh instanceof Error) throw lacking(plan, known, ssh);
        return await this.#throughSsh(plan, ssh, known, signal);
      } catch (error) {
        // There is no ssh, or it is too old, and nothing has been sent.
        if (!known.optional || !hasCode(error, 'EUNSUPPORTED')) throw error;
      }
    }
    try {
      return await builtIn();
    } catch (error) {
      if (signal.aborted || !(error instanceof SshError)) throw error;
      const need = needAfter(error, plan) ?? (error.code === 'EAUTH' ? known : undefined);
      if (!need) throw error;
      const ssh = sshFor(plan);
      if (ssh instanceof Error) throw lacking(plan, need, ssh, error);
      return this.#throughSsh(plan, ssh, need, signal).catch((second: unknown) => {
        throw error.code === 'EAUTH' && hasCode(second, 'EAUTH')
          ? joined(error, `OpenSSH, tried for ${need.reason}, did no better`, second.hint)
          : second;
      });
    }
  }

  async #throughSsh(
    plan: LoginPlan,
    ssh: SshProgram,
    need: Need,
    signal: AbortSignal,
  ): Promise<Link> {
    const { logInThroughSsh } = await import('./through-ssh.js');
    const link = await logInThroughSsh(plan, ssh, need, signal);
    this.#need = need;
    return link;
  }
}

function choiceFor({ options: { transport }, settings }: LoginPlan): TransportChoice | undefined {
  return typeof transport === 'function' ? transport(endpointOf(settings)) : transport;
}

function sshFor({ options }: LoginPlan): SshProgram | SshError {
  return findSsh(homeOf(options), options.environment);
}

function lacking(
  { settings }: LoginPlan,
  need: Need,
  missing: SshError,
  failure?: SshError,
): SshError {
  const needs = need.optional ? 'may need' : 'needs';
  const message = `${settings.alias} ${needs} OpenSSH for ${need.reason}, but ${missing.message}`;
  return failure
    ? joined(failure, message, missing.hint)
    : new SshError('EUNSUPPORTED', message, { hint: missing.hint });
}

function joined(first: SshError, more: string, hint: string | undefined): SshError {
  return new SshError(first.code, `${first.message.replace(/\.$/, '')}. ${more}.`, {
    hint: [first.hint, hint].filter(Boolean).join(' '),
    details: first.details,
  });
}
