import { join } from 'node:path';
import {
  type CredentialKind,
  isCredentialName,
  NO_CREDENTIAL,
} from '../../shared/credential-variables';
import { Refusal } from '../../shared/refusal';
import { SecretFile } from './secret-file';

export interface Credential {
  kind: CredentialKind;
  secret: string;
}

/** The stored credentials that are in no keychain. */
export class CredentialFile {
  readonly path: string;
  private readonly file: SecretFile<Credential>;

  constructor(lazyHome: string) {
    this.path = join(lazyHome, 'credentials.json');
    this.file = new SecretFile(this.path, {
      holds: 'credentials',
      isEntry: isCredential,
      repair:
        'Repair that file, or move it away and store your credentials again with `lazy auth set`.',
    });
  }

  get(name: string): Credential | null {
    return this.file.read().get(name) ?? null;
  }

  /** Returns the kind that was stored. */
  set(name: string, secret: string, kind?: CredentialKind): CredentialKind {
    const credential = checkedCredential(name, secret, kind);
    this.file.write(this.file.read().set(name, credential));
    return credential.kind;
  }

  remove(name: string): boolean {
    return this.file.deleteEntry(name);
  }

  list(): { name: string; kind: CredentialKind }[] {
    return [...this.file.read()]
      .map(([name, { kind }]) => ({ name, kind }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }
}

/** Refuses a name or a secret that cannot be stored. */
export function checkedCredential(name: string, secret: string, kind?: CredentialKind): Credential {
  checkName(name);
  const trimmed = secret.trim();
  checkSecret(name, trimmed);
  return { kind: kind ?? kindOfSecret(trimmed), secret: trimmed };
}

export function isKind(value: unknown): value is CredentialKind {
  return value === 'api_key' || value === 'oauth';
}

export function kindOfSecret(secret: string): CredentialKind {
  return secret.startsWith('sk-ant-oat') ? 'oauth' : 'api_key';
}

/** Whether a secret can travel in an HTTP header. */
export function isHeaderSafe(secret: string): boolean {
  return /^[\x21-\x7e]{1,8192}$/.test(secret);
}

function checkName(name: string): void {
  if (isCredentialName(name) && name !== NO_CREDENTIAL) return;
  throw new Refusal(
    'invalid_credential_name',
    `A credential's name is up to 40 lower-case letters, digits, dots, hyphens and underscores. It is not "${NO_CREDENTIAL}", and not the key itself.`,
    { next: 'Give a name, and the key when asked for it.', command: 'lazy auth set anthropic' },
  );
}

function checkSecret(name: string, secret: string): void {
  if (isHeaderSafe(secret) && !/^["']/.test(secret)) return;
  throw new Refusal(
    'invalid_credential',
    secret === ''
      ? `The credential "${name}" is blank.`
      : `The credential "${name}" is too long, or has a quote, a space, a line break or another character that no key has.`,
    { next: 'Copy the key again, with nothing around it.', command: `lazy auth set ${name}` },
  );
}

function isCredential(value: unknown): value is Credential {
  const entry = value as Partial<Credential> | null;
  return isKind(entry?.kind) && typeof entry.secret === 'string' && isHeaderSafe(entry.secret);
}
