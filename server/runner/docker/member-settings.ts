import type Docker from 'dockerode';
import type { MountConfig } from '../../config/mount-tables';
import type { ContainerSettings } from './container-config';
import { nullIfNotFound } from './engine-client';
import { expandSource, isInWorktree, realAsFarAsItExists } from './mount-sources';
import { isWithin } from './mount-targets';
import type { DockerRunnerOptions } from './options';

/** A member's container keeps the limits, and has neither the agents' network nor their variables. */
export function settingsForMember(settings: ContainerSettings): ContainerSettings {
  const { host, labels } = settings.runArgs;
  const names = { ExtraHosts: undefined, Dns: undefined, DnsOptions: undefined };
  return {
    ...settings,
    network: 'none',
    runArgs: { host: { ...host, ...names, DnsSearch: undefined }, labels, variables: {} },
  };
}

/** Those of `[[mounts]]` that no task's agent can write to, through this entry or another. */
export async function mountsForMember(
  docker: Docker,
  { mounts, projectRoot, env }: DockerRunnerOptions,
): Promise<MountConfig[]> {
  /** Null for a volume that the engine keeps by itself. */
  async function placeOf(mount: MountConfig): Promise<string | null> {
    if (mount.type === 'bind') {
      const places = { root: projectRoot, worktree: projectRoot, home: env.HOME };
      return realAsFarAsItExists(expandSource(mount, places));
    }
    if (mount.name === undefined) return null;
    const volume = await docker.getVolume(mount.name).inspect().catch(nullIfNotFound);
    const { o: flags = '', device } = volume?.Options ?? {};
    const path = flags.includes('bind') ? device : volume?.Mountpoint;
    return path === undefined ? null : realAsFarAsItExists(path);
  }

  const shared = await Promise.all(
    mounts
      .filter((mount) => !isInWorktree(mount))
      .map(async (mount) => ({ mount, place: await placeOf(mount) })),
  );
  const writable = shared.filter(({ mount }) => !mount.readonly);
  const overlaps = (a: (typeof shared)[number], b: (typeof shared)[number]): boolean =>
    (a.mount.name !== undefined && a.mount.name === b.mount.name) ||
    (a.place !== null &&
      b.place !== null &&
      (isWithin(a.place, b.place) || isWithin(b.place, a.place)));
  return shared
    .filter((each) => each.mount.readonly && !writable.some((other) => overlaps(each, other)))
    .map(({ mount }) => mount);
}
