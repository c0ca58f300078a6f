import { checkOptions } from '../check-options.js';
import type { Abortable } from '../deadline.js';
import { listAliases } from './aliases.js';
import { canonicalize, canonicalizeMode, normalizeHostname } from './canonical-name.js';
import { checkHostname, checkPort, checkUsername, parseDestination } from './destination.js';
import { Evaluation } from './evaluation.js';
import { describeLocalSide, type LocalSide } from './local-side.js';
import { runMatchCommand } from './match-exec.js';
import { Options } from './options.js';
import { settingsFrom } from './settings.js';
import { Sources } from './sources.js';
import type { DestinationOverrides, HostSettings, SshConfigOptions } from './types.js';

export const CONFIG_OPTIONS = {
  home: 'string',
  configFile: 'string',
  systemConfigFile: ['string', 'boolean'],
  agentSocket: ['string', 'boolean'],
  environment: 'object',
} as const;
const OVERRIDES = { username: 'string', port: 'number', hostname: 'string' } as const;
const MOST_REMEMBERED = 32;

interface Lookup {
  settings: HostSettings;
  evaluation: Evaluation;
}

/**
 * OpenSSH's client configuration. Every call sees the files as they are at that moment, and parses
 * only those that changed. A mistake in them is `EBADREQ`, with the file and the line.
 */
export class SshConfig {
  readonly #local: LocalSide;
  readonly #sources: Sources;
  /** A server looks its host up for every call, which was a large part of a warm command's time. */
  readonly #recent = new Map<string, Lookup>();

  constructor(options: SshConfigOptions = {}) {
    checkOptions(options, CONFIG_OPTIONS);
    this.#local = describeLocalSide(options);
    this.#sources = new Sources(this.#local);
  }

  /**
   * The settings for an alias or `[user@]name[:port]`. This runs no command and asks no name
   * server, so a block that depends on `Match exec` is left out, and `undecided` says so.
   */
  async resolve(destination: string, overrides: DestinationOverrides = {}): Promise<HostSettings> {
    checkOptions(overrides, OVERRIDES);
    const { username, port, hostname } = overrides;
    const key = JSON.stringify({ destination, username, port: port?.toString(), hostname });
    let lookup = this.#recent.get(key);
    if (!lookup?.evaluation.isCurrent()) {
      lookup = await this.#resolve(destination, overrides, undefined);
      if (this.#recent.size >= MOST_REMEMBERED) this.#recent.clear();
      this.#recent.set(key, lookup);
    }
    return structuredClone(lookup.settings);
  }

  /** As `resolve`, and also runs `Match exec` and applies `CanonicalizeHostname`, as ssh does. */
  async resolveForConnect(
    destination: string,
    options: DestinationOverrides & Abortable = {},
  ): Promise<HostSettings> {
    checkOptions(options, { ...OVERRIDES, signal: 'signal' });
    const { signal, ...overrides } = options;
    return (await this.#resolve(destination, overrides, { signal })).settings;
  }

  /** The aliases, without patterns, each once. This runs no command. */
  listHosts(): Promise<string[]> {
    const { tokenValues } = new Options({ host: '' }, this.#local);
    return Promise.resolve().then(() => listAliases(this.#sources, tokenValues));
  }

  async #resolve(
    text: string,
    { username, port, hostname: given }: DestinationOverrides,
    connecting: Abortable | undefined,
  ): Promise<Lookup> {
    const destination = { ...parseDestination(text), hostname: given && checkHostname(given) };
    if (username !== undefined) destination.username = checkUsername(username);
    if (port !== undefined) destination.port = checkPort(port);

    const shell = this.#local.environment.SHELL;
    const options = new Options(destination, this.#local);
    const evaluation = new Evaluation(
      this.#sources,
      options,
      connecting && ((command) => runMatchCommand(command, { ...connecting, shell })),
    );
    await evaluation.pass(destination.host);

    const named = normalizeHostname(options.tokenValues.hostname);
    const hostname = connecting ? await canonicalize(named, options, connecting) : named;
    options.finalHostname = hostname;
    if (evaluation.wantsFinalPass || canonicalizeMode(options)) await evaluation.pass(hostname);
    const undecided = [
      ...(evaluation.isUndecided ? ['Match exec'] : []),
      ...(!connecting && canonicalizeMode(options) ? ['CanonicalizeHostname'] : []),
    ];
    const settings = { ...settingsFrom(options), ...(undecided.length > 0 && { undecided }) };
    return { settings, evaluation };
  }
}
