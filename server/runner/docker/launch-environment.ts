import type Docker from 'dockerode';
import type { ReportProgress } from '../../../shared/progress';
import { type Launched, type LaunchSpec, onlyReads } from '../runner';
import { launchContainer } from './container';
import type { ContainerSettings } from './container-config';
import { settingsForMember } from './member-settings';
import type { DockerRunnerOptions } from './options';
import { dependsOnAgentsFiles, provideProjectMounts } from './project-mounts';
import { type Sidecar, sidecarConfig } from './sidecar-config';
import { Sidecars } from './sidecars';
import { giveVolumesToUser } from './volume-owner';
import { type Connection, explained } from './with-engine';

export interface LaunchPlan {
  connection: Connection;
  options: DockerRunnerOptions;
  settings: ContainerSettings;
  sidecars: readonly Sidecar[];
  progress: ReportProgress;
}

type Running = Launched & { container: Docker.Container };

/** A task's container with all that lazy.toml adds to it: mounts, volumes and sidecars. */
export async function launchEnvironment(plan: LaunchPlan, spec: LaunchSpec): Promise<Launched> {
  if (spec.purpose === 'member') {
    return launchWithMounts({ ...plan, settings: settingsForMember(plan.settings) }, spec);
  }
  const launch = (): Promise<Running> => launchWithMounts(plan, spec);
  // The engine looks up each path again as it starts the container, after lazy has checked it.
  const running = await (spec.whileWriterPaused && dependsOnAgentsFiles(plan.options)
    ? spec.whileWriterPaused(launch)
    : launch());
  const hasSidecars = plan.sidecars.length > 0 && !onlyReads(spec);
  return hasSidecars ? withSidecars(plan, spec, running) : running;
}

async function launchWithMounts(
  { connection, options, settings }: LaunchPlan,
  spec: LaunchSpec,
): Promise<Running> {
  const { docker } = connection;
  const projectMounts = await provideProjectMounts(connection, options, spec);
  return launchContainer(docker, settings, { ...spec, projectMounts }, (container) =>
    giveVolumesToUser(docker, settings, spec, { container, volumes: projectMounts.volumes }),
  );
}

function withSidecars(plan: LaunchPlan, spec: LaunchSpec, running: Running): Launched {
  const { connection, options, settings, progress } = plan;
  let loss: string | null = null;
  const sidecars = new Sidecars({
    sidecars: plan.sidecars,
    progress,
    create: (sidecar) =>
      connection.docker.createContainer(
        sidecarConfig(settings, spec, sidecar, running.container.id),
      ),
    // Work that went on without its database would fail for reasons that are not its own.
    onLost(cause) {
      loss ??= cause;
      running.stream.destroy();
    },
  });
  return {
    ...running,
    diagnostics: () => loss ?? running.diagnostics(),
    startSidecars: (request) =>
      sidecars.start(request).catch((error: unknown) => {
        throw explained(options, error);
      }),
    async destroy() {
      // Sidecars first, since Podman will not remove a container whose network another uses.
      try {
        await sidecars.remove();
      } finally {
        await running.destroy();
      }
    },
  };
}
