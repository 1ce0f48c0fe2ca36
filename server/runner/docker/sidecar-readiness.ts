import { setTimeout as delay } from 'node:timers/promises';
import type Docker from 'dockerode';
import { Refusal } from '../../../shared/refusal';
import type { SidecarStart } from '../runner';
import { logTail, runInContainer } from './container-output';
import { engineMessage, engineStatus } from './engine-client';
import type { Sidecar } from './sidecar-config';

const PAUSE_MS = 250;

/** Starts a sidecar's container, for the first time or again, and resolves once it is ready. */
export async function startAndAwait(
  container: Docker.Container,
  sidecar: Sidecar,
  { signal, accepts }: SidecarStart,
): Promise<void> {
  await container.start().catch((error: unknown) => refuseToStart(sidecar, error));
  const overdue = AbortSignal.timeout(Math.ceil(sidecar.ready_timeout * 1000));
  const ended = AbortSignal.any([signal, overdue]);
  let lastAnswer = sidecar.ready === undefined ? '' : ' Its ready command never ended.';

  async function isReady(): Promise<boolean> {
    const { ready, port } = sidecar;
    if (ready === undefined) {
      lastAnswer = ` Nothing accepted on port ${port ?? ''}.`;
      return port === undefined || accepts(port);
    }
    const command = typeof ready === 'string' ? ['sh', '-c', ready] : ready;
    const { code, output } = await runInContainer(container, command, ended).catch(
      (error: unknown) => {
        // The engine refuses this in a container that has just ended, which is looked at next.
        if (engineStatus(error) === undefined) throw error;
        return { code: null, output: engineMessage(error) };
      },
    );
    const said = output === '' ? '.' : `: ${output.slice(-300)}`;
    lastAnswer = ` Its ready command ${code === null ? 'failed' : `exited ${code}`}${said}`;
    return code === 0;
  }

  try {
    for (;;) {
      const wasReady = await isReady();
      const { State } = await container.inspect();
      if (!State.Running) {
        const fault = `${describeExit(State)} before it was ready.`;
        throw await sidecarFailed(container, sidecar, fault, 'Correct its image, env or command');
      }
      if (wasReady) return;
      await delay(PAUSE_MS, undefined, { signal: ended });
    }
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Refusal || !overdue.aborted) throw error;
    const fault = `was not ready after ${sidecar.ready_timeout} s.${lastAnswer}`;
    const next = 'Correct its ready command or its port, or raise its ready_timeout';
    throw await sidecarFailed(container, sidecar, fault, next);
  }
}

export function describeExit({
  OOMKilled,
  ExitCode,
}: Docker.ContainerInspectInfo['State']): string {
  return OOMKilled ? 'ran out of memory' : `exited with code ${ExitCode}`;
}

export function refuseToStart({ name }: Sidecar, error: unknown): never {
  if (engineStatus(error) === undefined) throw error;
  throw new Refusal(
    'sidecar_failed',
    `The sidecar ${name} did not start: ${engineMessage(error)}`,
    {
      next: 'Correct its image or command under [[sidecars]] in lazy.toml.',
    },
  );
}

export async function sidecarFailed(
  container: Docker.Container,
  { name }: Sidecar,
  fault: string,
  next: string,
): Promise<Refusal> {
  const log = await logTail(container);
  const ending = log === '' ? 'Its log is empty.' : `Its log ended:\n${log}`;
  return new Refusal('sidecar_failed', `The sidecar ${name} ${fault}\n${ending}`, {
    next: `${next} under [[sidecars]] in lazy.toml.`,
  });
}
