import type Docker from 'dockerode';
import { engineStatus } from './engine-client';

/** Whether the image `after` lacks a file that `before` has. */
export async function hasLost(
  docker: Docker,
  before: string,
  after: string,
  path: string,
): Promise<boolean> {
  if (before === after || (await mayHaveFile(docker, after, path))) return false;
  return mayHaveFile(docker, before, path);
}

/** Looks into a container that is never started. False only if the engine says that it is not there. */
export async function mayHaveFile(docker: Docker, image: string, path: string): Promise<boolean> {
  let container: Docker.Container | undefined;
  try {
    const HostConfig = { NetworkMode: 'none' };
    container = await docker.createContainer({ Image: image, Entrypoint: ['true'], HostConfig });
    ((await container.infoArchive({ path })) as NodeJS.ReadableStream).resume();
    return true;
  } catch (error) {
    return engineStatus(error) !== 404;
  } finally {
    // One that stays holds nothing, and is no reason to lose the answer.
    await container?.remove({ v: true }).catch(() => undefined);
  }
}
