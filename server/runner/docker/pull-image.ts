import type Docker from 'dockerode';
import { oneLine } from '../../../shared/plain-text';
import type { ReportProgress } from '../../../shared/progress';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { engineMessage, engineStatus, nullIfNotFound } from './engine-client';
import { followProgress } from './engine-progress';
import type { Connection } from './with-engine';

/** Null when the engine does not have it. */
export async function inspectImage(
  docker: Docker,
  name: string,
): Promise<Docker.ImageInspectInfo | null> {
  // The name becomes part of a URL.
  if (/^[a-z\d[][\w.\-/:@[\]]*$/i.test(name) && !name.includes('..')) {
    try {
      return await docker.getImage(name).inspect().catch(nullIfNotFound);
    } catch (error) {
      // Podman gives a bad name the status of a fault of its own.
      const isBadName =
        engineStatus(error) === 400 ||
        /normalizing|reference format|lowercase/.test(engineMessage(error));
      if (!isBadName) throw error;
    }
  }
  throw new Refusal('image_name_invalid', `"${oneLine(name)}" is not the name of an image.`, {
    next: 'Correct it in lazy.toml or the Dockerfile. A name looks like "node:22".',
  });
}

/** Pulls without credentials, and gives the image's id. */
export async function pullImage(
  { docker, engine }: Connection,
  name: string,
  progress: ReportProgress,
  signal: AbortSignal,
): Promise<string> {
  progress({ kind: 'step', step: 'image', message: `Pulling the image ${name}` });
  // Asked for a name without a tag, the engine pulls every tag there is.
  const reference = /[:@][^/]*$/.test(name) ? name : `${name}:latest`;
  let failure: string | null;
  try {
    const answer = await docker.createImage({ fromImage: reference, abortSignal: signal });
    const outcome = await followProgress(answer, (message) =>
      progress({ kind: 'output', message }),
    );
    failure = outcome.error;
  } catch (error) {
    if (engineStatus(error) === undefined) throw error;
    failure = engineMessage(error);
  }

  const image = failure === null ? await inspectImage(docker, name) : null;
  if (image !== null) return image.Id;
  throw new Refusal(
    'image_pull_failed',
    `The image ${name} could not be pulled: ${oneLine(failure ?? 'the engine gave no reason')}`,
    {
      next: 'Check its name and your network. If its registry needs a login, pull it yourself.',
      command: `${engine.flavour} pull ${shellQuote(name)}`,
    },
  );
}
