import { randomUUID } from 'node:crypto';
import type { JobPage, Jobs } from '@mcp-ssh/remote-ops';
import { messageOf, type Secret } from '@mcp-ssh/ssh-core';
import * as z from 'zod';
import { AdapterError } from '../errors.js';
import { LIMITS } from '../limits.js';
import {
  commandArg,
  commandArgs,
  defineHostTool,
  encodingArg,
  maxBytesArg,
  optionalTextArg,
  rootArgs,
  secretArg,
  textArg,
  textUpTo,
  withRole,
  type HostCall,
  type ToolProvider,
} from '../toolkit/index.js';
import { findTransfer, isTransfer, transfersOn } from './background.js';
import { findCutOutput } from './cut-output.js';
import {
  ENDS_AT_LOGOUT,
  jobReply,
  maskJobPage,
  pageReply,
  statusReply,
  terminalReply,
  WHY_LOST,
} from './job-replies.js';

const LONGEST_WAIT_MS = 50_000;
const UNTIL_WAIT_MS = 30_000;
const FIRST_SCREEN_MS = 2000;
const MOST_KEYS = 200;

const waitArgs = { waitMs: z.int().min(0).max(LONGEST_WAIT_MS).optional(), until: optionalTextArg };

const isTerminal = (procId: string): boolean => procId.startsWith('term-');
const isCutOutput = (procId: string): boolean => procId.startsWith('out-');

function waitOf({ waitMs, until }: { waitMs?: number; until?: string }): number | undefined {
  return waitMs ?? (until === undefined ? undefined : UNTIL_WAIT_MS);
}

/** The jobs of a host, with the sudo password at hand if `procId` names another account. */
async function jobsFor(
  procId: string,
  password: Secret | undefined,
  call: HostCall,
): Promise<Jobs> {
  return (password || procId.includes('@') ? await call.sudo({ password }) : call.host).jobs;
}

const procStart = defineHostTool({
  name: 'proc_start',
  title: 'Start a job or a terminal',
  description:
    'Start a long command as a job, which survives disconnects. waitMs awaits its end or the text until; later use proc_read. With pty, an interactive terminal for proc_input (no command: a shell).',
  returns:
    '`procId`, `safetyWarning?`. With `waitMs` or `until`, and always for a terminal, also what `proc_read` gives. If `cwd` cannot be entered, the error is `EFS` and nothing has run. See [Jobs and terminals](jobs.md).',
  effect: { changes: 'remote', destructive: true, idempotent: false },
  input: {
    ...commandArgs,
    command: commandArg.optional(),
    pty: z.boolean().optional(),
    ...waitArgs,
    encoding: encodingArg,
    ...rootArgs,
  },
  async run({ command = '', cwd, env, encoding, pty, until, ...args }, call) {
    const { host, session, signal } = call;
    const waitMs = waitOf({ ...args, until });
    if (pty) {
      const terminal = await host.terminals.open(command, { cwd, env, encoding, signal });
      void terminal.ended.then(session.hold());
      return withFirstRead(terminal.id, async () =>
        terminalReply(await terminal.read({ until, waitMs: waitMs ?? FIRST_SCREEN_MS, signal })),
      );
    }
    const warning: { hint?: string } = {};
    const onEndsAtLogout = (): void => void (warning.hint = ENDS_AT_LOGOUT);
    const procId = await host.jobs.start(command, { cwd, env, encoding, signal, onEndsAtLogout });
    if (waitMs === undefined) return { procId, ...warning };
    return withFirstRead(procId, async () => {
      // With no text to wait for, only the job's end is worth an early answer.
      const page = await host.jobs.read(procId, { until: until ?? randomUUID(), waitMs, signal });
      const readPart = (offset: number, maxBytes: number): Promise<JobPage> =>
        host.jobs.read(procId, { offset, maxBytes, signal });
      const { matched, ...reply } = jobReply(await maskJobPage(page, readPart, call));
      return until === undefined ? reply : { ...reply, matched };
    });
  },
});

/** The program has started, so an error here must not pass for a failure to start it. */
async function withFirstRead(procId: string, read: () => Promise<object>): Promise<object> {
  try {
    return { procId, ...(await read()) };
  } catch (error) {
    return { procId, hint: `It started, but was not read: ${messageOf(error)}. Use proc_read.` };
  }
}

const procRead = defineHostTool({
  name: 'proc_read',
  title: 'Read a job, a terminal or cut output',
  description:
    'Read a job, transfer, terminal or cut output from offset (nextOffset; negative: from the end). Waits up to waitMs for news, the text until, or the end. grep keeps lines with that text.',
  returns:
    '`running` (or `elsewhere`, the machine that can tell), `code?`, `stopped?`, `lost?`, `output`, `nextOffset`, `matched?`, `truncated?`, `size?`, `dropped?`, `incomplete?`, `lossy?`, `hint?`. A terminal has no offsets: it gives `screen`, `cursor` and `highlighted?`, and its `output` is what has scrolled off unseen. A [transfer](deploy.md) gives `bytes` and `totalBytes?`, and at its end its result or `failure`. With `until`, `waitMs` is 30000 by default.',
  effect: { changes: 'nothing' },
  input: {
    procId: textArg,
    offset: z.int().optional(),
    ...waitArgs,
    grep: optionalTextArg,
    maxBytes: maxBytesArg,
    encoding: encodingArg,
    sudoPassword: secretArg,
  },
  async run({ procId, sudoPassword, encoding, offset, waitMs, ...search }, call) {
    const waiting = { waitMs: waitOf({ ...search, waitMs }), signal: call.signal };
    if (isTransfer(procId)) return findTransfer(call, procId).read(waiting);
    if (encoding !== undefined && (isTerminal(procId) || isCutOutput(procId))) {
      throw new AdapterError('EBADREQ', 'This output has been decoded already', {
        hint: 'Give encoding to the call that starts the command. Only a job can take it later.',
      });
    }
    if (isTerminal(procId))
      return terminalReply(await call.host.terminals.get(procId).read({ ...search, ...waiting }));
    if (isCutOutput(procId)) {
      const { code, read } = findCutOutput(call, procId);
      const page = read({ ...search, offset });
      const note = page.dropped > 0 && 'The middle of this output was too long to keep.';
      return { running: false, code, ...pageReply(page, note) };
    }
    const jobs = await jobsFor(procId, sudoPassword, call);
    const page = await jobs.read(procId, { ...search, ...waiting, offset, encoding });
    const readPart = (from: number, maxBytes: number): Promise<JobPage> =>
      jobs.read(procId, { offset: from, maxBytes, encoding, signal: call.signal });
    return jobReply(search.grep === undefined ? await maskJobPage(page, readPart, call) : page);
  },
});

const procInput = defineHostTool({
  name: 'proc_input',
  title: 'Type into a terminal',
  description:
    'Type text, then keys (Enter, Tab, C-c, Up…), into a terminal, and get its screen. Enter is not implied. until waits for new text.',
  returns:
    'As `proc_read` for a terminal. `waitMs` is 2000 by default, or 30000 with `until`. What is typed is never logged.',
  effect: { changes: 'remote', destructive: true, idempotent: false },
  input: {
    procId: textArg,
    text: withRole(textUpTo(LIMITS.text), 'typed').optional(),
    keys: withRole(z.array(textArg).max(MOST_KEYS), 'typed').optional(),
    ...waitArgs,
  },
  async run({ procId, text, keys, ...args }, { host, signal }) {
    if (!isTerminal(procId)) {
      throw new AdapterError('EBADREQ', 'procId does not name a terminal, so it takes no input', {
        hint: 'Start the program with proc_start and pty: true.',
      });
    }
    const options = { ...args, waitMs: waitOf(args), signal };
    return terminalReply(await host.terminals.get(procId).input({ text, keys }, options));
  },
});

const procStop = defineHostTool({
  name: 'proc_stop',
  title: 'Stop a job or a terminal',
  description: 'End a job, transfer or terminal and all its processes. Its output stays readable.',
  returns:
    '`stopped`, which is false if it had already ended, or with `lost` and a `hint` if it can no longer be traced. If a process may have survived, the error is `ETIMEOUT`.',
  effect: { changes: 'remote', destructive: true, idempotent: true },
  input: { procId: textArg, sudoPassword: secretArg },
  neverRateLimited: true,
  async run({ procId, sudoPassword }, call) {
    if (isTerminal(procId))
      return { stopped: await call.host.terminals.get(procId).stop({ signal: call.signal }) };
    if (isTransfer(procId)) return findTransfer(call, procId).stop();
    if (isCutOutput(procId)) return { stopped: false };
    // A job of the login's own may have used sudo itself.
    const { jobs } = await call.sudo({ password: sudoPassword });
    if (await jobs.stop(procId, { signal: call.signal })) return { stopped: true };
    const status = await jobs.read(procId, { maxBytes: 1, signal: call.signal });
    if (status.state !== 'lost') return { stopped: false };
    return { stopped: false, lost: true, hint: WHY_LOST };
  },
});

const procList = defineHostTool({
  name: 'proc_list',
  title: 'List jobs and terminals',
  description: 'Jobs and terminals from proc_start, running or ended, also from before a restart.',
  returns:
    '`processes[{procId, command, running?, elsewhere?, code?, stopped?, lost?, startedAt}]`, oldest first, and `unlisted?`: the accounts whose jobs need `sudoPassword`.',
  effect: { changes: 'nothing' },
  input: { sudoPassword: secretArg },
  fields: { unlisted: 'name' },
  async run({ sudoPassword }, call) {
    let { jobs, unlisted } = await call.host.jobs.list({ signal: call.signal });
    if (unlisted.length > 0 || sudoPassword) {
      ({ jobs, unlisted } = await (
        await call.sudo({ password: sudoPassword })
      ).jobs.list({ signal: call.signal }));
    }
    const terminals = call.host.terminals
      .list()
      .map(({ id, command, startedAt, status }) => ({ id, command, startedAt, ...status }));
    const processes = [
      ...[...jobs, ...terminals].map((one) => ({ ...one, status: statusReply(one) })),
      ...transfersOn(call).map(({ procId, label, status, startedAt }) => ({
        id: procId,
        command: label,
        status,
        startedAt,
      })),
    ]
      .sort((a, b) => a.startedAt.getTime() - b.startedAt.getTime())
      .map(({ id, command, status, startedAt }) => ({
        procId: id,
        command,
        ...status,
        startedAt: startedAt.toISOString(),
      }));
    if (unlisted.length === 0) return { processes };
    const hint = 'sudo refused, so jobs started with it are missing. Give the right sudoPassword.';
    return { processes, unlisted, hint };
  },
});

export const jobTools: ToolProvider = [procStart, procRead, procInput, procStop, procList];
