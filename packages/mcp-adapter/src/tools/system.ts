import * as z from 'zod';
import {
  defineHostTool,
  dryRunArg,
  followUpArg,
  optionalTextArg,
  secretArg,
  textArg,
  type ToolProvider,
} from '../toolkit/index.js';
import { noteAsHint } from './note-as-hint.js';

// Clients give up after about a minute, and connecting comes out of the same time.
const PACKAGE_WAIT_MS = 40_000;

const osDetect = defineHostTool({
  name: 'os_detect',
  title: 'Detect the system',
  description: 'Platform, distro, version, arch, package manager, init system and shell.',
  returns:
    '`platform`, `distro`, `version`, `arch`, `packageManager`, `init`, `shell`, `tempDir`. What cannot be told is `unknown`.',
  effect: { changes: 'nothing' },
  input: {},
  fields: { platform: 'name', distro: 'name' },
  run: (_args, { host, signal }) => host.os.detect({ signal }),
});

const ensurePackage = defineHostTool({
  name: 'ensure_package',
  title: 'Install or remove packages',
  description:
    'Install or remove packages (space-separated; also name=version or a file on the host), with sudo as needed. dryRun lists what else would come or go. A slow run returns a procId for proc_read.',
  returns:
    '`ok`, `changed`, `pm`, `version?` (`versions` for several names), `installed?` (with dependencies), `removed?`, `hint?`. After 40 s: `running: true` and a `procId`, while the manager goes on. A failure is `EPMGR`, with its last `output` and what it `changed`.',
  effect: { changes: 'remote', destructive: true, idempotent: true },
  input: {
    name: textArg,
    state: z.enum(['present', 'latest', 'absent']).optional(),
    sudoPassword: secretArg,
    dryRun: dryRunArg,
  },
  async run({ name, state, sudoPassword, dryRun }, { sudo, signal }) {
    const host = await sudo({ password: sudoPassword });
    const result = await host.packages.ensure(name, {
      state,
      dryRun,
      signal,
      waitMs: PACKAGE_WAIT_MS,
    });
    if ('ok' in result) return { ...noteAsHint(result), ...(dryRun && { dryRun }) };
    const hint =
      'Still at work; do not stop it. Wait with proc_read, then call again to check the result.';
    return { ...result, hint };
  },
});

const ensureService = defineHostTool({
  name: 'ensure_service',
  title: 'Start, stop or enable a service',
  description:
    'Bring a service to a state, with sudo as needed, and see that it holds. enabled: at boot. check: a health command. user: whose own unit.',
  returns:
    '`ok`, `changed`, `active`, `enabled`, `hint?` (such as a failed part, or a socket or timer that can undo a stop). A dry run gives the present `active` and `enabled`. A service that is unknown, masked or static, fails, or dies within a second is `ESERVICE`, with its last log lines in `output`. `check` is tried for 10 s, without root, and is then `EVALIDATE`. `user` implies the scope `user`.',
  effect: { changes: 'remote', destructive: true, idempotent: false },
  input: {
    name: textArg,
    state: z
      .enum(['started', 'stopped', 'restarted', 'reloaded', 'enabled', 'disabled'])
      .optional(),
    enabled: z.boolean().optional(),
    check: followUpArg,
    scope: z.enum(['system', 'user']).optional(),
    user: optionalTextArg,
    sudoPassword: secretArg,
    dryRun: dryRunArg,
  },
  async run({ name, user, sudoPassword, ...options }, { sudo, signal }) {
    const { dryRun, scope = user === undefined ? 'system' : 'user' } = options;
    const host = await sudo({ password: sudoPassword, user });
    return {
      ...noteAsHint(await host.services.ensure(name, { ...options, scope, signal })),
      ...(dryRun && { dryRun }),
    };
  },
});

export const systemTools: ToolProvider = [osDetect, ensurePackage, ensureService];
