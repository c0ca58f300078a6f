import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Keyring } from '../auth/keyring.js';
import { checkOptions } from '../check-options.js';
import type { HostSettings } from '../config/types.js';
import { SshError } from '../errors.js';
import { silentLogger } from '../observers.js';
import {
  clientConfig,
  destinationArgs,
  quoteForShell,
  quotePath,
  withoutTokens,
  type ConfigLines,
} from '../openssh/client-config.js';
import { ControlSocket } from '../openssh/control-socket.js';
import {
  findMasters,
  LOGIN_IDLE_MS,
  loginPath,
  whyNotOurs,
  whyOthersCanChange,
} from '../openssh/find-master.js';
import { PrivateFolder } from '../openssh/private-folder.js';
import { findSsh, isOldSsh, type SshProgram } from '../openssh/ssh-program.js';
import { refuseIfForbidden, resolveRoute } from './connect.js';
import { hopsOf } from './login/route.js';
import { CONNECT_OPTIONS, homeOf, type ConnectOptions } from './options.js';

/** The options of `connect` that say where a host is and whether to trust it. */
export interface ByHandOptions extends Pick<
  ConnectOptions,
  | 'home'
  | 'configFile'
  | 'systemConfigFile'
  | 'agentSocket'
  | 'environment'
  | 'knownHostsPath'
  | 'strictHostKeyChecking'
  | 'keyDirectory'
  | 'signal'
> {
  /** How long the login lasts with nobody on it. Default: eight hours. */
  idleMs?: number | undefined;
}

/**
 * Runs `ssh` on this process's terminal, where it asks for what it needs, and leaves a master that
 * `connect` finds by itself. `started` is false if there was one already.
 *
 * @throws SshError with the code `EAUTH` if ssh gives up. It has printed why.
 */
export async function logInByHand(
  destination: string,
  options: ByHandOptions = {},
): Promise<{ started: boolean; idleMs: number }> {
  const { hops, path } = await locate(destination, options);
  const { idleMs = LOGIN_IDLE_MS } = options;
  hops.forEach(refuseIfForbidden);
  const ssh = findSsh(homeOf(options), options.environment);
  if (ssh instanceof Error) {
    const message = `A login that others can share needs OpenSSH, but ${ssh.message}`;
    throw new SshError('EUNSUPPORTED', message, { hint: ssh.hint });
  }
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const problem = whyOthersCanChange(dirname(path));
  if (problem) throw new SshError('EBADREQ', `The login would not be safe: ${problem}`);
  if (await answers(path)) return { started: false, idleMs };
  rmSync(path, { force: true });

  const folder = new PrivateFolder();
  try {
    const args = await argsFor(hops, { ssh, folder, options }, [
      ['ControlMaster', true],
      ['ControlPath', quotePath(path)],
      ['ControlPersist', Math.ceil(idleMs / 1000)],
    ]);
    const env = options.environment ?? process.env;
    const child = spawn(ssh.path, ['-N', ...args], {
      stdio: 'inherit',
      env,
      signal: options.signal,
    });
    await once(child, 'exit');
  } finally {
    folder.remove();
  }
  if (await answers(path)) return { started: true, idleMs };
  throw new SshError('EAUTH', `ssh did not log in to ${destination}`);
}

/** Ends what `logInByHand` left, and every link through it. False if there was none. */
export async function logOut(destination: string, options: ByHandOptions = {}): Promise<boolean> {
  const { path } = await locate(destination, options);
  if (!(await answers(path))) return false;
  await new ControlSocket(path).terminate();
  return true;
}

async function locate(
  destination: string,
  options: ByHandOptions,
): Promise<{ hops: HostSettings[]; path: string }> {
  checkOptions(options, { ...CONNECT_OPTIONS, idleMs: 'number' });
  const hops = hopsOf(await resolveRoute(destination, {}, options));
  return { hops, path: loginPath(hops, homeOf(options)) };
}

/** The arguments of an `ssh` for the last of `hops`. It must outlive us, so other ones make the jumps. */
async function argsFor(
  hops: HostSettings[],
  local: { ssh: SshProgram; folder: PrivateFolder; options: ByHandOptions },
  first: ConfigLines,
): Promise<string[]> {
  const { ssh, folder, options } = local;
  const [settings, before] = [hops.at(-1), hops.slice(0, -1)];
  if (!settings) return [];
  const home = homeOf(options);
  let proxy = settings.proxy?.kind === 'command' ? settings.proxy.command : undefined;
  if (before.length > 0) {
    const [running] = await findMasters(before, { home, logger: silentLogger }, () =>
      isOldSsh(ssh),
    );
    const jump = await argsFor(before, local, [
      ['ControlPath', running && quotePath(running.path)],
    ]);
    const target = `[${settings.hostname}]:${settings.port}`;
    proxy = [ssh.path, '-W', target, ...jump].map(quoteForShell).join(' ');
  }
  const keys = new Keyring(settings, { ...options, home }).keys();
  const { knownHostsPath, strictHostKeyChecking } = options;
  const files = {
    keys: keys.flatMap(({ path }) => path ?? []),
    knownHosts: knownHostsPath ? [resolve(knownHostsPath)] : settings.userKnownHostsFiles,
  };
  const config = clientConfig(settings, files, [
    ...first,
    ['ProxyCommand', proxy && withoutTokens(proxy)],
    ['ProxyUseFdpass', before.length > 0 ? false : undefined],
    // Either value refuses a changed key.
    ['StrictHostKeyChecking', strictHostKeyChecking || settings.strictHostKeyChecking || 'ask'],
    ['NoHostAuthenticationForLocalhost', settings.trustsLoopback],
    // A master on a dead link must end, or a new login could not take its place.
    ['ServerAliveInterval', (settings.serverAliveIntervalMs ?? 30_000) / 1000],
    ['ServerAliveCountMax', settings.serverAliveCountMax],
  ]);
  return ['-F', folder.write(`config-${hops.length}`, config), ...destinationArgs(settings)];
}

async function answers(path: string): Promise<boolean> {
  if (whyNotOurs(path)) return false;
  const control = new ControlSocket(path);
  return control
    .pid()
    .then(Boolean, () => false)
    .finally(() => control.socket.destroy());
}
