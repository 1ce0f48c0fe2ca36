import { createHash, randomBytes } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { CredentialKind, CredentialPlace } from '../../shared/credential-variables';
import { messageOf, Refusal } from '../../shared/refusal';
import { checkedCredential, type Credential, CredentialFile, isKind } from './credential-file';
import { findKeychain, type Keychain, type KeychainSite } from './keychain';
import { makePrivateFolder } from './layout';
import { SecretFile } from './secret-file';

export interface StoredCredential {
  name: string;
  kind: CredentialKind;
  source: 'stored';
  keptIn: CredentialPlace;
}

export interface StoringOutcome {
  name: string;
  kind: CredentialKind;
  keptIn: CredentialPlace;
  /** Why a keychain that is there was not used. */
  keychainFault: string | null;
}

/** What is known of a keychain's entry without opening the keychain. */
interface IndexEntry {
  kind: CredentialKind;
  account: string;
  /** New with each secret, so that every daemon knows when to read it again. */
  revision: string;
}

const NO_KEYCHAIN = 'this process has none: it has no desktop session, or LAZY_KEYCHAIN is off';

/** What `lazy auth` stored for all of this user's projects, in the keychain or else in the file. */
export class StoredCredentials {
  private readonly file: CredentialFile;
  /** A file of its own, since an older lazy takes an entry without a secret for damage. */
  private readonly index: SecretFile<IndexEntry>;
  private readonly secrets = new Map<string, { revision: string; secret: Promise<string> }>();
  private lastChange: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly lazyHome: string,
    private readonly site: KeychainSite,
  ) {
    this.file = new CredentialFile(lazyHome);
    this.index = new SecretFile(join(lazyHome, 'keychain.json'), {
      holds: 'credentials',
      isEntry: isIndexEntry,
      repair: 'Delete that file, and store your credentials again with `lazy auth set`.',
    });
  }

  get paths(): string[] {
    return [this.file.path, this.index.path];
  }

  /** Never opens the keychain. */
  list(): StoredCredential[] {
    const inFile = this.file.list().map((entry) => ({ ...entry, keptIn: 'file' as const }));
    const inKeychain = [...this.index.read()]
      .filter(([name]) => !inFile.some((entry) => entry.name === name))
      .map(([name, { kind }]) => ({ name, kind, keptIn: 'keychain' as const }));
    return [...inFile, ...inKeychain]
      .map((entry) => ({ ...entry, source: 'stored' as const }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  /** The file wins: it has a name that the keychain has too only if an older lazy stored it since. */
  async get(name: string): Promise<Credential | null> {
    const inFile = this.file.get(name);
    if (inFile !== null) return inFile;
    const entry = this.index.read().get(name);
    if (entry === undefined) return null;
    try {
      return { kind: entry.kind, secret: await this.secretOf(name, entry) };
    } catch (error) {
      throw new Refusal(
        'keychain_unavailable',
        `The credential "${name}" cannot be read from the keychain, because ${messageOf(error)}.`,
        {
          next: 'Unlock the keychain, and restart the daemon if it began outside your desktop session. Or store the credential again.',
          command: `lazy auth set ${name}`,
        },
      );
    }
  }

  /** Changes with the secret, and gives nothing of it away. Never opens the keychain. */
  revisionOf(name: string): string | null {
    const inFile = this.file.get(name);
    return inFile === null ? (this.index.read().get(name)?.revision ?? null) : digestOf(inFile);
  }

  set(name: string, secret: string, kind?: CredentialKind): Promise<StoringOutcome> {
    return this.inTurn(async () => {
      const credential = checkedCredential(name, secret, kind);
      // A damaged file is refused before anything is changed.
      this.list();
      const keychain = findKeychain(this.site);
      const keychainFault = keychain && (await this.tryKeychain(keychain, name, credential));
      const keptIn = keychain !== null && keychainFault === null ? 'keychain' : 'file';
      if (keptIn === 'keychain') {
        this.file.remove(name);
      } else {
        this.file.set(name, credential.secret, credential.kind);
      }
      return { name, kind: credential.kind, keptIn, keychainFault };
    });
  }

  remove(name: string): Promise<boolean> {
    return this.inTurn(async () => {
      const entry = this.index.read().get(name);
      // A playground, or a copy of a home, names entries that are another home's to remove.
      if (entry?.account === this.accountOf(name)) await this.removeFromKeychain(name);
      this.secrets.delete(name);
      return [this.index.deleteEntry(name), this.file.remove(name)].includes(true);
    });
  }

  /** Read once for each revision, so a keychain that locks itself later stops no work. */
  private secretOf(name: string, { account, revision }: IndexEntry): Promise<string> {
    const known = this.secrets.get(name);
    if (known?.revision === revision) return known.secret;
    const secret = this.requireKeychain().read(account);
    this.secrets.set(name, { revision, secret });
    secret.catch(() => this.secrets.delete(name));
    return secret;
  }

  /** Says why it failed, or gives null. */
  private async tryKeychain(
    keychain: Keychain,
    name: string,
    { kind, secret }: Credential,
  ): Promise<string | null> {
    let account: string;
    try {
      makePrivateFolder(this.lazyHome);
      account = this.accountOf(name);
      await keychain.write(account, secret);
      // macOS's program can report success for a command that failed.
      if ((await keychain.read(account)) !== secret) return 'it did not keep the secret';
    } catch (error) {
      return messageOf(error);
    }
    const revision = randomBytes(8).toString('hex');
    this.index.write(this.index.read().set(name, { kind, account, revision }));
    this.secrets.set(name, { revision, secret: Promise.resolve(secret) });
    return null;
  }

  private async removeFromKeychain(name: string): Promise<void> {
    try {
      await this.requireKeychain().remove(this.accountOf(name));
    } catch (error) {
      throw new Refusal(
        'keychain_unavailable',
        `The credential "${name}" cannot be removed from the keychain, because ${messageOf(error)}.`,
        {
          next: `Unlock the keychain and try again from your desktop session. If that keychain is gone, take "${name}" out of ${this.index.path}.`,
          files: [this.index.path],
        },
      );
    }
  }

  private requireKeychain(): Keychain {
    const keychain = findKeychain(this.site);
    if (keychain === null) throw new Error(NO_KEYCHAIN);
    return keychain;
  }

  private accountOf(name: string): string {
    const home = existsSync(this.lazyHome) ? realpathSync(this.lazyHome) : this.lazyHome;
    return `${name}@${createHash('sha256').update(home).digest('hex').slice(0, 16)}`;
  }

  private inTurn<T>(change: () => Promise<T>): Promise<T> {
    const result = this.lastChange.then(change);
    this.lastChange = Promise.allSettled([result]);
    return result;
  }
}

export function digestOf({ secret }: Credential): string {
  return createHash('sha256').update(secret).digest('hex').slice(0, 12);
}

function isIndexEntry(value: unknown): value is IndexEntry {
  const entry = value as Partial<IndexEntry> | null;
  return (
    isKind(entry?.kind) &&
    typeof entry.revision === 'string' &&
    typeof entry.account === 'string' &&
    /^\w[\w.@-]*$/.test(entry.account)
  );
}
