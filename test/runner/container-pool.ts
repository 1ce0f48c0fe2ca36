import type { DockerRunnerOptions } from '../../server/runner/docker/docker-runner';
import type { Launched, LaunchSpec } from '../../server/runner/runner';
import { project } from './docker/project';
import { hostPool, type PoolOptions } from './pool';

/** The real supervisor in a container of the test engine, with some of the runner replaced. */
export async function containerEnvironment(
  runnerOptions: Partial<DockerRunnerOptions> = {},
  poolOptions: PoolOptions = {},
  change: Partial<Launched> = {},
) {
  const { options, prepare, worktree, home, cache, containers } = project(runnerOptions);
  const { pool, acquire, spec } = await hostPool(poolOptions);
  const prepared = await prepare();
  const launch = async (launchSpec: LaunchSpec) => ({
    ...(await prepared.launch(launchSpec)),
    ...change,
  });
  const { environment } = await acquire({
    runner: { ...prepared, launch },
    network: options.network,
    spec: async () => ({ ...spec, project: options.projectId, worktree, home, cache }),
  });
  return { environment, pool, worktree, cache, containers };
}
