import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@mcp-ssh/test-lab';
import { against, OURS, race, type Contender, type Row } from '../measure.js';
import { ask, connectTo, rivalsFor } from '../rivals.js';
import type { Link, Stage } from '../stage.js';

type Direction = 'upload' | 'download';

export async function* transfers(stage: Stage): AsyncIterable<Row> {
  const near = await stage.link('loopback');
  const far = await stage.link('slow');
  for (const direction of ['upload', 'download'] as const) {
    yield await largeFile(stage, near, direction, 1.5);
    yield await largeFile(stage, far, direction, 0.5);
    yield await smallFiles(far, direction);
  }
}

async function largeFile(
  stage: Stage,
  link: Link,
  direction: Direction,
  limit: number,
): Promise<Row> {
  const { name, mcp, tool, warm, target } = link;
  const content = randomBytes(64 * 1024 * 1024);
  const rivals = await rivalsFor(target);
  const local = join(rivals[0]?.folder ?? scratchFolder(), 'large');
  const remote = join(target.remoteHome, 'large');
  const [source, copy] = direction === 'upload' ? [local, remote] : [remote, local];
  const check = (): void => {
    assert.ok(readFileSync(copy).equals(content));
    rmSync(copy);
  };
  writeFileSync(source, content, { mode: 0o644 });

  const ends = direction === 'upload' ? [local, `web1:${remote}`] : [`web1:${remote}`, local];
  const contenders: Record<string, Contender> = {
    [OURS]: {
      run: () =>
        mcp.call(`file_${direction}`, { host: 'web1', localPath: local, remotePath: remote }),
      check,
    },
    scp: { run: () => tool('scp', '-q', ...warm, ...ends), check },
  };
  // One of the others takes over half a minute, and on the slow link they take minutes.
  for (const rival of stage.isRecorded && name === 'loopback' ? rivals : []) {
    const client = await connectTo(rival);
    stage.onEnd(() => client.close());
    contenders[rival.name] = { run: () => ask(client, rival[direction](local, remote)), check };
  }
  // On loopback the page cache decides, and one round can take twice as long as the next, scp's too.
  const figures = await race(contenders, { rounds: name === 'loopback' ? 15 : 5 });
  rmSync(source);
  return against(`64 MiB ${direction}, ${name}`, figures, 'scp', limit);
}

async function smallFiles(
  { name, mcp, tool, warm, target }: Link,
  direction: Direction,
): Promise<Row> {
  const contents = Array.from({ length: 1000 }, () => randomBytes(2048));
  const local = join(scratchFolder(), 'tree');
  const remote = join(target.remoteHome, 'tree');
  const [source, copy] = direction === 'upload' ? [local, remote] : [remote, local];
  const fileIn = (root: string, index: number): string =>
    join(root, `part${index % 20}`, `${index}.dat`);
  contents.forEach((content, index) => {
    mkdirSync(join(fileIn(source, index), '..'), { recursive: true });
    writeFileSync(fileIn(source, index), content);
  });
  const check = (): void => {
    assert.ok(
      contents.every((content, index) => readFileSync(fileIn(copy, index)).equals(content)),
    );
    rmSync(copy, { recursive: true });
  };
  const pipeline =
    direction === 'upload'
      ? 'tar -C "$0/.." -c tree | ssh "$@" web1 tar -x'
      : 'ssh "$@" web1 tar -c tree | tar -C "$(dirname "$0")" -x';
  const figures = await race(
    {
      [OURS]: {
        run: () =>
          mcp.call(`file_${direction}`, { host: 'web1', localPath: local, remotePath: remote }),
        check,
      },
      'tar and ssh': { run: () => tool('sh', '-c', pipeline, local, ...warm), check },
    },
    { rounds: 7 },
  );
  rmSync(source, { recursive: true });
  return against(`1,000 files of 2 KB, ${direction}, ${name}`, figures, 'tar and ssh', 3);
}
