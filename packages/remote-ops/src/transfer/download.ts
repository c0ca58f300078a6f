import { statSync, type Stats } from 'node:fs';
import { join, sep } from 'node:path';
import { arrivedDamaged, sourceRewritten } from '../backends/errors.js';
import { Resumes } from '../backends/resumes.js';
import { PathTally } from '../changes/tally.js';
import type { PathCounts } from '../changes/types.js';
import { checkOptions } from '../check-options.js';
import { nameOf } from '../paths/paths.js';
import type { Runner } from '../process/runner.js';
import type { Comparison } from './compare.js';
import { compareContent, type Received } from './compare-content.js';
import { totalsOf, under } from './entries.js';
import { rewrittenInTree } from './errors.js';
import { describeTop, listMembers, startExclusions, type Origin } from './host-tree.js';
import { isMadeByKernel } from './incoming-file.js';
import { checkReplaceable } from './local/commit.js';
import { locally } from './local/errors.js';
import { compareWithLocal } from './local/existing.js';
import { digestOf } from './local/io.js';
import { childrenOf } from './local/on-disk.js';
import { Staging } from './local/staging.js';
import { checkNames } from './names.js';
import { Receiver } from './receive.js';
import { Rewrites } from './rewrites.js';
import { routeTo } from './route.js';
import { Transfer } from './transfer.js';
import {
  TRANSFER_OPTIONS,
  type DownloadResult,
  type Entry,
  type TransferOptions,
} from './types.js';

/** All of the source's entries, and what becomes of them. */
type Outcome = Pick<Comparison, 'added' | 'updated'> & { entries: Entry[] };

export async function download(
  runner: Runner,
  remotePath: string,
  localPath: string,
  options: TransferOptions,
): Promise<DownloadResult> {
  checkOptions(options, TRANSFER_OPTIONS);
  return Transfer.run(runner.connection, options, async (transfer) => {
    const given = transfer.confinement.resolve(localPath, 'write');
    const route = await routeTo(runner, transfer);
    const origin = { route, source: route.files.resolve(remotePath), transfer };
    const rewrites = new Rewrites();
    const top = await new Resumes(transfer.signal).run(() => describeTop(origin));
    const { type } = top;
    const destination = await locally(given, () => {
      const saysFolder = localPath.endsWith('/') || localPath.endsWith(sep);
      const goesInside = type === 'file' && (saysFolder || look(given)?.isDirectory());
      const path = goesInside ? inside(given, nameOf(origin.source), transfer) : given;
      // Refuses now what would be refused after all of the content had come.
      const old = look(path);
      if (old) checkReplaceable(path, old, type, transfer);
      return path;
    });
    if (type === 'directory') await startExclusions(origin, remotePath);

    const outcome = await locally(destination, () =>
      options.dryRun
        ? foresee(origin, top, destination)
        : fetch(origin, top, destination, rewrites),
    );
    const isVerified = transfer.verify && type === 'file' && !options.dryRun;
    const sha256 = isVerified ? await digestOf([destination], transfer) : undefined;
    return { destination, ...totalsOf(outcome.entries), sha256, ...countsOf(outcome, destination) };
  });
}

async function foresee(origin: Origin, top: Entry, destination: string): Promise<Outcome> {
  const entries = [top, ...(top.type === 'directory' ? await listMembers(origin) : [])];
  origin.transfer.warnOfExclusions();
  origin.transfer.throwIfFailed();
  return { entries, ...(await compareWithLocal(origin, entries, destination)) };
}

async function fetch(
  origin: Origin,
  top: Entry,
  destination: string,
  rewrites: Rewrites,
): Promise<Outcome> {
  const { source, transfer } = origin;
  const isNew = top.type === 'directory' && holdsNothing(destination);
  let same: Entry[] = [];
  const outcome = await Staging.receive(destination, transfer, async (staging) => {
    const received = { ...origin, staging };
    const receiver = new Receiver(received, destination, rewrites);
    await receiver.receive(top, isNew);
    same = receiver.same;
    await new Resumes(transfer.signal).run(async () => {
      if (!isMadeByKernel(source)) await reportRewrites(received, rewrites);
      if (!transfer.verify) return;
      await compareContent(received, staging.files, ({ path }, error) => {
        if (error instanceof Error) throw error;
        throw arrivedDamaged(under(source, path), 'SHA-256');
      });
    });
  });
  return { ...outcome, entries: outcome.entries.concat(same) };
}

function countsOf(outcome: Outcome, destination: string): PathCounts & { changed: boolean } {
  const tally = new PathTally();
  for (const fate of ['added', 'updated'] as const)
    tally.add(
      fate,
      outcome[fate].map(({ path }) => join(destination, path)),
    );
  return { changed: outcome.added.length + outcome.updated.length > 0, ...tally.counts() };
}

function holdsNothing(folder: string): boolean {
  const [first] = look(folder) ? childrenOf(folder) : [];
  return first === undefined;
}

function look(path: string): Stats | undefined {
  return statSync(path, { throwIfNoEntry: false });
}

function inside(folder: string, name: string, { confinement }: Transfer): string {
  checkNames(name, process.platform === 'win32');
  return confinement.resolve(join(folder, name), 'write');
}

/** With `skipErrors` it is a warning, or one busy file would keep all the others from ever arriving. */
async function reportRewrites(received: Received, { certain, possible }: Rewrites): Promise<void> {
  const report = ({ path }: Entry): void => {
    if (path === '') throw sourceRewritten(received.source);
    if (!received.transfer.skipErrors) throw rewrittenInTree(under(received.source, path));
    received.transfer.warn(`${path} changed while it was read, so its copy may mix old and new`);
  };
  certain.forEach(report);
  const toCompare = [...possible].filter(({ size }) => size > 0);
  if (toCompare.length > 0) await compareContent(received, toCompare, report);
}
