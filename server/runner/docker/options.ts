import type { ProjectId } from '../../../shared/ids';
import type { NetworkMode } from '../runner';
import type { EngineType } from './engine';

export const DEFAULT_DOCKERFILE = 'Dockerfile.lazy';

export interface User {
  uid: number;
  gid: number;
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
  memoryBytes: number | null;
  cpus: number | null;
  pids: number;
  /** Who must own the files that a container writes. By default, whoever runs lazy. */
  user?: User;
}
