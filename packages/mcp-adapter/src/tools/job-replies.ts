// The library's statuses and pages as tool results, which leave out what is false or empty.
import type {
  JobPage,
  JobStatus,
  OutputPage,
  TerminalStatus,
  TerminalView,
} from '@mcp-ssh/remote-ops';
import type { JsonObject } from '../json.js';
import type { Call } from '../toolkit/index.js';

const NOT_DECODED = 'Some bytes did not decode. Set encoding, such as gbk or latin1.';
const KILLS_AT_LOGOUT =
  'logind has KillUserProcesses, which ends a job when the login that started it closes.';
const TO_OUTLIVE_LOGIN =
  'To avoid that, run "loginctl enable-linger" for the account before starting it, or start it with sudo.';
export const ENDS_AT_LOGOUT = `${KILLS_AT_LOGOUT} ${TO_OUTLIVE_LOGIN}`;
export const WHY_LOST =
  'Its supervising shell is gone and left no exit code, as after a reboot. Its outcome is unknown. Unless the host restarted, its processes may still run: look for them with ps.';
const WHY_ELSEWHERE =
  'It was started under another host name. If that is another machine with the same home, it may still run there, and its output and end show here too. If this one had that name, it is lost.';
/** HUP, KILL and TERM. */
const CODES_OF_LOGOUT = [129, 137, 143];

export function statusReply(status: JobStatus | TerminalStatus): JsonObject {
  if (status.state === 'elsewhere') return { elsewhere: status.startedOn };
  return {
    running: status.state === 'running',
    ...('code' in status && { code: status.code }),
    ...(status.state === 'lost' && { lost: true }),
    ...((status.state === 'stopped' || 'stopped' in status) && { stopped: true }),
  };
}

export function pageReply(page: OutputPage, ...notes: (string | false)[]): JsonObject {
  const { output, nextOffset, size, truncated, dropped, matched, lossy } = page;
  return {
    output,
    nextOffset,
    ...(matched !== undefined && { matched }),
    ...(truncated && { truncated, size }),
    ...(dropped > 0 && { dropped }),
    ...(lossy && { lossy }),
    ...hintOf(
      ...notes,
      lossy === true && NOT_DECODED,
      truncated && 'Go on from nextOffset, or read the end with a negative offset.',
    ),
  };
}

export function jobReply(page: JobPage): JsonObject {
  const reply = pageReply(
    page,
    page.state === 'lost' && WHY_LOST,
    page.state === 'elsewhere' && WHY_ELSEWHERE,
    logoutNote(page),
    page.dropped > 0 && `${page.dropped} older bytes were dropped, to bound the log.`,
    page.incomplete && 'The host could not write all of the output. Its disk may be full.',
  );
  return { ...statusReply(page), ...reply, ...(page.incomplete && { incomplete: true }) };
}

export function terminalReply(view: TerminalView): JsonObject {
  const { screen, output, cursor, highlighted, truncated, matched, lossy } = view;
  return {
    ...statusReply(view),
    output,
    screen,
    cursor,
    ...(highlighted.length > 0 && { highlighted }),
    ...(matched !== undefined && { matched }),
    ...(truncated && { truncated }),
    ...(lossy && { lossy }),
    ...hintOf(
      view.state === 'lost' &&
        'The terminal was cut off, so the outcome is unknown. The program may still be running.',
      lossy === true && NOT_DECODED,
      truncated && 'Earlier text was cut. grep searches the last 1000 lines; a job keeps more.',
    ),
  };
}

/** Masks a page that starts or ends inside a secret, by reading what lies beside it. */
export async function maskJobPage(
  page: JobPage,
  readPart: (offset: number, maxBytes: number) => Promise<OutputPage>,
  { maskPage }: Call,
): Promise<JobPage> {
  const { offset: start, nextOffset, truncated, state } = page;
  const before = async (bytes: number): Promise<string | undefined> => {
    const part = await readPart(Math.max(0, start - bytes), Math.min(start, bytes));
    return part.nextOffset === start ? part.output : undefined;
  };
  // What a running job prints next is not known yet.
  const after = async (bytes: number): Promise<string | undefined> =>
    truncated ? (await readPart(nextOffset, bytes)).output : undefined;
  const output = await maskPage(page.output, {
    ...(start > 0 && { before }),
    ...((truncated || state === 'running' || state === 'elsewhere') && { after }),
  });
  return { ...page, output };
}

function logoutNote(page: JobPage): string | false {
  if (!page.endsAtLogout) return false;
  if (page.state === 'running' || page.state === 'elsewhere') return ENDS_AT_LOGOUT;
  const wasKilled = page.state === 'lost' || (!page.stopped && CODES_OF_LOGOUT.includes(page.code));
  return wasKilled && `It was probably ended at logout: ${ENDS_AT_LOGOUT}`;
}

function hintOf(...notes: (string | false)[]): { hint?: string } {
  const hint = notes.filter(Boolean).join(' ');
  return hint ? { hint } : {};
}
