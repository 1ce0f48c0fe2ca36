import type Docker from 'dockerode';
import { Refusal } from '../../../shared/refusal';
import { SANDBOX_PATHS, type LaunchSpec, type Mount } from '../runner';
import type { Engine } from './engine';
import type { DockerRunnerOptions, User } from './options';

/** Images must not use these names: a container inherits the labels of its image. */
export const LABELS = { project: 'lazy.project', task: 'lazy.task', purpose: 'lazy.purpose' };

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
}

export type ContainerSpec = Omit<LaunchSpec, 'purpose'> & { purpose: string };

export function containerConfig(
  settings: ContainerSettings,
  spec: ContainerSpec,
): Docker.ContainerCreateOptions {
  const { engine } = settings;
  const { uid, gid } = userInContainer(engine, settings.user);
  const mounts: Mount[] = [
    {
      source: spec.worktree,
      target: SANDBOX_PATHS.worktree,
      access: spec.purpose === 'reader' ? 'read-only' : 'read-write',
    },
    { source: spec.home, target: SANDBOX_PATHS.home, access: 'read-write' },
    { source: spec.cache, target: SANDBOX_PATHS.cache, access: 'read-write' },
    { source: spec.supervisor, target: SANDBOX_PATHS.supervisor, access: 'read-only' },
    ...settings.systemMounts,
    ...spec.gitMounts,
  ];

  return {
    Image: settings.imageId,
    Entrypoint: ['node'],
    Cmd: [SANDBOX_PATHS.supervisor],
    WorkingDir: SANDBOX_PATHS.worktree,
    User: `${uid}:${gid}`,
    Env: [`HOME=${SANDBOX_PATHS.home}`],
    Labels: {
      [LABELS.project]: spec.project,
      [LABELS.task]: spec.task,
      [LABELS.purpose]: spec.purpose,
    },
    Healthcheck: { Test: ['NONE'] },
    Tty: false,
    AttachStdin: true,
    AttachStdout: true,
    AttachStderr: true,
    OpenStdin: true,
    // Stdin then closes when the daemon dies, which is the supervisor's cue to end.
    StdinOnce: true,
    HostConfig: {
      Init: true,
      // Stdout is the link, and must not be kept on disk.
      LogConfig: { Type: 'none', Config: {} },
      CapDrop: ['ALL'],
      // The alternative under SELinux is to relabel the user's own repository.
      SecurityOpt: ['no-new-privileges', ...(engine.hasSelinux ? ['label=disable'] : [])],
      NetworkMode: settings.network === 'open' ? 'default' : 'none',
      ...userNamespace(engine),
      ...limits(settings),
      ...bindMounts(engine, mounts),
    },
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

function userNamespace(engine: Engine): Docker.HostConfig {
  if (engine.rootless) return engine.flavour === 'podman' ? { UsernsMode: 'keep-id' } : {};
  return engine.remapsUsers ? { UsernsMode: 'host' } : {};
}

function limits({ engine, memoryBytes, cpus, pids }: ContainerSettings): Docker.HostConfig {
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
