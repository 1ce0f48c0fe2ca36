import { CREDENTIAL_VARIABLES, type CredentialKind } from '../../shared/credential-variables';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import {
  type Credential,
  type CredentialFile,
  isHeaderSafe,
  kindOfSecret,
} from '../home/credential-file';

export type { Credential };

export interface CredentialDescription {
  name: string;
  kind: CredentialKind;
  /** `stored`, or the variable's name. */
  source: string;
}

/** The credentials that the daemon can see: stored ones first, then its own environment. */
export class Credentials {
  constructor(
    private readonly file: Pick<CredentialFile, 'get' | 'list'>,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  resolve(name: string): Credential | null {
    const stored = this.file.get(name);
    if (stored !== null) return stored;
    const found = this.fromEnvironment(name);
    if (found === null) return null;
    if (isHeaderSafe(found.secret)) return { kind: found.kind, secret: found.secret };
    throw new Refusal(
      'invalid_credential',
      `${found.variable} has a space, a line break or another character that no key has.`,
      { next: 'Store the key alone; a stored one wins over the variable.', command: store(name) },
    );
  }

  require(name: string, profileName: string): Credential {
    const credential = this.resolve(name);
    if (credential !== null) return credential;
    const variables = variablesOf(name).map(({ variable }) => variable);
    const alternative =
      variables.length > 0 ? `, or restart the daemon with ${variables.join(' or ')} set` : '';
    throw new Refusal(
      'missing_credential',
      `The agent profile "${profileName}" needs the credential "${name}", and lazy has none.`,
      {
        next: `Store it${alternative}.`,
        command: store(name),
        action: { title: 'Store the credential', method: 'lazy/auth/set', params: { name } },
      },
    );
  }

  /** What `resolve` would use for each name, without the secrets. */
  describe(): CredentialDescription[] {
    const described = this.file.list().map((entry) => ({ ...entry, source: 'stored' }));
    for (const name of Object.keys(CREDENTIAL_VARIABLES)) {
      const found = this.fromEnvironment(name);
      if (found === null || described.some((entry) => entry.name === name)) continue;
      described.push({ name, kind: found.kind, source: found.variable });
    }
    return described.sort((a, b) => a.name.localeCompare(b.name));
  }

  private fromEnvironment(name: string): (Credential & { variable: string }) | null {
    for (const { variable, kind } of variablesOf(name)) {
      const secret = this.env[variable]?.trim() ?? '';
      // A subscription's token is often exported under the API key's name.
      if (secret) return { variable, secret, kind: kind === 'oauth' ? kind : kindOfSecret(secret) };
    }
    return null;
  }
}

function variablesOf(name: string): (typeof CREDENTIAL_VARIABLES)[string] {
  return Object.hasOwn(CREDENTIAL_VARIABLES, name) ? (CREDENTIAL_VARIABLES[name] ?? []) : [];
}

function store(name: string): string {
  return `lazy auth set ${shellQuote(name)}`;
}
