import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { Refusal } from '../../shared/refusal';
import type { KeychainSite } from './keychain';
import { StoredCredentials } from './stored-credentials';

const NAME = 'sealing-key';
const CIPHER = 'aes-256-gcm';
const BYTES = { key: 32, nonce: 12, tag: 16 };

export interface Sealed {
  sealed: string;
  keyRevision: string;
}

/** Seals the secrets that go into the store, with a key in the keychain or else in a private file. */
export class SealingKey {
  private readonly keeper: StoredCredentials;
  private making: Promise<unknown> | null = null;

  constructor(
    private readonly folder: string,
    site: KeychainSite,
  ) {
    this.keeper = new StoredCredentials(folder, site);
  }

  /** Null if there is no key. Never opens the keychain. */
  revision(): string | null {
    try {
      return this.keeper.revisionOf(NAME);
    } catch (error) {
      // A file that is damaged opens nothing, and the next seal says what to do about it.
      if (error instanceof Refusal) return null;
      throw error;
    }
  }

  /** The result opens only with the same `binding`. The first call makes the key. */
  async seal(secret: string, binding: string): Promise<Sealed> {
    if (this.revision() === null) {
      this.making ??= this.keeper
        .set(NAME, randomBytes(BYTES.key).toString('hex'))
        .finally(() => (this.making = null));
      await this.making.catch((error: unknown) => Promise.reject(this.unavailable(error)));
    }
    const [key, keyRevision] = [await this.read(), this.revision()];
    if (key === null || keyRevision === null) throw this.unavailable(null);
    const nonce = randomBytes(BYTES.nonce);
    const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(binding));
    const text = Buffer.concat([cipher.update(secret), cipher.final()]);
    const sealed = Buffer.concat([nonce, cipher.getAuthTag(), text]).toString('base64');
    return { sealed, keyRevision };
  }

  /** Null if it was sealed with another key or binding, or has been changed. */
  async open(sealed: string, binding: string): Promise<string | null> {
    const key = await this.read();
    if (key === null) return null;
    const bytes = Buffer.from(sealed, 'base64');
    const textStart = BYTES.nonce + BYTES.tag;
    try {
      const nonce = bytes.subarray(0, BYTES.nonce);
      const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: BYTES.tag });
      decipher.setAAD(Buffer.from(binding)).setAuthTag(bytes.subarray(BYTES.nonce, textStart));
      return Buffer.concat([
        decipher.update(bytes.subarray(textStart)),
        decipher.final(),
      ]).toString();
    } catch {
      // Node tells these causes apart no better.
      return null;
    }
  }

  private async read(): Promise<Buffer | null> {
    const stored = await this.keeper.get(NAME).catch((error: unknown) => {
      throw this.unavailable(error);
    });
    if (stored === null) return null;
    const key = Buffer.from(stored.secret, 'hex');
    if (key.length !== BYTES.key) throw this.unavailable(null);
    return key;
  }

  /** The keeper's own remedies are about `lazy auth`, which cannot reach this key. */
  private unavailable(cause: unknown): Refusal {
    const isLocked = cause instanceof Refusal && cause.code === 'keychain_unavailable';
    const why = isLocked ? "the server's keychain does not give it" : 'its file cannot be used';
    return new Refusal(
      'sealing_key_unavailable',
      `lazy cannot get the key to the members' credentials, because ${why}.`,
      {
        next: `On the server, ${isLocked ? 'unlock the keychain' : 'repair that folder'}. Or move the folder away, and have each member connect theirs again.`,
        files: [this.folder],
      },
    );
  }
}
