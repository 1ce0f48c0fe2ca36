import type { ForgeKind } from '../../../shared/forge';
import { Refusal } from '../../../shared/refusal';
import type { RemoteAddress } from '../../git/remote-address';

export interface ForgeLocation {
  kind: ForgeKind;
  /** Such as `owner/name`. */
  repository: string;
  /** Without a slash at its end. */
  apiUrl: string;
  /** The host and port that a token is for: `github.com`, not `api.github.com`. */
  host: string;
}

const API_PATHS: Record<ForgeKind, string> = {
  github: '/api/v3',
  gitlab: '/api/v4',
  gitea: '/api/v1',
};

/** `chosenApi` is `remote.api_url`. */
export function locateForge(
  kind: ForgeKind,
  address: RemoteAddress,
  chosenApi: string | undefined,
): ForgeLocation {
  const segments = address.path.split('/').filter((segment) => segment !== '');
  if (segments.length < 2) {
    throw new Refusal(
      'forge_remote_unusable',
      `The remote's address on ${address.hostname} names no owner and repository.`,
      {
        next: "Correct the remote's URL, or set remote.git_remote to the one that is on the forge.",
        command: 'git remote -v',
      },
    );
  }
  // Only GitLab nests groups, so elsewhere a longer path begins with the forge's own folder.
  const folder = kind === 'gitlab' ? [] : segments.slice(0, -2);
  const api = new URL(chosenApi ?? usualApi(kind, address, folder));
  if (chosenApi === undefined && api.protocol === 'http:' && !isLoopback(api.hostname)) {
    throw new Refusal(
      'forge_not_encrypted',
      `The remote is on plain http, where anyone on the way to ${api.host} could read a token.`,
      {
        next: "Set remote.api_url to the forge's https address. An http one is used only if you set it.",
        command: `lazy config set remote.api_url https://${api.hostname}${api.pathname}`,
      },
    );
  }
  // GitHub's API alone can have a host to itself. Otherwise that is the forge's own address.
  if (api.pathname === '/' && kind !== 'github') api.pathname = API_PATHS[kind];
  const apiUrl = api.href.replace(/\/+$/, '');
  const root = `${api.pathname.replace(/\/api\/v\d+\/*$/, '').slice(1)}/`;
  const path = segments.slice(folder.length).join('/');
  const isUnderRoot = kind === 'gitlab' && address.origin !== null && path.startsWith(root);
  return {
    kind,
    repository: isUnderRoot ? path.slice(root.length) : path,
    apiUrl,
    host: api.host.replace(/^api\.(?=github\.com$|.+\.ghe\.com$)/, ''),
  };
}

/** Whether git may give the forge's token to an HTTP origin. */
export function isForgeOrigin({ apiUrl }: ForgeLocation, origin: string): boolean {
  const [api, { protocol, hostname }] = [new URL(apiUrl), new URL(origin)];
  if (![hostname, `api.${hostname}`].includes(api.hostname)) return false;
  return protocol === 'https:' || api.protocol === 'http:';
}

/** GitHub's own service, as opposed to a company's server. */
export function isGitHubCloud(host: string): boolean {
  return host === 'github.com' || host.endsWith('.ghe.com');
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

function usualApi(kind: ForgeKind, address: RemoteAddress, folder: string[]): string {
  const { origin, hostname } = address;
  if (kind === 'github' && isGitHubCloud(hostname)) return `https://api.${hostname}`;
  const root = origin === null ? `https://${hostname}` : [origin, ...folder].join('/');
  return root + API_PATHS[kind];
}
