import { randomUUID } from 'node:crypto';
import { copyFile, mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Refusal } from '../../../shared/refusal';
import { errorCode } from '../../home/error-code';
import type { ProjectLayout } from '../../home/layout';
import type { Artifact } from '../../store/artifact-table';
import type { Workplace } from '../../turns/turn-context';

const SAFE_NAME_CHARACTERS = 100;

type Address = Pick<Artifact, 'task' | 'sha256'>;

/** The bytes are on the disk before this returns, so no row ever names a file that is not there. */
export async function keepBytes(
  layout: ProjectLayout,
  address: Address,
  bytes: Buffer,
): Promise<void> {
  const path = pathOf(layout, address);
  const partial = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  try {
    const file = await open(partial, 'wx');
    try {
      await file.writeFile(bytes);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

export async function locateBytes(layout: ProjectLayout, artifact: Artifact): Promise<string> {
  const path = pathOf(layout, artifact);
  try {
    await stat(path);
    return path;
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    throw new Refusal('artifact_gone', `The file that held ${artifact.name} has been removed.`, {
      next: 'Add it again.',
    });
  }
}

/** Puts a copy where the agent can read it, and gives the path that the agent sees. */
export async function placeForAgent(
  layout: ProjectLayout,
  artifact: Artifact,
  { onHost, forAgent }: Workplace['attachments'],
): Promise<string> {
  // The end of the name is kept, since agents tell an image by its extension.
  const safe = artifact.name.replace(/[^\w.-]+/g, '_').slice(-SAFE_NAME_CHARACTERS);
  const name = `${artifact.id}-${safe}`;
  const source = await locateBytes(layout, artifact);
  await mkdir(onHost, { recursive: true });
  await rm(join(onHost, name), { force: true, recursive: true });
  await copyFile(source, join(onHost, name));
  return `${forAgent}/${name}`;
}

function pathOf(layout: ProjectLayout, { task, sha256 }: Address): string {
  return join(layout.taskFolder(task), 'artifacts', sha256);
}
