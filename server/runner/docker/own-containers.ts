import { removeContainer } from './container';
import { LABELS } from './container-config';
import type { DockerRunnerOptions } from './options';
import { withEngine } from './with-engine';

export interface OwnContainer {
  id: string;
  name: string;
  /** The engine's words, such as "Up 2 hours". */
  status: string;
  task: string | null;
  purpose: string | null;
}

/** The containers that carry the project's label, in any state. */
export function listOwnContainers(options: DockerRunnerOptions): Promise<OwnContainer[]> {
  return withEngine(options, async ({ docker }) => {
    const filters = { label: [`${LABELS.project}=${options.projectId}`] };
    const containers = await docker.listContainers({ all: true, filters });
    // Sidecars first, since Podman will not remove a container whose network another uses.
    containers.sort(
      (a, b) => Number(LABELS.sidecar in b.Labels) - Number(LABELS.sidecar in a.Labels),
    );
    return containers.map(({ Id, Names, Status, Labels }) => ({
      id: Id,
      name: Names[0]?.replace(/^\//, '') ?? Id.slice(0, 12),
      status: Status,
      task: Labels[LABELS.task] ?? null,
      purpose: Labels[LABELS.purpose] ?? null,
    }));
  });
}

export function removeOwnContainer(options: DockerRunnerOptions, id: string): Promise<void> {
  return withEngine(options, ({ docker }) => removeContainer(docker.getContainer(id)));
}
