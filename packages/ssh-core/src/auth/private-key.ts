import { createHash, createPrivateKey, sign, type KeyObject } from 'node:crypto';
import type { ParsedKey } from 'ssh2';
import { messageOf } from '../errors.js';
import type { Secret } from '../secret.js';
import { encode } from './encoding.js';
import { describeKeyText, type KeyText } from './key-text.js';
import { MOST_ASKINGS } from './person.js';
import { Unusable } from './types.js';

const HASHES: Record<string, string> = {
  'rsa-sha2-512': 'sha512',
  'rsa-sha2-256': 'sha256',
  'ssh-rsa': 'sha1',
  'ecdsa-sha2-nistp256': 'sha256',
  'ecdsa-sha2-nistp384': 'sha384',
  'ecdsa-sha2-nistp521': 'sha512',
};

interface OpenedKey {
  blob: Buffer;
  /** Returns an SSH signature blob. */
  sign(data: Buffer, algorithm: string): Buffer;
}

/**
 * The keys that some connection still holds open, by a hash of their text and passphrase. A fleet
 * would otherwise decrypt one key for each host.
 */
const openKeys = new Map<string, WeakRef<Promise<OpenedKey>>>();
const forgetting = new FinalizationRegistry<string>((id) => {
  if (!openKeys.get(id)?.deref()) openKeys.delete(id);
});

/** A private key that is decrypted at most once, since that blocks the event loop. */
export class PrivateKey {
  readonly #key: KeyText;
  #passphrase: Secret | undefined;
  #opened: Promise<OpenedKey> | undefined;

  constructor(text: string, passphrase: Secret | undefined) {
    this.#key = describeKeyText(text);
    this.#passphrase = passphrase;
  }

  get encrypted(): boolean {
    return this.#key.encrypted;
  }

  /** The public half, if the format shows it without a passphrase. */
  get publicBlob(): Buffer | undefined {
    return this.#key.publicBlob;
  }

  /** Why the key cannot sign, whatever its passphrase. */
  get problem(): Unusable | undefined {
    return this.#key.problem;
  }

  /** Whether it needs a passphrase, and has been given none. */
  get locked(): boolean {
    return this.encrypted && !this.#passphrase;
  }

  /** Where the passphrase is missing or wrong, `ask` gives another, or `undefined` to give up. */
  async open(ask: () => Promise<Secret | undefined>): Promise<OpenedKey> {
    for (let tries = 0; ; tries++) {
      try {
        return await (this.#opened ??= this.#openOrShare());
      } catch (error) {
        const typed = this.encrypted && !this.problem && tries < MOST_ASKINGS && (await ask());
        if (!typed) throw error;
        this.#passphrase = typed;
        this.#opened = undefined;
      }
    }
  }

  #openOrShare(): Promise<OpenedKey> {
    if (this.problem) throw this.problem;
    if (this.locked) throw noPassphrase();
    const inputs = JSON.stringify([this.#key.text, this.#passphrase?.reveal()]);
    const id = createHash('sha256').update(inputs).digest('base64');
    const shared = openKeys.get(id)?.deref();
    if (shared) return shared;
    const opened = this.#open();
    openKeys.set(id, new WeakRef(opened));
    forgetting.register(opened, id);
    return opened;
  }

  async #open(): Promise<OpenedKey> {
    try {
      const parsed = await this.#parse();
      const key = createPrivateKey(parsed.getPrivatePEM());
      return {
        blob: parsed.getPublicSSH(),
        sign: (data, algorithm) => encode(algorithm, signature(key, data, algorithm)),
      };
    } catch (error) {
      if (!this.encrypted) throw damaged(error);
      throw new Unusable('the passphrase is wrong', 'Check the passphrase.');
    }
  }

  async #parse(): Promise<ParsedKey> {
    const passphrase = this.encrypted ? this.#passphrase?.reveal() : undefined;
    const { text, format } = this.#key;
    const { default: ssh2 } = await import('ssh2');
    const parsed =
      format === 'pkcs8'
        ? ssh2.utils.parseKey(await fromPkcs8(text, passphrase))
        : ssh2.utils.parseKey(text, passphrase);
    const [key] = [parsed].flat();
    if (key === undefined || key instanceof Error) throw key ?? new Error('it holds no key');
    return key;
  }
}

/** Node decrypts PKCS#8, and sshpk rewrites it in the OpenSSH format, which ssh2 reads. */
async function fromPkcs8(key: string, passphrase: string | undefined): Promise<string> {
  const plain = createPrivateKey({ key, passphrase }).export({ type: 'pkcs8', format: 'pem' });
  const { default: sshpk } = await import('sshpk');
  return sshpk.parsePrivateKey(plain, 'pem').toString('openssh');
}

function signature(key: KeyObject, data: Buffer, algorithm: string): Buffer {
  try {
    const signed = sign(HASHES[algorithm], data, { key, dsaEncoding: 'ieee-p1363' });
    if (key.asymmetricKeyType !== 'ec') return signed;
    const half = signed.length / 2;
    return encode(mpint(signed.subarray(0, half)), mpint(signed.subarray(half)));
  } catch (error) {
    throw damaged(error);
  }
}

export function noPassphrase(): Unusable {
  return new Unusable(
    'it is encrypted, and no passphrase was given',
    'Give the passphrase, or load the key into the agent with `ssh-add`.',
  );
}

function damaged(error: unknown): Unusable {
  return new Unusable(`it is damaged (${messageOf(error)})`, 'Check that the key is whole.');
}

/** An unsigned number in the fewest bytes that leave its top bit clear. */
function mpint(number: Buffer): Buffer {
  const digits = number.subarray(number.findIndex((byte) => byte !== 0));
  return digits.readUInt8() < 0x80 ? digits : Buffer.concat([Buffer.of(0), digits]);
}
