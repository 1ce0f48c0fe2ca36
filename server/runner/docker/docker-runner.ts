import { createHash } from 'node:crypto';
import type { ReportProgress } from '../../../shared/progress';
import type { Runner } from '../runner';
import { launchContainer, removeProjectContainers } from './container';
import { unenforcedLimits, userInContainer, type ContainerSettings } from './container-config';
import type { Engine } from './engine';
import type * as Images from './images';
import { runMountProbe, type ProbeResult } from './mount-probe';
import type { DockerRunnerOptions } from './options';
import { provideSystemFiles } from './system-files';
import { explained, withEngine } from './with-engine';

export type { DockerRunnerOptions };

/** Runs each environment in a container of Docker or Podman. Making one does no work. */
export function dockerRunner(options: DockerRunnerOptions): Runner {
  return {
    prepare: (progress, signal) =>
      withEngine(options, async (connection) => {
        const { provideImage } = await loadImages();
        const imageId = await provideImage(connection, options, progress, signal);
        const settings = containerSettings(options, connection.engine, imageId);
        const unenforced = unenforcedLimits(settings);
        if (unenforced.length > 0) {
          const message = `${connection.engine.name} cannot enforce ${unenforced.join(', ')} here.`;
          progress({ kind: 'notice', message });
        }
        return {
          fingerprint: createHash('sha256').update(JSON.stringify(settings)).digest('hex'),
          launch: (spec) =>
            launchContainer(connection.docker, settings, spec).catch((error: unknown) => {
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
    const settings = containerSettings({ ...options, network: 'none' }, connection.engine, id);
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
  return { engine, imageId, user, systemMounts, network, memoryBytes, cpus, pids };
}
