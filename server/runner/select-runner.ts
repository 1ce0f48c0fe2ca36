import type { ProjectId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { readCaFile } from '../config/ca-file';
import type { Config } from '../config/schema';
import { onCompanyNetwork } from './company-network';
import { dockerRunner } from './docker/docker-runner';
import type { EngineType } from './docker/engine';
import type { DockerRunnerOptions, GuardedPath } from './docker/options';
import { hostRunner } from './host-runner';
import type { Runner } from './runner';

/** What every runner of one project shares, whatever the configuration says. */
export interface RunnerSite {
  env: NodeJS.ProcessEnv;
  projectRoot: string;
  projectId: ProjectId;
  version: string;
  stateDir: string;
  guardedPaths: GuardedPath[];
}

export function selectRunner(site: RunnerSite, config: Config): Runner {
  return onCompanyNetwork(plainRunner(site, config), site.projectRoot, config);
}

function plainRunner(site: RunnerSite, config: Config): Runner {
  const { type } = config.runner;
  if (type !== 'host') return dockerRunner(dockerOptions(site, config, type));
  const runner = hostRunner(site);
  const refusal = hostRefusal(config);
  return refusal === null ? runner : { ...runner, prepare: () => Promise.reject(refusal) };
}

/** Why the host runner cannot honour this configuration, if it cannot. */
export function hostRefusal({ sidecars, mounts, docker }: Config): Refusal | null {
  const lists = {
    '[[sidecars]]': sidecars,
    '[[mounts]]': mounts,
    'docker.run_args': docker.run_args,
  };
  const set = Object.entries(lists).flatMap(([key, list]) => (list.length > 0 ? [key] : []));
  if (set.length === 0) return null;
  return new Refusal(
    'needs_container',
    `runner.type is "host", which has no container for ${set.join(' and ')}.`,
    {
      next: `Use containers, or take ${set.join(' and ')} out of lazy.toml.`,
      command: 'lazy config set runner.type docker',
    },
  );
}

export function dockerOptions(
  site: RunnerSite,
  { runner, docker, mounts, sidecars, proxy }: Config,
  type: EngineType,
): DockerRunnerOptions {
  return {
    ...site,
    type,
    network: runner.network,
    image: docker.image ?? null,
    dockerfile: docker.dockerfile,
    buildArgs: docker.build_args,
    authorities: () => readCaFile(site.projectRoot, proxy.ca_file),
    memoryBytes: docker.memory ?? null,
    cpus: docker.cpus ?? null,
    pids: docker.pids,
    runArgs: docker.run_args,
    mounts,
    sidecars,
  };
}
