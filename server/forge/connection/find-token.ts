import { createHash } from 'node:crypto';
import { describeSource, isCredentialName } from '../../../shared/credential-variables';
import { ENTERPRISE_TOKEN_VARIABLES, FORGE_TOKEN_VARIABLES } from '../../../shared/forge-tokens';
import { isHeaderSafe } from '../../home/credential-file';
import type { StoredCredentials } from '../../home/stored-credentials';
import { ForgeFailure } from '../drivers/forge-failure';
import { FORGE_CLIS, tokenOfCli } from './forge-cli';
import { type ForgeLocation, isLoopback } from './locate';

export interface TokenSources {
  storedCredentials: Pick<StoredCredentials, 'get' | 'list'>;
  env: NodeJS.ProcessEnv;
}

export interface ForgeToken {
  secret: string;
  /** Completes "the token …", such as "from the daemon's GH_TOKEN". */
  source: string;
  /** What `lazy auth set` has to be given to replace it. */
  name: string;
}

/** Looks afresh each time, so a token that was just stored or renewed is the one used. */
export async function findToken(
  { storedCredentials, env }: TokenSources,
  location: ForgeLocation,
): Promise<ForgeToken> {
  const { names, variables } = placesOf(location);
  const listed = storedCredentials.list();
  for (const name of names) {
    const entry = listed.find((each) => each.name === name);
    const stored = entry && (await storedCredentials.get(name));
    if (stored)
      return { secret: stored.secret, source: `${describeSource(entry)} as "${name}"`, name };
  }

  const name = names.at(-1) ?? location.kind;
  const variable = variables.find((each) => env[each]?.trim());
  if (variable !== undefined) {
    const secret = env[variable]?.trim() ?? '';
    if (isHeaderSafe(secret)) return { secret, source: describeSource({ source: variable }), name };
    const fault = `${variable} has a space, a line break or another character that no token has.`;
    throw noToken(fault, 'Store the token alone; a stored one wins over the variable.', name);
  }

  const cli = FORGE_CLIS[location.kind];
  const secret = cli && (await tokenOfCli(cli, location.host, env));
  if (secret) return { secret, source: `from ${cli.program}`, name };

  const signIn = cli
    ? ` sign in with \`${cli.program} auth login --hostname ${location.host}\`,`
    : '';
  throw noToken(
    `lazy has no token for ${location.host}.`,
    `Store one,${signIn} or restart the daemon with ${variables.join(' or ')} set.`,
    name,
  );
}

/** A token that is stored under the host's name comes first, for whoever uses two forges of a kind. */
function placesOf({ kind, host, apiUrl }: ForgeLocation): {
  names: string[];
  variables: readonly string[];
} {
  const own = nameOfHost(host);
  if (kind !== 'github' || host === 'github.com') {
    return { names: [own, kind], variables: FORGE_TOKEN_VARIABLES[kind] };
  }
  // What is stored as `github` may well be for github.com, so it does not leave this machine.
  const names = isLoopback(new URL(apiUrl).hostname) ? [own, kind] : [own];
  return { names, variables: ENTERPRISE_TOKEN_VARIABLES };
}

function nameOfHost(host: string): string {
  const name = host.replace(':', '_');
  if (isCredentialName(name)) return name;
  return `forge-${createHash('sha256').update(host).digest('hex').slice(0, 16)}`;
}

function noToken(message: string, next: string, name: string): ForgeFailure {
  return new ForgeFailure('forge_token_missing', message, {
    next,
    command: `lazy auth set ${name}`,
    action: { title: 'Store the token', method: 'lazy/auth/set', params: { name } },
  });
}
