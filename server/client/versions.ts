import type { Build } from '../../shared/wire';

/**
 * How a client stands to the daemon that it found. `replace_if_idle` is a newer client that can
 * work with this daemon, and `replace` is one that cannot. A daemon is never downgraded.
 */
export function verdictOn(client: Build, daemon: Build): 'use' | 'replace_if_idle' | 'replace' {
  if (client.protocol !== daemon.protocol) {
    return client.protocol > daemon.protocol ? 'replace' : 'use';
  }
  return isNewer(client, daemon) ? 'replace_if_idle' : 'use';
}

export function isNewer(one: Build, other: Build): boolean {
  if (one.protocol !== other.protocol) return one.protocol > other.protocol;
  const order = compareVersions(one.version, other.version);
  // Two builds of one version differ only for people who work on lazy itself.
  return order === 0 ? one.hash !== other.hash && one.builtAt > other.builtAt : order > 0;
}

function compareVersions(one: string, other: string): number {
  if (one === other) return 0;
  const [release = '', preview] = one.split(/-(.*)/);
  const [otherRelease = '', otherPreview] = other.split(/-(.*)/);
  const compare = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });
  if (release !== otherRelease) return compare(release, otherRelease);
  if (preview === undefined || otherPreview === undefined) return preview === undefined ? 1 : -1;
  return compare(preview, otherPreview);
}
