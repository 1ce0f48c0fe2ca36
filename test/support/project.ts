import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { cliHosts } from './cli-hosts';
import { engine } from './engine';
import { type Config, driveProject, quietConfig, stopDaemons } from './project-driver';
import { sandbox } from './sandbox';
import type { Sandbox } from './sandbox-folder';
import { ADDS_C } from './shell-agent';

export { isRunning, textOf } from './project-driver';
export { ADDS_C, shellAgent } from './shell-agent';

export const BUNDLES = resolve(import.meta.dirname, '../../dist');
export const CLI = join(BUNDLES, 'cli.js');

export const runInHost = cliHosts(CLI);

export interface ProjectOptions {
  /** The shell script that is the default agent. */
  agent?: string;
  runner?: 'host' | 'docker';
  /** Tables of lazy.toml, laid over the defaults. Null writes no file. */
  config?: Config | null;
  repository?: Parameters<ReturnType<typeof sandbox>['repository']>[0];
  env?: Record<string, string>;
}

/** A repository that is driven through the built CLI and a real daemon, for the current test. */
export function project(options: ProjectOptions = {}) {
  const made = projectIn(sandbox(), options);
  onTestFinished(() => stopDaemons(made.env.LAZY_HOME));
  return made;
}

/** The caller stops its daemon. */
export function projectIn(box: Sandbox, options: ProjectOptions) {
  const { agent = ADDS_C, runner = 'host' } = options;
  const repository = box.repository(options.repository);
  const env: Record<string, string> = {
    ...box.env,
    // Without this a daemon would look for the machine's own engine.
    DOCKER_HOST: runner === 'docker' ? engine().host : `unix://${box.folder}/no-engine.sock`,
    ...options.env,
  };

  const defaults: Config = {
    ...quietConfig(agent),
    runner: { type: runner },
    ...(runner === 'docker' && { docker: { image: engine().image } }),
  };
  const driver = driveProject({
    repository,
    env,
    bundles: BUNDLES,
    defaults,
    onEnd: onTestFinished,
    runInHost,
  });
  if (options.config !== null) driver.resetConfig(options.config);

  return {
    ...driver,
    box,

    /** The ids of the project's containers, in any state. */
    async containers() {
      const { id } = driver.layout();
      const all = await engine().docker.listContainers({ all: true });
      return all.filter(({ Labels }) => Object.values(Labels).includes(id)).map(({ Id }) => Id);
    },
  };
}
