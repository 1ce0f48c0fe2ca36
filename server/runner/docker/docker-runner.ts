import { createHash } from 'node:crypto';
import type { ReportProgress } from '../../../shared/progress';
import { Refusal } from '../../../shared/refusal';
import type { Runner } from '../runner';
import { removeProjectContainers } from './container';
import { unenforcedLimits, userInContainer, type ContainerSettings } from './container-config';
import type { Engine } from './engine';
import type * as Images from './images';
import { launchEnvironment } from './launch-environment';
import { runMountProbe, type ProbeResult } from './mount-probe';
import type { DockerRunnerOptions } from './options';
import { translateRunArgs } from './run-args';
import type { RunArgs } from './run-flags';
import type { Sidecar } from './sidecar-config';
import { provideSystemFiles } from './system-files';
import { explained, withEngine } from './with-engine';

export type { DockerRunnerOptions };

/** Runs each environment in a container of Docker or Podman. Making one does no work. */
export function dockerRunner(options: DockerRunnerOptions): Runner {
  return {
    prepare: (progress, signal) =>
      withEngine(options, async (connection) => {
        const { provideImage, providePulled } = await loadImages();
        const imageId = await provideImage(connection, options, progress, signal);
        const settings = containerSettings(options, connection.engine, imageId);
        const sidecars: Sidecar[] = [];
        for (const sidecar of options.sidecars) {
          const id = await providePulled(connection, sidecar.image, { progress, signal });
          sidecars.push({ ...sidecar, imageId: id });
        }
        const unenforced = unenforcedLimits(settings);
        if (unenforced.length > 0) {
          const message = `${connection.engine.name} cannot enforce ${unenforced.join(', ')} here.`;
          progress({ kind: 'notice', message });
        }
        const decisive = JSON.stringify([settings, options.mounts, sidecars]);
        const plan = { connection, options, settings, sidecars, progress };
        return {
          fingerprint: createHash('sha256').update(decisive).digest('hex'),
          launch: (spec) =>
            launchEnvironment(plan, spec).catch((error: unknown) => {
              throw explained(options, error);
            }),
        };
      }),
    removeLeftovers: (project) =>
      withEngine(options, ({ docker }) => removeProjectContainers(docker, project)),
  };
}

/** Builds now, whether or not anything changed. `image` is the name to show. */
export function buildImage(
  options: DockerRunnerOptions,
  request: Images.BuildRequest,
  progress: ReportProgress,
  signal: AbortSignal,
): Promise<{ image: string }> {
  return withEngine(options, async (connection) =>
    (await loadImages()).buildImage(connection, options, request, progress, signal),
  );
}

/** Whether the next turn would have to build or pull first. Changes nothing. */
export function imageStatus(options: DockerRunnerOptions): Promise<Images.ImageStatus> {
  return withEngine(options, async (connection) => {
    const { name, state } = await (await loadImages()).inspectProjectImage(connection, options);
    return { name, state };
  });
}

/** Tries the mounts that guard git, in a real container. It never builds or pulls an image. */
export function probeMounts(options: DockerRunnerOptions): Promise<ProbeResult> {
  return withEngine(options, async (connection) => {
    const { name, id } = await (await loadImages()).inspectProjectImage(connection, options);
    if (id === null) return { ok: false, detail: `Not tried, because ${name} is not there yet.` };
    const settings = containerSettings(
      { ...options, network: 'none', runArgs: [] },
      connection.engine,
      id,
    );
    return runMountProbe(connection.docker, settings, options);
  });
}

/** On first use, so that a daemon starts without the libraries that builds need. */
function loadImages(): Promise<typeof Images> {
  return import('./images');
}

function containerSettings(
  options: DockerRunnerOptions,
  engine: Engine,
  imageId: string,
): ContainerSettings {
  const { network, memoryBytes, cpus, pids } = options;
  const user = options.user ?? { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };
  const systemMounts = provideSystemFiles(options.stateDir, userInContainer(engine, user));
  const runArgs = runArgsFor(options, engine);
  return { engine, imageId, user, systemMounts, runArgs, network, memoryBytes, cpus, pids };
}

function runArgsFor(options: DockerRunnerOptions, engine: Engine): RunArgs {
  const { runArgs, faults } = translateRunArgs(options.runArgs, options.network);
  const lacksGpus = engine.flavour === 'podman' && runArgs.host.DeviceRequests !== undefined;
  const fault = lacksGpus ? "--gpus, which Podman's API does not honour." : faults[0]?.fault;
  if (fault === undefined) return runArgs;
  throw new Refusal('invalid_config', `docker.run_args has ${fault}`, {
    next: lacksGpus ? "Name the GPU's devices with --device, or use Docker." : 'Correct lazy.toml.',
  });
}
