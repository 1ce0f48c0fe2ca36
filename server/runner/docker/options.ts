import type { ProjectId } from '../../../shared/ids';
import type { ReadAuthorities } from '../../config/ca-file';
import type { MountConfig } from '../../config/mount-tables';
import type { SidecarConfig } from '../../config/sidecar-tables';
import type { NetworkMode } from '../runner';
import type { EngineType } from './engine';

export interface User {
  uid: number;
  gid: number;
}

/** A place on the host that no mount may be, hold or lie in. */
export interface GuardedPath {
  path: string;
  /** Completes "would expose …". */
  what: string;
}

export interface DockerRunnerOptions {
  type: EngineType;
  /** Read only to find the engine. None of it reaches a container or a build. */
  env: NodeJS.ProcessEnv;
  projectRoot: string;
  projectId: ProjectId;
  /** lazy's own, which the images are tagged with. */
  version: string;
  /** A folder on the host for the runner's own files. */
  stateDir: string;
  network: NetworkMode;
  /** Used as it is when set, and then nothing is built. */
  image: string | null;
  /** From the project's root. */
  dockerfile: string;
  buildArgs: Record<string, string>;
  /** What builds trust besides the usual roots. */
  authorities?: ReadAuthorities;
  memoryBytes: number | null;
  cpus: number | null;
  pids: number;
  /** As written in lazy.toml, which has checked them. */
  runArgs: readonly string[];
  mounts: readonly MountConfig[];
  sidecars: readonly SidecarConfig[];
  guardedPaths: readonly GuardedPath[];
  /** Who must own the files that a container writes. By default, whoever runs lazy. */
  user?: User;
}
