import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { resolveLocalPath } from '../config/local-path.js';
import type { HostSettings } from '../config/types.js';
import { messageOf } from '../errors.js';
import { Secret } from '../secret.js';
import { PrivateKey } from './private-key.js';
import { parsePublicLine } from './public-key.js';
import { Unusable, type Credentials } from './types.js';

const DEFAULT_KEYS = ['id_ed25519', 'id_rsa', 'id_ecdsa', 'id_ed25519_sk', 'id_ecdsa_sk'];
const LARGEST_KEY_FILE = 1024 * 1024;

interface KeyringOptions extends Credentials {
  home: string;
  keyDirectory?: string | undefined;
}

/** A key that the caller, ssh config or a default names, and the files that lie beside it. */
export interface NamedKey {
  label: string;
  /** Its file, unless it was given as text. */
  path?: string;
  key: PrivateKey | Unusable;
  publicBlob: Buffer | undefined;
  certificate: Buffer | undefined;
}

/**
 * One destination's keys. Files are read for each login, but a key is decrypted only once. As with ssh
 * config, the reads are synchronous: they take far less than a trip through the thread pool.
 */
export class Keyring {
  readonly #settings: HostSettings;
  readonly #options: KeyringOptions;
  readonly #byText = new Map<string, PrivateKey>();

  constructor(settings: HostSettings, options: KeyringOptions) {
    this.#settings = settings;
    this.#options = options;
  }

  /** Inline, then by path, then ssh config's, or else the default keys that exist. */
  keys(): NamedKey[] {
    const { privateKey, privateKeyPath, keyDirectory = '~/.ssh' } = this.#options;
    const { identityFiles, defaultIdentities } = this.#settings;
    const named = [...(privateKeyPath ? [this.#absolute(privateKeyPath)] : []), ...identityFiles];
    const defaults = defaultIdentities
      ? DEFAULT_KEYS.map((name) => join(this.#absolute(keyDirectory), name))
      : [];
    const keys = [...new Set([...named, ...defaults])].flatMap(
      (path) => this.#load(path, named.includes(path)) ?? [],
    );
    if (!privateKey) return keys;
    const key = this.#parse(new Secret(privateKey).reveal());
    return [
      { label: 'inline key', key, publicBlob: key.publicBlob, certificate: undefined },
      ...keys,
    ];
  }

  /** Each `CertificateFile` by its path, with undefined for one that cannot be read. */
  certificates(): [string, Buffer | undefined][] {
    return this.#settings.certificateFiles.map((path) => [path, readPublic(path)]);
  }

  #load(path: string, named: boolean): NamedKey | undefined {
    const text = readKeyFile(path);
    const publicBlob = readPublic(`${path}.pub`);
    const certificate = readPublic(`${path}-cert.pub`);
    const label = `key ${path}`;
    if (typeof text === 'string') {
      const key = this.#parse(text);
      const hidden = key.encrypted || key.problem;
      const blob = key.publicBlob ?? (hidden ? publicBlob : undefined);
      return { label, path, key, publicBlob: blob, certificate };
    }
    if (!text && !named && !publicBlob) return undefined;
    const reason = text ? `it cannot be read (${text.problem})` : 'no such file';
    return { label, path, key: new Unusable(reason, `Check ${path}.`), publicBlob, certificate };
  }

  #parse(text: string): PrivateKey {
    const { passphrase } = this.#options;
    const key =
      this.#byText.get(text) ??
      new PrivateKey(text, passphrase ? new Secret(passphrase) : undefined);
    this.#byText.set(text, key);
    return key;
  }

  #absolute(path: string): string {
    return resolveLocalPath(path, { home: this.#options.home });
  }
}

/** Undefined if there is no such file. */
function readKeyFile(path: string): string | { problem: string } | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    // Reading a device or a pipe might never end.
    const isReadable = stats.isFile() && stats.size <= LARGEST_KEY_FILE;
    return isReadable ? readFileSync(path, 'utf8') : { problem: 'not a file of up to 1 MiB' };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

function readPublic(path: string): Buffer | undefined {
  const text = readKeyFile(path);
  return typeof text === 'string' ? parsePublicLine(text) : undefined;
}
