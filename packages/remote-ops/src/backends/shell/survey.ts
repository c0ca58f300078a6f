import { randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { Abortable } from '@mcp-ssh/ssh-core';
import { Pace } from '../../pace.js';
import { childOf, isLossy } from '../../paths/paths.js';
import { WAY_IN_PATTERNS } from '../../paths/way-in.js';
import { sha256Of } from '../../sha256.js';
import { sh, type Script } from '../../shell/script.js';
import { heldByAnother } from '../change-errors.js';
import { errorFromText, type Reason } from '../errors.js';
import { parseExtended, type Extended } from '../extended.js';
import { eachRow, parseDescription, parseManyRows, unexpectedAnswer } from '../rows.js';
import {
  MOST_NAMED,
  mountOf,
  type Found,
  type Link,
  type Member,
  type Mount,
  type Probe,
  type Store,
  type Survey,
  type SurveyRequest,
  type TreeSummary,
  type Watch,
} from '../survey.js';
import { parseMountList, parseMountTable } from './mounts.js';
import {
  canBeJoined,
  inJointReads,
  isWorthJoining,
  joinedBytes,
  JointReadShifted,
} from './joint-reads.js';
import { asProgram, batchesOf, linesOf } from './program.js';
import jointScript from './read-jointly.sh.js';
import extendedScript from './report-extended.sh.js';
import { Reports } from './reports.js';
import type { Finished, Shell } from './shell.js';
import treeScript from './survey-trees.sh.js';
import surveyScript, { EXIT } from './survey.sh.js';

export const LARGEST_ANSWER = 256 * 1024 * 1024;
/** No row starts with it. */
const GZIP_MARK = 0x1f;

interface Manner {
  withLs?: boolean;
  readsJointly?: boolean;
}

export async function survey(
  shell: Shell,
  home: string,
  request: SurveyRequest,
  options: Abortable,
): Promise<Survey> {
  const readsJointly = isWorthJoining(request.probes);
  const answer = await ask(shell, home, request, { ...options, readsJointly }).catch(
    (error: unknown) => {
      if (!(error instanceof JointReadShifted)) throw error;
      return ask(shell, home, request, options);
    },
  );
  // The stat of uutils garbles a name that is not UTF-8, and its ls does not.
  const isGarbled = answer.found.some(({ members }) => [...(members?.keys() ?? [])].some(isLossy));
  return isGarbled ? ask(shell, home, request, { ...options, withLs: true }) : answer;
}

async function ask(
  shell: Shell,
  home: string,
  request: SurveyRequest,
  { signal, ...manner }: Abortable & Manner,
): Promise<Survey> {
  const question = questionOf(home, request, manner);
  const { script, stdin } = asProgram(linesOf([question.probing, sh`survey_host`]));
  const job = { action: 'reach', path: question.path, script, signal };
  return answerTo(question, await shell.ask(job, { stdin, maxBytes: LARGEST_ANSWER }), signal);
}

export interface Question {
  probes: Probe[];
  /** For messages. */
  path: string;
  marker: string;
  /** All of the program but its last call, `survey_host`. */
  probing: Script;
}

export function questionOf(
  home: string,
  { probes, watch, user, group, groups, extendedOf = [], copying }: SurveyRequest,
  { withLs = false, readsJointly = false }: Manner = {},
): Question {
  const marker = randomBytes(12).toString('hex');
  const isOnePath = probes.length === 1 && !watch ? '1' : '';
  const probing = linesOf([
    surveyScript({ marker, home }),
    withLs && sh`describer=ls`,
    readsJointly && jointScript(),
    probes.some(({ summary, members }) => summary ?? members) && treeScript(),
    probes.some(({ aliases }) => aliases) && sh`report_account`,
    groups && sh`report_groups`,
    (copying === true ||
      extendedOf.length > 0 ||
      probes.some(({ capabilities }) => capabilities)) &&
      extendedScript(),
    copying && sh`report_copying`,
    ...batchesOf(extendedOf).map((paths) => sh`report_extended ${paths}`),
    user !== undefined && sh`look_up user ${user}`,
    group !== undefined && sh`look_up group ${group}`,
    ...(watch ? watchCalls(watch).map((call) => sh`report_output watched ${call}`) : []),
    ...(readsJointly
      ? inJointReads(probes, (probe) => probeCalls(probe, canBeJoined(probe)))
      : probes.flatMap((probe) => probeCalls(probe, false))),
    sh`survey_links() { survey_way_in "$home" ${isOnePath} ${WAY_IN_PATTERNS}; }`,
  ]);
  return { probes, path: probes[0]?.path ?? home, marker, probing };
}

export async function answerTo(
  { probes, marker, path: asked }: Question,
  { code, stdout, stderr }: Finished,
  signal?: AbortSignal,
): Promise<Survey> {
  const reports = Reports.parse(stdout, marker);
  if (code !== 0) {
    const path = reports.text('path') ?? asked;
    if (code === EXIT.locked) throw heldByAnother(path, reports.text('lock') ?? '');
    throw errorFromText(stderr, 'reach', path);
  }
  const mounts = reports.has('mounts')
    ? parseMountTable(reports.text('mounts') ?? '')
    : parseMountList(reports.text('mounted') ?? '');
  const found: Found[] = [];
  const pace = new Pace(signal);
  const groups = reports.groups('probe');
  // Whoever held a lock may have changed any of the files since their stat.
  if (reports.has('joined') && reports.has('waited')) throw new JointReadShifted();
  const joined = joinedBytes(groups);
  for (const [index, group] of groups.entries()) {
    const members = group.has('members') ? await membersIn(group, signal) : undefined;
    found.push({ ...foundIn(group, mounts, joined[index] ?? group.bytes('bytes')), members });
    await pace.pause();
  }
  if (found.length !== probes.length) throw unexpectedAnswer();
  return {
    found,
    watched: await parseManyRows(Buffer.concat(reports.allBytes('watched')), pace),
    uid: reports.number('uid'),
    gid: reports.number('gid'),
    account: reports.number('account'),
    groups: reports.text('groups')?.split(' ').map(Number),
    store: storeIn(reports),
    mounts,
    homes: reports.all('home'),
    hasTar: reports.has('tar'),
    surroundings: surroundingsIn(stdout, marker),
    wayInLinks: linksIn(reports),
    extended: await extendedIn(reports, pace),
    copiesAcls: reports.has('copies-acls'),
    seesCapabilities: reports.has('sees-capabilities'),
  };
}

/** The SHA-256 of what `survey_surroundings` prints when it has no marker. */
function surroundingsIn(stdout: Buffer, marker: string): string | undefined {
  const mark = `surroundings\0${marker}\0`;
  const at = stdout.lastIndexOf(mark);
  if (at < 0) return undefined;
  const printed = stdout.toString('latin1', at + mark.length).replaceAll(marker, '');
  return sha256Of(Buffer.from(printed, 'latin1'));
}

function linksIn(reports: Reports): Link[] {
  const targets = reports.all('way-target');
  return reports
    .all('way-link')
    .map((path, at) => ({ path, target: posix.resolve('/', targets[at] ?? path) }));
}

async function extendedIn(reports: Reports, pace: Pace): Promise<Map<string, Extended>> {
  const extended = new Map<string, Extended>();
  const lines = Buffer.concat(reports.allBytes('extended')).toString('latin1').split('\n');
  await pace.over(lines, (line) => {
    const [path, attribute] = parseExtended(line) ?? [];
    if (!path || !attribute) return;
    if (!extended.get(path)?.push(attribute)) extended.set(path, [attribute]);
  });
  return extended;
}

/** Calls of the functions in watch.sh. */
export function watchCalls({ trees, entries }: Watch): Script[] {
  return [
    ...batchesOf(trees).map((paths) => sh`watch_trees ${paths}`),
    ...batchesOf(entries).map((paths) => sh`watch_entries ${paths}`),
  ];
}

function relative(path: string): string {
  return path === '' ? '.' : `./${path}`;
}

function probeCalls(probe: Probe, isJoined: boolean): Script[] {
  const { path, follow, readUpTo, aliases, capabilities, summary, members, prune = [] } = probe;
  const pruning = prune.flatMap((pattern) => ['-name', pattern, '-prune', '-o']);
  const listings =
    members === 'all'
      ? [sh`list_probed_tree ${pruning}`]
      : batchesOf((members ?? []).map(relative)).map((some) => sh`list_probed_folders ${some}`);
  const reading = (most: number): Script =>
    isJoined ? sh`read_jointly ${most} ${path}` : sh`read_probed ${most}`;
  return [
    sh`probe ${path} ${follow ? '1' : ''}`,
    readUpTo === undefined ? sh`describe_probed` : reading(readUpTo),
    ...(aliases ? [sh`name_probed`] : []),
    ...(capabilities ? [sh`report_capabilities "$path" ${members ? [] : ['-prune']}`] : []),
    ...(summary ? [sh`summarise_probed`] : []),
    ...listings,
  ];
}

function foundIn(reports: Reports, mounts: Mount[], bytes: Buffer | undefined): Found {
  const path = reports.text('probe') ?? '';
  const base = reports.text('base') || '/';
  const [row, target] = [reports.text('row'), reports.text('target')];
  const traits = reports.text('fingerprint');
  const digest = reports.text('digest') || (bytes ? sha256Of(bytes) : '');
  const refusal = (place: string): Reason =>
    mountOf(place, mounts)?.readOnly ? 'EROFS' : 'EACCES';
  const unlisted = reports.text('unlisted');
  const stat = row === undefined ? row : { ...parseDescription(row), ...(target && { target }) };
  // In another's sticky folder, only root and its owner may take an entry away.
  const account = reports.number('sticky-for');
  const sticks = account && account !== stat?.uid ? 'EPERM' : undefined;
  return {
    path,
    stat,
    base,
    blocked: reports.has('blocked'),
    obstacle: reports.has('read-only') ? refusal(path) : undefined,
    baseObstacle: reports.has('base-read-only') ? refusal(base) : sticks,
    isBesideHidden: reports.has('beside-hidden'),
    bytes,
    unreadable: reports.has('unreadable'),
    sha256: /\b[\da-f]{64}\b/.exec(digest)?.[0],
    fingerprint: traits && traits + digest,
    aliases: reports.all('alias'),
    summary: summaryIn(reports, path),
    unlisted: unlisted === undefined ? undefined : errorFromText(unlisted, 'list all of', path),
  };
}

function summaryIn(reports: Reports, top: string): TreeSummary | undefined {
  const fixed = reports.text('fixed');
  if (fixed === undefined && !reports.has('files')) return undefined;
  const names = (reports.text('first') ?? '').split('\n.//./').slice(1, MOST_NAMED + 1);
  return {
    files: reports.number('files') ?? 0,
    folders: reports.number('folders') ?? 1,
    bytes: (reports.number('kibibytes') ?? Infinity) * 1024,
    paths: names.map((name) => childOf(top, name)),
    fixed: fixed && top + fixed.slice(1),
  };
}

async function membersIn(
  reports: Reports,
  signal: AbortSignal | undefined,
): Promise<Map<string, Member>> {
  const members = new Map<string, Member>();
  const pace = new Pace(signal);
  let room = LARGEST_ANSWER;
  for (const sent of reports.allBytes('members')) {
    const rows = sent[0] === GZIP_MARK ? await unpack(sent, room) : sent;
    room -= rows.length;
    for (const [path, member] of eachRow(rows, './')) {
      members.set(path, member);
      if (members.size % 256 === 0) await pace.pause();
    }
  }
  const mark = (path = '', facts: Partial<Member>): unknown =>
    Object.assign(members.get(path.slice('./'.length)) ?? {}, facts);
  for (const path of reports.all('member-read-only')) mark(path, { readOnly: true });
  for (const path of reports.all('member-unreadable')) mark(path, { unreadable: true });
  for (const link of reports.groups('link'))
    mark(link.text('link'), { target: link.text('leads-to')?.slice(0, -1) });
  return members;
}

function unpack(packed: Buffer, maxOutputLength: number): Promise<Buffer> {
  return promisify(gunzip)(packed, { maxOutputLength }).catch(() => {
    throw unexpectedAnswer();
  });
}

function storeIn(reports: Reports): Store {
  const free = /\d+ +\d+ +(-?\d+) +\d+% /.exec(reports.text('free') ?? '')?.[1];
  return {
    path: reports.text('store') ?? '',
    usable: reports.has('usable'),
    records: reports.all('record'),
    freeBytes: free === undefined ? free : Number(free) * 1024,
  };
}
