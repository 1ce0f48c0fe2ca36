import { text } from 'node:stream/consumers';
import type Docker from 'dockerode';
import { z } from 'zod';
import type { ProjectId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { SANDBOX_PATHS, type Launched } from '../runner';
import { AttachedStream } from './attached-stream';
import {
  containerConfig,
  LABELS,
  userInContainer,
  type ContainerSettings,
  type ContainerSpec,
} from './container-config';
import { engineMessage, engineStatus, nullIfNotFound, upgradedCall } from './engine-client';
import { execOnTerminal } from './exec-terminal';

/** Three calls: create, attach, and only then start, so that no output is missed. */
export async function launchContainer(
  docker: Docker,
  settings: ContainerSettings,
  spec: ContainerSpec,
  beforeStart?: (container: Docker.Container) => Promise<void>,
): Promise<Launched & { container: Docker.Container }> {
  const container = await docker
    .createContainer(containerConfig(settings, spec))
    .catch(refuseToStart);
  let stream: AttachedStream | undefined;
  try {
    await beforeStart?.(container);
    const query = { stream: true, stdin: true, stdout: true, stderr: true };
    const socket = await upgradedCall(docker, `/containers/${container.id}/attach`, { query });
    stream = new AttachedStream(socket);
    await container.start();
  } catch (error) {
    stream?.destroy();
    // The first error is the one to tell; the next daemon's clean-up gets what stays.
    await removeContainer(container).catch(() => undefined);
    return refuseToStart(error);
  }

  const { worktree, home, cache } = SANDBOX_PATHS;
  const attached = stream;
  return {
    container,
    stream,
    isolation: 'container',
    paths: { worktree, home, cache },
    isRoot: userInContainer(settings.engine, settings.user).uid === 0,
    variables: settings.runArgs.variables,
    diagnostics: () => attached.stderrTail(),
    startOnTerminal: (command) => execOnTerminal(container, command),
    async pause() {
      if (!settings.engine.canPause) return 'unsupported';
      await changeState(container, () => container.pause(), 'paused');
      return 'paused';
    },
    async unpause() {
      if (!settings.engine.canPause) return;
      await changeState(container, () => container.unpause(), 'running');
    },
    ranOutOfMemory: () => ranOutOfMemory(docker, container, settings),
    async destroy() {
      // First, because the engine waits for unread output before it lets a container go.
      attached.destroy();
      await removeContainer(container);
    },
  };
}

export async function removeProjectContainers(docker: Docker, project: ProjectId): Promise<void> {
  const filters = { label: [`${LABELS.project}=${project}`] };
  const containers = await docker.listContainers({ all: true, filters });
  // Podman will not remove a container whose network another still uses.
  const sidecars = containers.filter(({ Labels }) => LABELS.sidecar in Labels);
  for (const group of [sidecars, containers.filter((one) => !sidecars.includes(one))]) {
    await Promise.all(group.map(({ Id }) => removeContainer(docker.getContainer(Id))));
  }
}

function refuseToStart(error: unknown): never {
  if (engineStatus(error) === undefined) throw error;
  const reason = engineMessage(error);
  const next = /mount|not shared/i.test(reason)
    ? "Let the engine share the project's folder and LAZY_HOME (in Docker Desktop: Settings, Resources, File sharing)."
    : 'Check the [docker] settings in lazy.toml, run_args among them.';
  throw new Refusal('container_start_failed', `The container did not start: ${reason}`, {
    next,
    command: 'lazy doctor',
  });
}

/** A container that is in that state already, or has ended, is not a failure. */
async function changeState(
  container: Docker.Container,
  change: () => Promise<unknown>,
  wanted: 'paused' | 'running',
): Promise<void> {
  try {
    await change();
  } catch (error) {
    const status = (await container.inspect().catch(nullIfNotFound))?.State.Status;
    if (status === (wanted === 'paused' ? 'running' : 'paused')) throw error;
  }
}

export async function removeContainer(container: Docker.Container): Promise<void> {
  const remove = (): Promise<unknown> =>
    container.remove({ force: true, v: true }).catch(nullIfNotFound);
  try {
    await remove();
  } catch (error) {
    if (/already in progress/.test(engineMessage(error))) {
      await container.wait({ condition: 'removed' }).catch(nullIfNotFound);
    } else {
      // Some engines will not kill a paused container.
      await changeState(container, () => container.unpause(), 'running');
      await remove();
    }
  }
}

/** The exit code for SIGKILL. */
const KILLED = 137;
const clockSchema = z.object({ SystemTime: z.string() });

async function ranOutOfMemory(
  docker: Docker,
  container: Docker.Container,
  { engine, memoryBytes }: ContainerSettings,
): Promise<boolean> {
  const details = await container.inspect().catch(nullIfNotFound);
  if (details === null) return false;
  if (details.State.OOMKilled) return true;
  if (!details.State.Running) {
    // Podman 4 leaves that flag unset, so there a kill under a memory limit is the only sign.
    return engine.flavour === 'podman' && memoryBytes !== null && details.State.ExitCode === KILLED;
  }

  // Older engines set that flag only once the container has ended, but they log an event at once.
  // The end of the span is the engine's own "now", or the call would wait for its clock.
  const { SystemTime } = clockSchema.parse(await docker.info());
  const events = await docker.getEvents({
    since: Date.parse(details.Created) / 1000,
    until: Date.parse(SystemTime) / 1000,
    filters: { container: [container.id], event: ['oom'] },
  });
  return (await text(events)).trim() !== '';
}
