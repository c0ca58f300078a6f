import { rmSync } from 'node:fs';
import { MOST_ASKINGS } from '../../auth/person.js';
import { Unusable } from '../../auth/types.js';
import { unlessAborted } from '../../deadline.js';
import { SshError } from '../../errors.js';
import type { Link } from '../../link/link.js';
import { withoutTokens, type ConfigLines } from '../../openssh/client-config.js';
import { PrivateMaster } from '../../openssh/private-master.js';
import { PrivateTransport } from '../../openssh/private-transport.js';
import type { SshLog } from '../../openssh/ssh-log.js';
import type { SshProgram } from '../../openssh/ssh-program.js';
import { printable } from '../../printable.js';
import { Secret } from '../../secret.js';
import { loadSsh2 } from '../../wire/internals.js';
import { describeTarget } from './handshake-error.js';
import { FORCED_COMMAND, type LoginPlan } from './log-in.js';
import { linkThrough } from './master-link.js';
import type { Need } from './needs.js';
import { SshHostKey } from './ssh-host-key.js';
import { SshPrompts } from './ssh-prompts.js';

const READ_LOG_MS = 100;
const DENIED = /Permission denied \((.*?)\)|Too many authentication failures/;

/** Makes one link through an `ssh` of our own, which asks us about the host key and for each secret. */
export async function logInThroughSsh(
  plan: LoginPlan,
  ssh: SshProgram,
  need: Need,
  signal: AbortSignal,
): Promise<Link> {
  const { settings, progress } = plan;
  const host = settings.alias;
  progress.report({ kind: 'openssh', host, reason: `${ssh.path} is started for ${need.reason}` });
  const ssh2 = await loadSsh2();
  const master = new PrivateMaster(ssh);
  const { log } = master;
  const prompts = new SshPrompts(plan, log);
  const hostKey = new SshHostKey(plan, master, signal);
  try {
    if (!(await logIn(plan, master, { need, prompts, hostKey }, signal)))
      throw explain(plan, log, prompts.skipped);
    if (!hostKey.accepted) throw new SshError('EHOSTKEY', `ssh did not show us the key of ${host}`);
    const method = /^Authenticated to .* using "(.*)"/m.exec(log.text)?.[1] ?? 'a credential';
    const credential = `${printable(method)} (through OpenSSH)`;
    progress.report({ kind: 'credential', host, credential, outcome: 'accepted' });

    const transport = new PrivateTransport(ssh2, master);
    const info = { master: 'private', hostKey: hostKey.accepted } as const;
    const linking = transport.ready.then(() => linkThrough(transport, plan, info));
    const { link } = await unlessAborted(linking, signal, `connecting to ${host}`);
    // The server has answered something by now, and it tells of a forced command before that.
    Object.assign(link.info, {
      forcedCommand: log.remarks.some((each) => FORCED_COMMAND.test(each)),
    });
    return link;
  } catch (error) {
    const explained =
      error instanceof Unusable ? refusal(plan, log, error.message, error.hint) : error;
    await master.stop();
    throw explained;
  }
}

async function logIn(
  plan: LoginPlan,
  master: PrivateMaster,
  { need, prompts, hostKey }: { need: Need; prompts: SshPrompts; hostKey: SshHostKey },
  signal: AbortSignal,
): Promise<boolean> {
  const { settings, credentials, trust } = plan;
  const { auth = 'auto', privateKey } = credentials;
  const { proxy, openSsh } = settings;
  const passesSocket = proxy?.kind === 'command' && 'proxyusefdpass' in openSsh.keywords;
  const isDirect = !proxy && !plan.throughJump;
  // ssh reads keys only from files. This one lasts no longer than the login.
  const inline = privateKey ? [master.folder.write('key', keyFileText(privateKey))] : [];
  const named = plan.keyring.keys().flatMap(({ path }) => path ?? []);
  const { userFiles, expectedType } = await trust.load();
  const config: ConfigLines = [
    ['ProxyCommand', passesSocket ? withoutTokens(proxy.command) : undefined],
    ['ProxyUseFdpass', passesSocket],
    ['HostKeyAlgorithms', settings.algorithms.hostKey ?? preferring(expectedType)],
    ...credentialLines(plan, need),
  ];
  const reading = setInterval(() => prompts.readLog(), READ_LOG_MS);
  try {
    return await master.logIn(
      {
        settings,
        config,
        files: { keys: auth === 'agent' ? [] : [...inline, ...named], knownHosts: userFiles },
        questions: {
          hostKey: (key, command) => hostKey.judge(key, command),
          prompt: (text, isNotice) => prompts.answer(text, isNotice),
          reach: isDirect || passesSocket ? undefined : () => plan.openSocket(signal),
        },
        onText: (text) => hostKey.accepted && prompts.hear(text),
      },
      signal,
    );
  } catch (error) {
    if (error instanceof Unusable || error instanceof SshError || signal.aborted) throw error;
    const message = `Could not connect to ${describeTarget(settings)}: ${String(error)}`;
    throw new SshError('ECONN', message, { hint: 'Check any proxy.', cause: error });
  } finally {
    clearInterval(reading);
    prompts.readLog();
    for (const path of inline) rmSync(path, { force: true });
  }
}

function keyFileText(key: string | Secret): string {
  return `${new Secret(key)
    .reveal()
    .replace(/\\n|\r\n/g, '\n')
    .trim()}\n`;
}

function preferring(type: string | undefined): string | undefined {
  return type && `^${type.replace(/^ssh-rsa$/, 'rsa-sha2-512,rsa-sha2-256')}`;
}

function credentialLines({ credentials, person, settings }: LoginPlan, need: Need): ConfigLines {
  const { auth = 'auto', password, useAgent } = credentials;
  const onlyIf = <T>(condition: boolean, value: T): T | undefined =>
    condition ? value : undefined;
  const isPasswordFirst = auth === 'password' || (auth === 'auto' && password !== undefined);
  const order = onlyIf(isPasswordFirst, 'password,keyboard-interactive,publickey,gssapi-with-mic');
  const configured = settings.openSsh.keywords.preferredauthentications;
  return [
    ['PreferredAuthentications', need.methods ?? configured ?? order],
    ['NumberOfPasswordPrompts', person.present ? MOST_ASKINGS : 1],
    ['PasswordAuthentication', onlyIf(password === undefined && !person.present, false)],
    ['PubkeyAuthentication', onlyIf(auth === 'password' && !useAgent, false)],
    ['GSSAPIAuthentication', onlyIf(auth !== 'auto', false)],
    ['IdentityAgent', onlyIf(useAgent === false, 'none')],
    ['IdentitiesOnly', onlyIf(auth === 'agent' || useAgent === true, false)],
    ['IdentitiesOnly', onlyIf(auth === 'key', true)],
  ];
}

function explain(plan: LoginPlan, log: SshLog, skipped: string[]): SshError {
  const said = log.lastWords || 'ssh ended, and did not say why';
  const target = describeTarget(plan.settings);
  if (DENIED.test(said)) return refusal(plan, log, [...skipped, said].join('; '));
  if (/Bad configuration option: knownhostscommand/.test(log.text)) {
    return new SshError('EUNSUPPORTED', `${target} needs OpenSSH 8.5 or later on this machine`, {
      hint: 'Install a newer one, or start a master with ssh itself, which any version can share.',
    });
  }
  if (/Host key verification failed/.test(said)) {
    const why = printable(/^Certificate invalid: .*/m.exec(log.text)?.[0] ?? said);
    return new SshError('EHOSTKEY', `OpenSSH refused the host key of ${target}: ${why}`, {
      hint: "Someone may be intercepting the connection, or the host's certificate is out of date or for another name. Tell its administrator.",
    });
  }
  const code = /timed out/.test(said) ? 'ETIMEOUT' : 'ECONN';
  return new SshError(code, `Could not connect to ${target} through OpenSSH: ${said}`, {
    hint: `Try "ssh -v ${plan.settings.alias}" to see more.`,
  });
}

function refusal(
  { settings, credentials }: LoginPlan,
  log: SshLog,
  why: string,
  hint?: string,
): SshError {
  const offers = log.text.match(/(?<=^debug1: Authentications that can continue: )\S*/gm);
  const serverMethods = (offers?.at(-1)?.split(',', 16) ?? []).map(printable);
  const hints = [
    hint,
    'gssapiauthentication' in settings.openSsh.keywords &&
      serverMethods.includes('gssapi-with-mic') &&
      'For Kerberos, get a ticket with `kinit`, and pass on any KRB5CCNAME to this program.',
    !hint &&
      serverMethods.includes('password') &&
      (credentials.password === undefined ? 'Or give `password`.' : 'Check the password.'),
  ].filter(Boolean);
  const account = `${settings.username}@${settings.alias}`;
  return new SshError('EAUTH', `Could not log in as ${account} through OpenSSH: ${why}`, {
    hint: hints.join(' ') || 'Check the user name, and that the account takes this key or card.',
    details: { attempts: [], serverMethods },
  });
}
