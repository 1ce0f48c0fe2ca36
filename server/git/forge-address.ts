import type { ForgeKind } from '../../shared/forge';
import { parseRemoteUrl, type RemoteAddress, remoteUrls, sshHostname } from './remote-address';
import type { Repository } from './repository';

const SERVICES = new Map<string, ForgeKind>([
  ['github.com', 'github'],
  ['gitlab.com', 'gitlab'],
  ['gitea.com', 'gitea'],
  ['codeberg.org', 'gitea'],
]);

/** What the first label of a self-hosted forge's name often is. */
const USUAL_LABELS = new Map<string, ForgeKind>([
  ['github', 'github'],
  ['gitlab', 'gitlab'],
  ['gitea', 'gitea'],
  ['forgejo', 'gitea'],
]);

/** Where a remote's repository lives on the web, going only by what is on disk. */
export async function forgeAddress(
  repo: Repository,
  remote: string,
): Promise<RemoteAddress | null> {
  const [written] = (await repo.settings()).all(`remote.${remote}.url`);
  if (written === undefined) return null;
  const asWritten = parseRemoteUrl(written);
  // `insteadOf` may lead from a service to a mirror, which has no pull requests.
  if (asWritten !== null && SERVICES.has(asWritten.hostname)) return asWritten;

  const [dialled = written] = await remoteUrls(repo, remote, 'fetch');
  const address = parseRemoteUrl(dialled);
  // What is written may be only a short name for a folder, such as `work:app`.
  if (address === null) return asWritten?.hostname.includes('.') ? asWritten : null;
  const { origin, hostname } = address;
  const real = origin === null ? await sshHostname(repo, hostname) : hostname;
  const service = real.replace(/^(www|ssh|altssh)\./, '');
  if (SERVICES.has(service)) {
    return { ...address, origin: origin && `https://${service}`, hostname: service };
  }
  // A full name is likelier to serve the web than the address that ssh reaches it under.
  return hostname.includes('.') ? address : { ...address, hostname: real };
}

/** Null for a remote on no host. `driver` is null when the host's name does not tell. */
export async function detectForge(
  repo: Repository,
  remote: string | null,
): Promise<{ host: string; driver: ForgeKind | null } | null> {
  const address = remote === null ? null : await forgeAddress(repo, remote);
  if (address === null) return null;
  const { hostname, origin } = address;
  // A token goes over plain http only to an address that the user has set.
  const isPlain = origin?.startsWith('http:') === true && !SERVICES.has(hostname);
  return { host: hostname, driver: isPlain ? null : forgeKindOf(hostname) };
}

function forgeKindOf(hostname: string): ForgeKind | null {
  if (hostname.endsWith('.ghe.com')) return 'github';
  return SERVICES.get(hostname) ?? USUAL_LABELS.get(hostname.split('.')[0] ?? '') ?? null;
}
