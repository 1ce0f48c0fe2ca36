import { isForgeToken } from './forge-tokens';

export type CredentialKind = 'api_key' | 'oauth';

const CREDENTIAL_KIND_NAMES: Record<CredentialKind, string> = {
  api_key: 'API key',
  oauth: 'subscription token',
};

export type CredentialPlace = 'keychain' | 'file' | 'team';

const PLACE_NAMES: Record<CredentialPlace, string> = {
  keychain: 'the keychain',
  file: 'credentials.json',
  team: "the team's store, encrypted",
};

/** The variables that can supply each credential that is not stored. The first one set wins. */
export const CREDENTIAL_VARIABLES: Record<string, { variable: string; kind: CredentialKind }[]> = {
  anthropic: [
    { variable: 'ANTHROPIC_API_KEY', kind: 'api_key' },
    { variable: 'CLAUDE_CODE_OAUTH_TOKEN', kind: 'oauth' },
  ],
  openai: [{ variable: 'OPENAI_API_KEY', kind: 'api_key' }],
  cursor: [{ variable: 'CURSOR_API_KEY', kind: 'api_key' }],
};

/** What a profile names in place of a credential when its endpoint needs none. */
export const NO_CREDENTIAL = 'none';

/** A key that was pasted in place of its name does not pass, so it is never shown as a name. */
export function isCredentialName(name: string): boolean {
  return /^[a-z0-9][a-z0-9._-]{0,39}$/.test(name) && !name.startsWith('sk-');
}

export function describeKind({ name, kind }: { name: string; kind: CredentialKind }): string {
  return isForgeToken(name) ? 'forge token' : CREDENTIAL_KIND_NAMES[kind];
}

/** Where a listed credential comes from, as every client says it. */
export function describeSource(listed: {
  source: string;
  keptIn?: CredentialPlace;
  isLost?: boolean;
}): string {
  if (listed.isLost) return 'unreadable, since the server has lost its key: connect it again';
  if (listed.source !== 'stored') return `from the daemon's ${listed.source}`;
  return `stored in ${PLACE_NAMES[listed.keptIn ?? 'file']}`;
}

/** What every client tells a member who could not start the default agent. */
export function describeMissing(names: readonly string[]): string {
  const quoted = names.map((name) => `"${name}"`).join(' and ');
  return `Your turns spend your own model credentials, and you have yet to connect ${quoted}.`;
}

/** What every client says when a keychain is there and would not take a credential. */
export function describeKeychainFault(fault: string): string {
  return `It is in ${PLACE_NAMES.file}. The keychain was not used, because ${fault}.`;
}
