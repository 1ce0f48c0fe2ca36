import { inject, type TestContext } from 'vitest';
import { connectTo } from './test-engine/connect';

/** The run's container engine and images; see `TestEngine`. Other tests are using it too. */
export function engine() {
  const provided = inject('engine');
  if (provided === null) throw new Error("Call engine() inside describeIf('engine', …).");
  return { ...provided, docker: connectTo(provided.host) };
}

/** For a test of something that docs/containers.md names as a limit of Podman. */
export async function skipOnPodman({ skip }: TestContext, limit: string) {
  skip(await isPodman(), limit);
}

export async function isPodman() {
  const { Components } = await engine().docker.version();
  return Components.some(({ Name }) => /podman/i.test(Name));
}
