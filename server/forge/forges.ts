import type { ForgeKind } from '../../shared/forge';
import { Refusal } from '../../shared/refusal';
import type { ConfigFile } from '../config/config-file';
import { detectRemote } from '../git/detect';
import { forgeAddress } from '../git/forge-address';
import { parseRemoteUrl, remoteUrls } from '../git/remote-address';
import type { RemoteLogin } from '../git/remote-git';
import type { Repository } from '../git/repository';
import type { Trust } from '../proxy/trust';
import { findToken, type ForgeToken, type TokenSources } from './connection/find-token';
import { type ForgeLocation, isForgeOrigin, locateForge } from './connection/locate';
import type { Forge } from './drivers/forge';
import { type ForgeNetwork, forgeNetwork } from './drivers/network';
import { driverFor } from './drivers/registry';

interface Collaborators extends TokenSources {
  configFile: ConfigFile;
  repository: Repository;
  trust: Trust;
}

export interface ForgeConnection {
  forge: Forge;
  /** The git remote. `Repository.remoteGit` signs in to it with the token when it has to. */
  remote: string;
  location: ForgeLocation;
  /** Completes "the token …". */
  tokenSource: string;
}

/** The user under which each forge takes a token as git's password. */
const GIT_USERS: Record<ForgeKind, string> = {
  github: 'x-access-token',
  gitlab: 'oauth2',
  gitea: 'oauth2',
};

/** The project's forge, as its settings, its remote and the user's tokens are now. */
export class Forges {
  private readonly network: ForgeNetwork;

  constructor(private readonly collaborators: Collaborators) {
    this.network = forgeNetwork(collaborators);
  }

  /** Null for the local driver. It dials nothing; `signal` ends the requests that follow. */
  async connect(signal?: AbortSignal): Promise<ForgeConnection | null> {
    const found = await this.locate();
    if (found === null) return null;
    const { location } = found;
    const token = await findToken(this.collaborators, location);
    const forge = await driverFor(location.kind, {
      apiUrl: location.apiUrl,
      repository: location.repository,
      token: token.secret,
      tokenRemedy: remedyFor(token),
      network: this.network,
      signal,
    });
    return { ...found, forge, tokenSource: token.source };
  }

  /** Null for the local driver. It needs no token. */
  async locate(): Promise<Pick<ForgeConnection, 'remote' | 'location'> | null> {
    const { configFile, repository } = this.collaborators;
    const { driver, git_remote, api_url } = configFile.read().config.remote;
    if (driver === 'local') return null;
    // A guess at a broken file could send the token to the wrong address.
    if (configFile.read().errors.length > 0) configFile.require();

    const remote = git_remote ?? (await detectRemote(repository));
    const isThere = remote !== null && (await repository.settings()).get(`remote.${remote}.url`);
    if (!isThere) {
      throw new Refusal(
        'unknown_remote',
        `remote.driver is "${driver}", but this repository has no remote${remote === null ? '' : ` named ${remote}`}.`,
        {
          next: 'Add the remote, set remote.git_remote to one that exists, or set remote.driver to "local".',
          command: 'git remote -v',
        },
      );
    }
    const address = await forgeAddress(repository, remote);
    if (address === null) {
      throw new Refusal(
        'forge_remote_unusable',
        `remote.driver is "${driver}", but the remote ${remote} has no https or ssh address.`,
        {
          next: 'Set remote.git_remote to the one that is on the forge, or remote.driver to "local".',
          command: 'git remote -v',
        },
      );
    }
    return { remote, location: locateForge(driver, address, api_url) };
  }

  /** Null when there is no token that git could use. */
  async gitLogin(): Promise<RemoteLogin | null> {
    try {
      const found = await this.locate();
      if (found === null) return null;
      const { remote, location } = found;
      const { repository } = this.collaborators;
      const urls = await Promise.all([
        remoteUrls(repository, remote, 'fetch'),
        remoteUrls(repository, remote, 'push'),
      ]);
      const origins = urls
        .flat()
        .flatMap((url) => parseRemoteUrl(url)?.origin ?? [])
        .filter((origin) => isForgeOrigin(location, origin));
      if (origins.length === 0) return null;
      const { secret } = await findToken(this.collaborators, location);
      return { origins, username: GIT_USERS[location.kind], password: secret };
    } catch (error) {
      // Git's own failure is then the one to report, and doctor explains this one.
      if (error instanceof Refusal) return null;
      throw error;
    }
  }
}

function remedyFor({ source, name }: ForgeToken): Refusal['remedy'] {
  return {
    next: `It is the one ${source}. Store a new one, which is used at once.`,
    command: `lazy auth set ${name}`,
    action: { title: 'Store a token', method: 'lazy/auth/set', params: { name } },
  };
}
