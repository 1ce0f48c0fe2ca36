import { join } from 'node:path';
import type Docker from 'dockerode';
import type { MountConfig } from '../../config/mount-tables';
import { entryAt } from '../../git/disk';
import { type LaunchSpec, type Mount, onlyReads } from '../runner';
import { nullIfNotFound } from './engine-client';
import { mountsForMember } from './member-settings';
import { provideMountPoint } from './mount-points';
import {
  exposure,
  isInWorktree,
  realAsFarAsItExists,
  resolveSource,
  sourceRefusal,
  type SourceSite,
} from './mount-sources';
import { expandTarget, isOnAgentsGround, targetFault } from './mount-targets';
import type { DockerRunnerOptions } from './options';
import type { Connection } from './with-engine';

export interface Volume extends Omit<Mount, 'source'> {
  /** Null for one that ends with the container. */
  name: string | null;
}

/** `[[mounts]]` for one container. */
export interface ProjectMounts {
  binds: Mount[];
  volumes: Volume[];
}

/** Whether an agent that is running could redirect one of the mounts with a link. */
export function dependsOnAgentsFiles({ mounts, projectRoot }: DockerRunnerOptions): boolean {
  return mounts.some(
    (mount) => isInWorktree(mount) || isOnAgentsGround(expandTarget(mount.target, projectRoot)),
  );
}

/** Checks every mount, and only then makes the places for them. */
export async function provideProjectMounts(
  { docker, engine }: Connection,
  options: DockerRunnerOptions,
  spec: LaunchSpec,
): Promise<ProjectMounts> {
  const site = { options, engine, worktree: spec.worktree };
  const found: ProjectMounts = { binds: [], volumes: [] };
  const points = new Map<string, 'folder' | 'file'>();
  const mounts =
    spec.purpose === 'member' ? await mountsForMember(docker, options) : options.mounts;
  for (const mount of mounts) {
    const target = checkedTarget(options, mount);
    const access = mount.readonly || onlyReads(spec) ? 'read-only' : 'read-write';
    if (mount.type === 'volume') {
      await checkVolume(docker, mount, site);
      found.volumes.push({ name: mount.name ?? null, target, access });
      points.set(target, 'folder');
    } else if (!isInWorktree(mount) || (await hasWorktree(spec))) {
      const { path, kind } = await resolveSource(mount, site);
      found.binds.push({ source: path, target, access });
      points.set(target, kind);
    }
  }
  for (const [target, kind] of points) await provideMountPoint(spec, target, kind);
  return found;
}

/** The reader of a task that has ended gets an empty folder, with nothing to mount from. */
async function hasWorktree(spec: LaunchSpec): Promise<boolean> {
  return !onlyReads(spec) || (await entryAt(join(spec.worktree, '.git'))) !== null;
}

function checkedTarget(options: DockerRunnerOptions, mount: MountConfig): string {
  const target = expandTarget(mount.target, options.projectRoot);
  const fault = targetFault(target);
  if (fault === null) return target;
  const message = `mounts.target "${mount.target}" ${fault}.`;
  throw sourceRefusal(options, 'mount_forbidden', message, 'Give the mount another target.');
}

/** A volume can be a bind under another name. */
async function checkVolume(docker: Docker, mount: MountConfig, site: SourceSite): Promise<void> {
  if (mount.name === undefined) return;
  const volume = await docker.getVolume(mount.name).inspect().catch(nullIfNotFound);
  const { o: flags = '', device } = volume?.Options ?? {};
  if (device === undefined || !flags.includes('bind')) return;
  const fault = await exposure(await realAsFarAsItExists(device), mount, site);
  if (fault === null) return;
  const message = `The volume ${mount.name} stands for ${device}, and ${fault}.`;
  throw sourceRefusal(site.options, 'mount_forbidden', message, 'Name another volume.');
}
