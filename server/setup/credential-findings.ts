import { describeSource, NO_CREDENTIAL } from '../../shared/credential-variables';
import { resolveProfile } from '../agents/profiles';
import type { RegistryConfig } from '../config/registry-tables';
import type { Config } from '../config/schema';
import type { Credentials, CredentialUser } from '../proxy/credentials';
import { servedRegistries } from '../runner/company-network';
import type { Store } from '../store/store';
import { type Depth, type Finding, ok, warning } from './finding';

export async function credentialFinding(
  store: Store,
  config: Config,
  credentials: Credentials,
  depth: Depth,
): Promise<Finding> {
  const profile = resolveProfile(config, { agent: null, type: 'task' });
  if (profile.credential === null) return ok(`The agent "${profile.name}" needs none`);
  const isOwn = ({ name }: { name: string }): boolean => name === profile.credential;
  // Only what the server's own terminal sets going would miss it.
  if (store.members.isTeam() && !credentials.describe().some(isOwn)) {
    return ok(
      `Each member connects their own ${profile.credential}, for the agent "${profile.name}"`,
    );
  }
  const found = await presenceOf(credentials, profile.credential, profile.name, depth);
  return ok(`${found}, for the agent "${profile.name}"`);
}

export async function registryFinding(
  { name, url, credential = NO_CREDENTIAL }: RegistryConfig,
  config: Config,
  credentials: Credentials,
  depth: Depth,
): Promise<Finding> {
  if (servedRegistries(config).length === 0) {
    return warning(`${name} is not served, because runner.network is "none".`, {
      next: 'Use "proxied". With proxy.policy.egress_allowlist = ["nothing.invalid"], tasks reach only registries.',
    });
  }
  if (credential === NO_CREDENTIAL) return ok(`${name} at ${url}, without a credential`);
  const found = await presenceOf(credentials, credential, { registry: name }, depth);
  return ok(`${name} at ${url}, with ${found}`);
}

async function presenceOf(
  credentials: Credentials,
  name: string,
  user: CredentialUser,
  depth: Depth,
): Promise<string> {
  const found = credentials.requirePresent(name, user);
  // An editor makes quick runs unasked, and those must not bring up a keychain's prompt.
  if (depth === 'full') await credentials.require(name, user);
  return `${name} (${describeSource(found)})`;
}
