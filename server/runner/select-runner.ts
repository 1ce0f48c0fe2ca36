import type { ProjectId } from '../../shared/ids';
import type { Config } from '../config/schema';
import { dockerRunner } from './docker/docker-runner';
import { hostRunner } from './host-runner';
import type { Runner } from './runner';

/** What every runner of one project shares, whatever the configuration says. */
export interface RunnerSite {
  env: NodeJS.ProcessEnv;
  projectRoot: string;
  projectId: ProjectId;
  version: string;
  stateDir: string;
}

export type EngineType = Exclude<Config['runner']['type'], 'host'>;

export function selectRunner(site: RunnerSite, config: Config): Runner {
  const { type } = config.runner;
  return type === 'host' ? hostRunner(site) : dockerRunner(dockerOptions(site, config, type));
}

export function dockerOptions(
  site: RunnerSite,
  { runner, docker }: Config,
  type: EngineType,
): Parameters<typeof dockerRunner>[0] {
  return {
    ...site,
    type,
    network: runner.network,
    image: docker.image ?? null,
    dockerfile: docker.dockerfile,
    buildArgs: docker.build_args,
    memoryBytes: docker.memory ?? null,
    cpus: docker.cpus ?? null,
    pids: docker.pids,
  };
}
