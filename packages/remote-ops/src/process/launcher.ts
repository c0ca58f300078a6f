import { abortError, unlessAborted, type Connection } from '@mcp-ssh/ssh-core';
import { checkRequest } from './check-request.js';
import { detectDialect, type DialectOptions } from './detect-dialect.js';
import { rethrowWithHint } from './not-sent.js';
import type { Dialect, Launched, LaunchRequest } from './types.js';

/** Sends commands over one connection in the host's dialect, which it finds out once. */
export class Launcher {
  readonly connection: Connection;
  readonly #options: DialectOptions;
  #dialect: Dialect | undefined;
  #detecting: Promise<Dialect> | undefined;

  constructor(connection: Connection, options: DialectOptions) {
    this.connection = connection;
    this.#options = options;
  }

  async launch(request: LaunchRequest): Promise<Launched> {
    checkRequest(request);
    const dialect = await this.dialect(request.signal).catch(rethrowWithHint);
    if (request.signal?.aborted) throw abortError(request.signal, 'starting the command');
    const launched = await dialect.launch(request).catch(rethrowWithHint);
    launched.started.catch(() => launched.channel.close());
    return launched;
  }

  noteJob(id: string, isRunning: boolean): void {
    this.#dialect?.noteJob?.(id, isRunning);
  }

  async dialect(signal: AbortSignal | undefined): Promise<Dialect> {
    // Another caller's probe may fail for a reason of its own, such as a cancel.
    while (this.#detecting) {
      await unlessAborted(Promise.allSettled([this.#detecting]), signal, 'starting a shell');
    }
    if (this.#dialect) return this.#dialect;
    this.#detecting = detectDialect(this.connection, this.#options, signal)
      .then((dialect) => (this.#dialect = dialect))
      .finally(() => (this.#detecting = undefined));
    return this.#detecting;
  }
}
