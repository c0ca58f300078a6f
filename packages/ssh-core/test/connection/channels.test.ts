import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { freePort, labTransport, startOddServer, startSshd } from '@mcp-ssh/test-lab';
import { useTarget } from '@mcp-ssh/test-lab/vitest';
import { connect as connectTcp } from 'node:net';
import { describe, test } from 'vitest';
import {
  answerIn,
  configured,
  failureOf,
  finish,
  open,
  output,
  patient,
  run,
  started,
  startPeer,
} from '../support.js';

const target = useTarget(() => startSshd());

describe.concurrent('programs', () => {
  test('tells an exit from a signal', async (context) => {
    const connection = await open(context, target);
    context.expect(await run(connection, 'echo a; echo b >&2; exit 3')).toEqual({
      stdout: 'a\n',
      stderr: 'b\n',
      end: { kind: 'exited', code: 3 },
    });
    context
      .expect((await run(connection, 'kill -9 $$')).end)
      .toEqual({ kind: 'signalled', signal: 'SIGKILL' });
    const late = await run(connection, 'exec >&- 2>&-; sleep 0.1; exit 4');
    context.expect(late.end).toEqual({ kind: 'exited', code: 4 });
    // A running master does not tell what it is connected to.
    const software = labTransport === 'shared' ? '' : context.expect.stringMatching(/^OpenSSH/);
    context.expect(connection.link).toMatchObject({ software, forcedCommand: false });
  });

  test('carries more than a window of bytes both ways', async (context) => {
    const data = randomBytes(6 * 1024 * 1024);
    const channel = await (await open(context, target)).exec('cat');
    channel.stdin.end(data);
    channel.stderr.resume();
    context.expect((await buffer(channel.stdout)).equals(data)).toBe(true);
    context.expect(await channel.closed).toEqual({ kind: 'exited', code: 0 });
  });

  test('finishes writing to a program that has gone', async (context) => {
    const channel = await (await open(context, target)).exec('exit 2');
    channel.stdin.end(Buffer.alloc(6 * 1024 * 1024));
    await once(channel.stdin, 'finish');
    context.expect((await finish(channel)).end).toEqual({ kind: 'exited', code: 2 });
  });

  test('signals after stdin has ended', async (context) => {
    const channel = await (await open(context, target)).exec('cat; echo ready; exec sleep 60');
    channel.stdin.end();
    await once(channel.stdout, 'data');
    channel.signal('TERM');
    context.expect(await channel.exited).toEqual({ kind: 'signalled', signal: 'SIGTERM' });
  });

  test('runs a shell on a terminal that can be resized', async (context) => {
    const channel = await (await open(context, target)).shell({ pty: { cols: 80, rows: 24 } });
    channel.resize({ cols: 99, rows: 33 });
    channel.stdin.write('echo "$TERM $(stty size)"; exit\n');
    context.expect((await finish(channel)).stdout).toContain('xterm-256color 33 99');
  });

  test('ends both outputs on close, even if nobody reads them', async (context) => {
    const connection = await open(context, target);
    const channel = await connection.exec('yes');
    await connection.ping();
    channel.close();
    context.expect(await channel.closed).toEqual({ kind: 'no-status' });
    await context.expect
      .poll(() => channel.stdout.readableEnded && channel.stderr.readableEnded)
      .toBe(true);
    context.expect(await output(connection, 'echo next')).toBe('next\n');
  });

  test('refuses a command that would end the link', async (context) => {
    const connection = await open(context, target);
    context.expect((await failureOf(connection.exec('a\0b'))).code).toBe('EBADREQ');
    context.expect((await failureOf(connection.exec('x'.repeat(300_000)))).code).toBe('ELIMIT');
  });

  test('stays closed', async (context) => {
    const connection = await open(context, target);
    const channel = await connection.exec('cat');
    let calls = 0;
    connection.onClose(() => calls++);
    await Promise.all([connection.close(), connection.close()]);
    context.expect(calls).toBe(1);
    context.expect((await finish(channel)).end.kind).toBe('link-lost');
    context
      .expect(await failureOf(connection.exec('true')))
      .toMatchObject({ code: 'ECONN', message: context.expect.stringMatching(/closed/) });
    context.expect(await connection.execSpare('true')).toBeUndefined();
  });
});

describe.concurrent('odd servers', () => {
  test('says what was refused', async (context) => {
    const connection = await open(
      context,
      await started(context, startOddServer({ onSession: () => undefined })),
    );
    const refused = async (call) => (await failureOf(call)).details.refused;
    context.expect(await refused(connection.exec('true'))).toBe('exec');
    context.expect(await refused(connection.shell())).toBe('shell');
    context
      .expect(await refused(connection.exec('true', { pty: { cols: 1, rows: 1 } })))
      .toBe('pty');
  });

  test('reports a channel that closes with no status', async (context) => {
    const onSession = (session) => session.on('exec', (accept) => accept().end('bye'));
    const connection = await open(context, await started(context, startOddServer({ onSession })));
    context
      .expect(await run(connection, 'show'))
      .toMatchObject({ stdout: 'bye', end: { kind: 'no-status' } });
  });

  test('does not let a status pass cut-off output for the whole', async (context) => {
    let client;
    const server = await started(
      context,
      startOddServer({
        onConnection: (each) => (client = each),
        onSession: (session) => session.on('exec', (accept) => accept().exit(0)),
      }),
    );
    const channel = await (await open(context, server)).exec('show');
    context.expect(await channel.exited).toEqual({ kind: 'exited', code: 0 });
    client.end();
    context.expect(await text(channel.stderr)).toBe('');
    context.expect(await channel.exited).toMatchObject({ kind: 'link-lost' });
  });

  test('logs in again where a login allows one channel', async (context) => {
    const onConnection = (client) => client.once('session', (accept) => answerIn(accept()));
    const server = await started(context, startOddServer({ onConnection }));
    const connection = await open(context, server);
    const outputs = await Promise.all([1, 2, 3, 4].map(() => output(connection, 'echo in')));
    context.expect(outputs).toEqual(Array(4).fill('in\n'));
  });

  test('tries another channel when one closes before anything was started on it', async (context) => {
    let closes = 0;
    const onConnection = (client) =>
      client.on('session', (accept) => {
        const session = accept();
        if (closes++ < 2) return client._protocol.channelClose(session._chanInfo.outgoing.id);
        answerIn(session.on('pty', (grant) => grant()));
      });
    const connection = await open(
      context,
      await started(context, startOddServer({ onConnection })),
    );
    context.expect(await output(connection, 'echo in', { pty: { cols: 9, rows: 9 } })).toBe('in\n');
  });

  test('keeps running programs through a rekey', async (context) => {
    const server = await started(context, startSshd({ config: 'RekeyLimit 64K' }));
    const connection = await open(context, configured(server, patient));
    const { link } = connection;
    context.expect(await output(connection, 'head -c 1000000 /dev/zero')).toHaveLength(1_000_000);
    context.expect(connection.link).toBe(link);
  });
});

describe.concurrent('TCP', () => {
  const shout = (socket) => {
    let heard = '';
    socket.on('data', (chunk) => (heard += chunk)).on('end', () => socket.end(heard.toUpperCase()));
  };

  test('opens a stream whose directions end apart', async (context) => {
    const peer = await started(context, startPeer(shout));
    const connection = await open(context, target);
    const stream = await connection.openTcp('127.0.0.1', peer.port);
    context.expect(await text(stream.end('hello'))).toBe('HELLO');
    const error = await failureOf(connection.openTcp('127.0.0.1', await freePort()));
    context.expect(error).toMatchObject({
      code: 'ECONN',
      message: context.expect.stringMatching(/Connection refused|it was refused/),
    });
  });

  test('listens on the server until it is closed', async (context) => {
    const connection = await open(context, target);
    const listener = await connection.listenTcp(0, shout);
    const call = () =>
      text(connectTcp({ host: '127.0.0.1', port: listener.port, allowHalfOpen: true }).end('hi'));
    context.expect(await call()).toBe('HI');
    context
      .expect((await failureOf(connection.listenTcp(listener.port, shout))).details.refused)
      .toBe('listen');
    await listener.close();
    context.expect((await failureOf(call())).code).toBe('ECONNREFUSED');
  });

  test('gives up a picked port that another program has on IPv4', async (context) => {
    const [picked, cancelled] = [[], []];
    let next = 4000;
    const onConnection = (client) =>
      client
        .on('request', (accept, _reject, name, { bindAddr, bindPort }) => {
          const port = bindPort || next++;
          // Through a master there are trial binds too, at other addresses.
          if (bindAddr === 'localhost') (name === 'tcpip-forward' ? picked : cancelled).push(port);
          // OpenSSH wants no answer to a cancel.
          accept?.(port);
        })
        .on('tcpip', (accept, _reject, { destIP, destPort }) => {
          accept();
          if (destPort === picked[1] && destIP === '127.0.0.1')
            client.forwardOut('localhost', destPort, '127.0.0.1', 1, () => 0);
        });
    const server = await started(context, startOddServer({ onConnection }));
    let calls = 0;
    const listener = await (await open(context, server)).listenTcp(0, () => calls++);
    context.expect([picked, cancelled, calls]).toEqual([[4000, listener.port], [4000], 0]);
  });
});
