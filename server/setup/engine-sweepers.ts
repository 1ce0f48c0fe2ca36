import type { ConfigFile } from '../config/config-file';
import { listOwnContainers, removeOwnContainer } from '../runner/docker/own-containers';
import type { DockerRunnerOptions } from '../runner/docker/options';
import type { Environments } from '../runner/environments';
import { dockerOptions, type RunnerSite } from '../runner/select-runner';
import type { Sweeper } from './clean-up';
import { isProbing } from './runner-checks';

interface Collaborators {
  configFile: ConfigFile;
  site: RunnerSite;
  environments: Environments;
  readers: Environments;
  checks: Environments;
  memberRooms: Environments;
}

export function imageSweeper(collaborators: Collaborators): Sweeper {
  // On first use, so that a daemon starts without the libraries that builds need.
  const images = import('../runner/docker/older-images');
  return {
    list: async () => (await images).listOlderImages(engineOptions(collaborators)),
    async remove(id) {
      await (await images).removeImage(engineOptions(collaborators), id);
      return null;
    },
  };
}

export function containerSweeper(collaborators: Collaborators): Sweeper {
  const { environments, readers, checks, memberRooms } = collaborators;
  const isLive = (task: string): boolean =>
    [environments, readers, checks, memberRooms].some((pool) => pool.has(task));
  return {
    async list() {
      const containers = await listOwnContainers(engineOptions(collaborators));
      return containers
        .filter(({ task }) => task === null || !isLive(task))
        .filter(({ purpose }) => !(purpose === 'probe' && isProbing()))
        .map(({ id, name, task, status }) => ({
          id,
          name,
          detail: `${status}. Its task is ${task ?? 'not known'}.`,
          bytes: null,
          staysBecause: task === null ? 'It names no task, so it may be in use.' : null,
        }));
    },
    async remove(id) {
      await removeOwnContainer(engineOptions(collaborators), id);
      return null;
    },
  };
}

/** A project on the host runner may have used an engine before. */
function engineOptions({ configFile, site }: Collaborators): DockerRunnerOptions {
  const config = configFile.require();
  return dockerOptions(site, config, config.runner.type === 'podman' ? 'podman' : 'docker');
}
