import { startServer } from '@mcp-ssh/mcp-adapter';
import { tuneV8 } from './tune-v8.js';
import { parseFlags } from './flags.js';
import { HELP } from './help.js';
import { StderrLogger } from './logger.js';
import { loadSettings, SETTINGS_FLAGS } from './settings/load.js';
import { version } from './version.js';

const FLAGS = {
  ...SETTINGS_FLAGS,
  stdio: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

/** How long output may take to drain, and stray handles to close, before the process is ended. */
const EXIT_GRACE_MS = 500;

/** The default command: serves MCP on stdio until the client goes or a signal comes. */
export async function serve(args: string[]): Promise<number> {
  const flags = parseFlags({ args, options: FLAGS }).values;
  if (flags.help || flags.version) {
    process.stdout.write(flags.help ? HELP : `${version}\n`);
    return 0;
  }
  const { settings, file, warnings } = await loadSettings(flags, process.env);
  const logger = new StderrLogger(settings);
  const server = await startServer({
    input: process.stdin,
    output: process.stdout,
    settings,
    env: process.env,
    logger,
    protectedPaths: file === undefined ? [] : [file],
    version,
  });
  tuneV8();
  if (process.stdin.isTTY) {
    process.stderr.write(
      'mcp-ssh-tool is waiting for an MCP client on stdin. Add it to your client, or see --help. Ctrl-C quits.\n',
    );
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => void server.close());
  }
  // One failed operation must not take every other session and tunnel with it.
  process.on('uncaughtException', (error) => server.logger.error({ error }, 'Unexpected failure'));
  for (const warning of warnings) server.logger.warn({}, warning);
  server.logger.debug({ version, settingsFile: file }, 'Serving on stdio');

  await server.closed;
  process.stdin.destroy();
  await logger.flush();
  setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
  return 0;
}
