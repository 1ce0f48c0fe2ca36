import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type CredentialKind,
  isCredentialName,
  NO_CREDENTIAL,
} from '../../shared/credential-variables';
import { Refusal } from '../../shared/refusal';
import { errorCode } from './error-code';
import { replaceFile } from './replace-file';

export interface Credential {
  kind: CredentialKind;
  secret: string;
}

/** The credentials that `lazy auth` stored, for all of this user's projects. */
export class CredentialFile {
  readonly path: string;

  constructor(private readonly lazyHome: string) {
    this.path = join(lazyHome, 'credentials.json');
  }

  get(name: string): Credential | null {
    return this.read().get(name) ?? null;
  }

  /** Returns the kind that was stored. */
  set(name: string, secret: string, kind?: CredentialKind): CredentialKind {
    checkName(name);
    const trimmed = secret.trim();
    checkSecret(name, trimmed);
    const credential = { kind: kind ?? kindOfSecret(trimmed), secret: trimmed };
    this.write(this.read().set(name, credential));
    return credential.kind;
  }

  remove(name: string): boolean {
    const stored = this.read();
    if (!stored.delete(name)) return false;
    this.write(stored);
    return true;
  }

  list(): { name: string; kind: CredentialKind }[] {
    return [...this.read()]
      .map(([name, { kind }]) => ({ name, kind }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  private read(): Map<string, Credential> {
    let content: unknown;
    try {
      content = JSON.parse(readFileSync(this.path, 'utf8'));
    } catch (error) {
      const code = errorCode(error);
      if (code === 'ENOENT') return new Map();
      // The parser's own message quotes the file, so it goes no further.
      throw this.damaged(code === undefined ? 'is not valid JSON' : `cannot be read (${code})`);
    }
    if (!isStoredContent(content)) throw this.damaged('does not have the form that lazy writes');
    return new Map(Object.entries(content));
  }

  private write(stored: Map<string, Credential>): void {
    const text = `${JSON.stringify(Object.fromEntries(stored), null, 2)}\n`;
    try {
      mkdirSync(this.lazyHome, { recursive: true, mode: 0o700 });
      replaceFile(this.path, text, 0o600);
    } catch (error) {
      const code = errorCode(error);
      if (code === undefined) throw error;
      throw new Refusal('credentials_not_saved', `${this.path} cannot be written (${code}).`, {
        next: 'Check that its folder is yours and that the disk has room, then try again.',
        files: [this.path],
      });
    }
  }

  private damaged(cause: string): Refusal {
    return new Refusal('credentials_damaged', `${this.path} ${cause}.`, {
      next: 'Repair that file, or move it away and store your credentials again with `lazy auth set`.',
      files: [this.path],
    });
  }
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

function isStoredContent(content: unknown): content is Record<string, Credential> {
  if (typeof content !== 'object' || content === null || Array.isArray(content)) return false;
  return Object.values(content).every((entry: Partial<Credential> | null) => {
    const hasKind = entry?.kind === 'api_key' || entry?.kind === 'oauth';
    return hasKind && typeof entry.secret === 'string' && isHeaderSafe(entry.secret);
  });
}
