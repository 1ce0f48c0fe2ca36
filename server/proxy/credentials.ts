import {
  CREDENTIAL_VARIABLES,
  type CredentialKind,
  type CredentialPlace,
} from '../../shared/credential-variables';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { type Credential, isHeaderSafe, kindOfSecret } from '../home/credential-file';
import { digestOf, type StoredCredentials } from '../home/stored-credentials';

export type { Credential };

export interface CredentialDescription {
  name: string;
  kind: CredentialKind;
  /** `stored`, or the variable's name. */
  source: string;
  keptIn?: CredentialPlace;
}

/** Who needs a credential: an agent profile's name, a fallback of one, or a registry. */
export type CredentialUser = string | { fallbackOf: string } | { registry: string };

/** One payer's credentials. Only `require` may open a keychain. */
export interface CredentialSource {
  require(name: string, user: CredentialUser): Promise<Credential>;
  requirePresent(name: string, user: CredentialUser): unknown;
  revisionOf(name: string): string | null;
}

/** The credentials that the daemon can see: stored ones first, then its own environment. */
export class Credentials implements CredentialSource {
  constructor(
    private readonly stored: Pick<StoredCredentials, 'get' | 'list' | 'revisionOf'>,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** It may have to wait for a keychain. */
  async resolve(name: string): Promise<Credential | null> {
    return (await this.stored.get(name)) ?? this.usableVariable(name);
  }

  async require(name: string, user: CredentialUser): Promise<Credential> {
    const credential = await this.resolve(name);
    if (credential === null) throw missingCredential(name, user);
    return credential;
  }

  /** Refuses what `require` would, but for a keychain's faults: it opens none. */
  requirePresent(name: string, user: CredentialUser): CredentialDescription {
    const found = this.describe().find((entry) => entry.name === name);
    if (found === undefined) throw missingCredential(name, user);
    if (found.source !== 'stored') this.usableVariable(name);
    return found;
  }

  /** Tells one secret from the next under the same name. It opens no keychain. */
  revisionOf(name: string): string | null {
    const variable = this.fromEnvironment(name);
    return this.stored.revisionOf(name) ?? (variable && digestOf(variable));
  }

  /** What `resolve` would use for each name, without the secrets. */
  describe(): CredentialDescription[] {
    const described: CredentialDescription[] = this.stored.list();
    for (const name of Object.keys(CREDENTIAL_VARIABLES)) {
      const found = this.fromEnvironment(name);
      if (found === null || described.some((entry) => entry.name === name)) continue;
      described.push({ name, kind: found.kind, source: found.variable });
    }
    return described.sort((a, b) => a.name.localeCompare(b.name));
  }

  private usableVariable(name: string): Credential | null {
    const found = this.fromEnvironment(name);
    if (found === null) return null;
    if (isHeaderSafe(found.secret)) return { kind: found.kind, secret: found.secret };
    throw new Refusal(
      'invalid_credential',
      `${found.variable} has a space, a line break or another character that no key has.`,
      { next: 'Store the key alone; a stored one wins over the variable.', command: store(name) },
    );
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

function missingCredential(name: string, user: CredentialUser): Refusal {
  const variables = variablesOf(name).map(({ variable }) => variable);
  const alternative =
    variables.length > 0 ? `, or restart the daemon with ${variables.join(' or ')} set` : '';
  return new Refusal(
    'missing_credential',
    `The ${describeUser(user)} needs the credential "${name}", and lazy has none.`,
    {
      next: `Store it${alternative}.`,
      command: store(name),
      action: { title: 'Store the credential', method: 'lazy/auth/set', params: { name } },
    },
  );
}

export function describeUser(user: CredentialUser): string {
  if (typeof user === 'string') return `agent profile "${user}"`;
  return 'registry' in user
    ? `registry "${user.registry}"`
    : `[[proxy.fallback]] of the agent profile "${user.fallbackOf}"`;
}

function variablesOf(name: string): (typeof CREDENTIAL_VARIABLES)[string] {
  return Object.hasOwn(CREDENTIAL_VARIABLES, name) ? (CREDENTIAL_VARIABLES[name] ?? []) : [];
}

function store(name: string): string {
  return `lazy auth set ${shellQuote(name)}`;
}
