import type Docker from 'dockerode';
import { Refusal } from '../../../shared/refusal';
import { onlyReads, SANDBOX_PATHS, type LaunchSpec, type Mount } from '../runner';
import type { Engine } from './engine';
import type { DockerRunnerOptions, User } from './options';
import type { ProjectMounts, Volume } from './project-mounts';
import type { RunArgs } from './run-flags';

/** Images must not use these names: a container inherits the labels of its image. */
export const LABELS = {
  project: 'lazy.project',
  task: 'lazy.task',
  purpose: 'lazy.purpose',
  sidecar: 'lazy.sidecar',
};

/** All that decides a container apart from its task. When any of it changes, it is replaced. */
export interface ContainerSettings extends Pick<
  DockerRunnerOptions,
  'network' | 'memoryBytes' | 'cpus' | 'pids'
> {
  engine: Engine;
  imageId: string;
  /** The user on the host. */
  user: User;
  /** The runner's own files, such as /etc/passwd. */
  systemMounts: Mount[];
  runArgs: RunArgs;
}

export type ContainerSpec = Omit<LaunchSpec, 'purpose'> & {
  purpose: string;
  projectMounts?: ProjectMounts;
};

export function containerConfig(
  settings: ContainerSettings,
  spec: ContainerSpec,
): Docker.ContainerCreateOptions {
  const { engine, runArgs } = settings;
  const { binds = [], volumes = [] } = spec.projectMounts ?? {};
  const { uid, gid } = userInContainer(engine, settings.user);
  const mounts: Mount[] = [
    {
      source: spec.worktree,
      target: SANDBOX_PATHS.worktree,
      access: onlyReads(spec) ? 'read-only' : 'read-write',
    },
    { source: spec.home, target: SANDBOX_PATHS.home, access: 'read-write' },
    { source: spec.cache, target: SANDBOX_PATHS.cache, access: 'read-write' },
    { source: spec.supervisor, target: SANDBOX_PATHS.supervisor, access: 'read-only' },
    ...settings.systemMounts,
    ...spec.gitMounts,
    ...binds,
  ];
  const { Binds, Mounts = [] } = bindMounts(engine, mounts);

  return {
    Image: settings.imageId,
    Entrypoint: ['node'],
    Cmd: [SANDBOX_PATHS.supervisor],
    WorkingDir: SANDBOX_PATHS.worktree,
    User: `${uid}:${gid}`,
    Env: [`HOME=${SANDBOX_PATHS.home}`],
    Hostname: runArgs.hostname,
    Labels: { ...runArgs.labels, ...ownLabels(spec, spec.purpose) },
    Healthcheck: { Test: ['NONE'] },
    Tty: false,
    AttachStdin: true,
    AttachStdout: true,
    AttachStderr: true,
    OpenStdin: true,
    // Stdin then closes when the daemon dies, which is the supervisor's cue to end.
    StdinOnce: true,
    HostConfig: {
      ...runArgs.host,
      Init: true,
      // Stdout is the link, and must not be kept on disk.
      LogConfig: { Type: 'none', Config: {} },
      CapDrop: ['ALL'],
      // The alternative under SELinux is to relabel the user's own repository.
      SecurityOpt: ['no-new-privileges', ...(engine.hasSelinux ? ['label=disable'] : [])],
      NetworkMode: settings.network === 'open' ? 'default' : 'none',
      ...userNamespace(engine),
      ...limits(settings),
      Binds,
      Mounts: [...Mounts, ...volumes.map(volumeMount)],
    },
  };
}

/** By these a container is found again, after a crash too. */
export function ownLabels(
  { project, task }: Pick<LaunchSpec, 'project' | 'task'>,
  purpose: string,
): Record<string, string> {
  return { [LABELS.project]: project, [LABELS.task]: task, [LABELS.purpose]: purpose };
}

export function volumeMount({ name, target, access }: Volume): Docker.MountSettings {
  if (name === null && access === 'read-only') {
    // Docker refuses such a volume, which would be empty for ever anyway.
    return { Type: 'tmpfs', Source: '', Target: target, ReadOnly: true };
  }
  return {
    Type: 'volume',
    Source: name ?? '',
    Target: target,
    ReadOnly: access === 'read-only',
    // What the image has at that path is root's, and would be copied in as root's.
    VolumeOptions: { NoCopy: true } as Docker.MountSettings['VolumeOptions'],
  };
}

/** Whom to run as, so that what is written belongs to `user` on the host. */
export function userInContainer(engine: Engine, user: User): User {
  return engine.rootless && engine.flavour === 'docker' ? { uid: 0, gid: 0 } : user;
}

/** The settings in lazy.toml that this engine cannot enforce. */
export function unenforcedLimits(settings: ContainerSettings): string[] {
  const { canLimit } = settings.engine;
  return [
    ...(settings.memoryBytes !== null && !canLimit.memory ? ['docker.memory'] : []),
    ...(settings.cpus !== null && !canLimit.cpus ? ['docker.cpus'] : []),
    ...(canLimit.pids ? [] : ['docker.pids']),
  ];
}

/** `Binds` cannot hold a colon. `Mounts` can hold anything, but Podman reads each one as CSV. */
function bindMounts(engine: Engine, mounts: Mount[]): Docker.HostConfig {
  const breaksCsv = ({ source, target }: Mount): boolean =>
    engine.flavour === 'podman' && /[,"]/.test(source + target);
  const binds = mounts.filter(breaksCsv).map(({ source, target, access }) => {
    if (!(source + target).includes(':')) {
      return `${source}:${target}:${access === 'read-only' ? 'ro' : 'rw'}`;
    }
    throw new Refusal(
      'path_not_mountable',
      `Podman cannot mount ${source}, which has a colon as well as a comma or a quote.`,
      { next: 'Rename the folder, or use Docker.', files: [source] },
    );
  });
  return {
    Binds: binds,
    Mounts: mounts
      .filter((mount) => !breaksCsv(mount))
      .map(({ source, target, access }) => ({
        Type: 'bind',
        Source: source,
        Target: target,
        ReadOnly: access === 'read-only',
      })),
  };
}

export function userNamespace(engine: Engine): Docker.HostConfig {
  if (engine.rootless) return engine.flavour === 'podman' ? { UsernsMode: 'keep-id' } : {};
  return engine.remapsUsers ? { UsernsMode: 'host' } : {};
}

export function limits({ engine, memoryBytes, cpus, pids }: ContainerSettings): Docker.HostConfig {
  const { canLimit, cpuCount } = engine;
  return {
    ...(canLimit.pids && { PidsLimit: pids }),
    // MemorySwap is the sum of memory and swap.
    ...(canLimit.memory &&
      memoryBytes !== null && { Memory: memoryBytes, MemorySwap: memoryBytes }),
    // A shared lazy.toml may ask for more than this machine has, which the engine would reject.
    ...(canLimit.cpus &&
      cpus !== null && { NanoCpus: Math.round(Math.min(cpus, cpuCount ?? cpus) * 1e9) }),
  };
}
