import { mayBeLastWayIn } from '@mcp-ssh/remote-ops';
import {
  CodedError,
  hasCode,
  withDeadline,
  type Connection,
  type Credentials,
  type Session,
  type SessionOptions,
  type SessionTarget,
} from '@mcp-ssh/ssh-core';
import { isSameLogin } from '../policy/policy.js';
import type { Call, HostCall, SessionCall } from '../toolkit/call.js';
import { nameWith } from '../toolkit/roles.js';
import type { Tool } from '../toolkit/tool.js';
import type { Admission } from './admit.js';
import { loginAdvice } from './login-advice.js';
import type { Request } from './request.js';
import type { Services } from './services.js';

/** Gets a request onto an admitted host, with the operator's secrets, its deadline and its elevation. */
export class Visit {
  readonly #services: Services;
  readonly #request: Request;
  readonly #admission: Admission;

  constructor(services: Services, request: Request, admission: Admission) {
    this.#services = services;
    this.#request = request;
    this.#admission = admission;
  }

  /** Runs `work` on a pooled session. */
  use<T>(call: Call, work: (call: SessionCall) => Promise<T>): Promise<T> {
    return this.#run(call, (target, timed) =>
      this.#services.pool.use(
        target,
        async (session) =>
          keeping(session, work({ ...(await this.#enter(session.connection, timed)), session })),
        { signal: timed.signal },
      ),
    );
  }

  /** As `use`, but a host with no session gets a passing connection, so a sweep evicts nothing. */
  borrow<T>(call: Call, work: (call: HostCall) => Promise<T>): Promise<T> {
    const { pool } = this.#services;
    return this.#run(call, (target, timed) => {
      const enter = async (connection: Connection): Promise<T> =>
        work(await this.#enter(connection, timed));
      const { signal } = timed;
      if ('host' in target) return pool.borrow(target, enter, { signal, keepIf: mayBeLastWayIn });
      return pool.use(target, (session) => keeping(session, enter(session.connection)), { signal });
    });
  }

  async open(host: string, options: SessionOptions): Promise<Session> {
    const { signal } = this.#request.client;
    const login = await this.#login(options);
    return this.#services.pool
      .open(host, { ...options, ...login, signal })
      .catch(async (error: unknown) => {
        throw await this.#refused(error, () => undefined);
      });
  }

  async #run<T>(call: Call, work: (target: SessionTarget, timed: Call) => Promise<T>): Promise<T> {
    // A person may have to unlock a password manager, so this is outside the deadline.
    await this.#admission.secrets.learnAll(call.signal);
    const target = await this.#target();
    const timeoutMs = this.#request.deadlineMs(this.#services.settings);
    try {
      return await withDeadline({ timeoutMs, signal: call.signal }, (signal) =>
        work(target, { ...call, signal }),
      );
    } catch (error) {
      throw await this.#refused(error, (refusal) => whereToGive(refusal, this.#request.tool));
    }
  }

  async #target(): Promise<SessionTarget> {
    const { place, endpoint, secrets } = this.#admission;
    if ('sessionId' in place || !(secrets.has('password') || secrets.has('passphrase')))
      return place;
    // To the pool, our secrets would mean "no other login will do", such as one made with a one-time code.
    const session = this.#services.pool
      .list()
      .findLast(
        ({ connection: { endpoint: open } }) =>
          open.alias === endpoint.alias && isSameLogin(open, endpoint),
      );
    return session ? { sessionId: session.id } : { ...place, options: await this.#login({}) };
  }

  async #login(given: Credentials): Promise<Credentials> {
    const { secrets } = this.#admission;
    const { signal } = this.#request.client;
    return {
      password: given.password ?? (await secrets.get('password', signal)),
      passphrase: given.passphrase ?? (await secrets.get('passphrase', signal)),
    };
  }

  async #enter(connection: Connection, call: Call): Promise<HostCall> {
    const plain = this.#admission.denied.reduce(
      (host, globs) => host.denying(globs),
      this.#services.hostOn(connection),
    );
    const sudo: HostCall['sudo'] = async ({ password, user } = {}) =>
      plain.sudo({
        password: password ?? (await this.#admission.secrets.get('sudoPassword', call.signal)),
        user,
      });
    const { elevation, declinesSudo } = this.#request;
    const access: HostCall['access'] = async () => {
      const { signal } = call;
      if (declinesSudo) return { signal, sudo: false };
      if (elevation) return { signal };
      // A password that cannot be fetched is one that we do not have.
      const stored = this.#admission.secrets.get('sudoPassword', signal);
      return { signal, sudoPassword: await stored.catch(() => undefined) };
    };
    return { ...call, sudo, access, host: elevation ? await sudo(elevation) : plain };
  }

  /** The operator may have changed a secret since it was fetched. */
  #forgetSecrets(refusal: CodedError): void {
    this.#admission.secrets.forget();
    this.#services.credentials.forgetJumpHost(refusal);
  }

  async #refused(
    error: unknown,
    advise: (refusal: CodedError) => string | undefined,
  ): Promise<unknown> {
    if (!hasCode(error, 'EAUTH', 'ENOSUDO')) return error;
    this.#forgetSecrets(error);
    const advice = [advise(error), await loginAdvice(error, this.#admission, this.#services)];
    if (!advice.some(Boolean)) return error;
    const hint = [error.hint, ...advice].filter(Boolean).join(' ');
    return new CodedError(error.code, error.message, {
      hint,
      details: error.details,
      cause: error,
    });
  }
}

function keeping<T>(session: Session, working: Promise<T>): Promise<T> {
  return working.catch((error: unknown) => {
    if (mayBeLastWayIn(error)) session.hold();
    throw error;
  });
}

/** The libraries name a missing credential, but not the tool or the argument that takes it. */
function whereToGive(
  { code, hint = '', details }: CodedError,
  { input }: Tool,
): string | undefined {
  if (details.terminalOnly) return undefined;
  if (code === 'EAUTH') return 'Login credentials are arguments of ssh_open_session.';
  const name = nameWith(input, 'sudoPassword') ?? nameWith(input, 'secret');
  return name && hint.includes('password') ? `The argument is ${name}.` : undefined;
}
