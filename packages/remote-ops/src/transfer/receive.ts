// Brings into a staging folder what a download's destination lacks, and goes on after a lost link.
import { Resumes } from '../backends/resumes.js';
import type { Shell } from '../backends/shell/shell.js';
import { inParallel } from '../in-parallel.js';
import { agreeing } from './compare.js';
import type { Received } from './compare-content.js';
import { filesOf, totalsOf, under } from './entries.js';
import { hashesOnHost } from './host-hashes.js';
import { describeTop, listMembers } from './host-tree.js';
import { compareWithLocal } from './local/existing.js';
import { digestOfPart, hashesOf } from './local/io.js';
import { paceOf } from './local/pace.js';
import type { Rewrites } from './rewrites.js';
import { overSftp } from './route.js';
import { eachFile } from './sftp/at-once.js';
import { extraLanesFor, withLanes } from './sftp/lanes.js';
import { CLOCK_SLACK_MS, receiveOverLanes } from './sftp/receive-file.js';
import { batchesFor, packFiles } from './shell/pack-files.js';
import { digestByShell, lookForRewrites, streamFile } from './shell/read.js';
import { receiveTreeByTar } from './shell/receive-tree.js';
import type { Entry } from './types.js';

/** Each takes a channel, of which commands need some. */
const STREAMS_AT_ONCE = 3;

/** From the quickest to the surest. Each is tried if the one before has failed. */
type Way = 'whole' | 'batches' | 'singly';

export class Receiver {
  /** The files and links that the destination has already. */
  same: Entry[] = [];
  readonly #received: Received;
  readonly #destination: string;
  readonly #rewrites: Rewrites;
  #isSteady = true;

  constructor(received: Received, destination: string, rewrites: Rewrites) {
    this.#received = received;
    this.#destination = destination;
    this.#rewrites = rewrites;
  }

  /** `isNew` says that the destination holds nothing. */
  async receive(first: Entry, isNew: boolean): Promise<void> {
    const { route, staging, transfer } = this.#received;
    const ways: Way[] = ['singly'];
    if (route.shell && first.type === 'directory') ways.unshift('batches');
    if (ways.length > 1 && isNew) ways.unshift('whole');
    await new Resumes(transfer.signal).run(async (again) => {
      if (again && ways[0] === 'whole') ways.shift();
      const top = again ? await describeTop(this.#received) : first;
      for (let way; (way = ways[0]); ways.shift()) {
        staging.restart();
        this.#rewrites.clear();
        if (await (way === 'whole' ? this.#receiveWhole(top) : this.#receiveListed(top, way)))
          return;
      }
    });
    transfer.throwIfFailed();
  }

  async #receiveWhole(top: Entry): Promise<boolean> {
    const { route, source, staging, transfer } = this.#received;
    staging.addFolder(top);
    transfer.expect(undefined);
    const outcome = await receiveTreeByTar(
      route.shell as Shell,
      source,
      staging,
      this.#rewrites,
      transfer,
    );
    if (outcome === 'no-tar')
      this.#received.route = await overSftp(route, transfer).catch(() => route);
    if (outcome === 'whole') transfer.warnOfExclusions();
    return outcome === 'whole';
  }

  async #receiveListed(top: Entry, way: Way): Promise<boolean> {
    const { route, source, staging, transfer } = this.#received;
    const { shell } = route;
    const entries = [top, ...(top.type === 'directory' ? await listMembers(this.#received) : [])];
    transfer.warnOfExclusions();
    // Over SFTP, a file shows that it cannot be read only when it is opened.
    if (shell) transfer.throwIfFailed();
    const { same } = await compareWithLocal(this.#received, entries, this.#destination);
    this.same = same.filter(({ type }) => type !== 'directory');
    const unwanted = new Set(this.same);
    const wanted = entries.filter((entry) => !unwanted.has(entry));
    const pace = paceOf(transfer);
    for (const entry of wanted) {
      await pace.pause();
      if (entry.type === 'directory') staging.addFolder(entry);
    }
    const kept = await this.#keptOf(filesOf(wanted));
    const keptBytes = [...kept.values()].reduce((sum, length) => sum + length, 0);
    transfer.expect(totalsOf(wanted).size, keptBytes);

    this.#isSteady = true;
    const fresh = filesOf(wanted).filter((file) => !kept.has(file));
    if (shell && way === 'batches' && !(await this.#receiveBatches(shell, fresh))) return false;
    const rest = filesOf(wanted).filter(({ path }) => !staging.entryAt(path));
    const one = async (file: Entry): Promise<void> => {
      await pace.pause();
      await transfer.tolerate(file.path, this.#receiveFile(file, kept.get(file) ?? 0));
      if (transfer.leftOut.has(file.path)) staging.drop(file);
    };
    await (shell ? inParallel(rest, STREAMS_AT_ONCE, one) : eachFile(rest, one));
    for (const entry of wanted) if (entry.type === 'symlink') staging.addLink(entry);
    if (shell && !(this.#isSteady as boolean))
      await lookForRewrites(shell, source, staging, this.#rewrites, transfer);
    return true;
  }

  async #receiveBatches(shell: Shell, files: Entry[]): Promise<boolean> {
    const { source, staging } = this.#received;
    for (const batch of batchesFor(source, files)) {
      const packed = await packFiles(shell, this.#received, batch, (file, { header, body }) => {
        Object.assign(file, { size: header.size, mtime: header.mtime ?? file.mtime });
        return staging.addFile(file, under(source, file.path), (incoming) => incoming.take(body));
      });
      if (packed === 'failed') return false;
      if (packed === 'unwatched') this.#isSteady = false;
    }
    return true;
  }

  async #receiveFile(file: Entry, kept: number): Promise<void> {
    const { route, source, staging, transfer } = this.#received;
    const { runner, shell } = route;
    const path = under(source, file.path);
    const fill: Parameters<typeof staging.addFile>[2] = async (incoming) => {
      if (kept > 0 && kept === file.size) return;
      // It may have been rewritten since its start was compared.
      if (kept > 0 && shell) this.#rewrites.doubt(file);
      if (shell) {
        if (!(await streamFile(shell, incoming))) this.#isSteady = false;
        return;
      }
      const { sftp: shared } = await overSftp(route, transfer);
      const extra = await extraLanesFor(runner, file.size - kept);
      const wanted = {
        path,
        mode: 'r',
        extra,
        like: file,
        shared,
        signal: transfer.signal,
      } as const;
      await withLanes(runner, wanted, (lanes) =>
        receiveOverLanes(lanes, incoming, file, this.#rewrites),
      );
    };
    await staging.addFile(file, path, fill, kept);
  }

  /** For each file of which an earlier try brought the start, as the host has it now: how many bytes. */
  async #keptOf(files: Entry[]): Promise<Map<Entry, number>> {
    const { route, source, staging, transfer } = this.#received;
    const { shell } = route;
    const kept = new Map<Entry, number>();
    const whole: Entry[] = [];
    for (const file of files) {
      const earlier = staging.earlierAt(file.path);
      if (!earlier?.length || earlier.length > file.size) continue;
      const { location, length, entry } = earlier;
      if (!shell) {
        // SFTP cannot hash. A second change within one second would leave the time as it was.
        const time = file.mtime.getTime();
        const isSettled = time < this.#rewrites.startedAt - CLOCK_SLACK_MS;
        if (isSettled && entry.size === file.size && entry.mtime.getTime() === time)
          kept.set(file, length);
      } else if (length === file.size) whole.push(file);
      else {
        const [theirs, ours] = await Promise.all([
          digestByShell(
            shell,
            source,
            [{ path: under(source, file.path), size: length }],
            transfer,
          ),
          digestOfPart(location, 0, length, transfer),
        ]);
        if (theirs === ours) kept.set(file, length);
      }
    }
    const locate = ({ path }: Entry): string => staging.earlierAt(path)?.location ?? '';
    const same = await agreeing(
      hashesOnHost(route.files, source, whole, transfer),
      hashesOf(whole, locate, transfer),
    );
    for (const file of same) kept.set(file, file.size);
    return kept;
  }
}
