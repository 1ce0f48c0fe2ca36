import type Docker from 'dockerode';
import { oneLine } from '../../../shared/plain-text';
import type { ReportProgress } from '../../../shared/progress';
import { Refusal, type Remedy } from '../../../shared/refusal';
import { openBuildKitSession } from './buildkit-session';
import { archiveContext, type BuildContext } from './context-archive';
import { engineMessage, engineStatus } from './engine-client';
import { followProgress, type Outcome } from './engine-progress';
import { inspectImage } from './pull-image';
import type { Connection } from './with-engine';

export interface Build {
  /** What to call the image in messages. */
  name: string;
  tags: [string, ...string[]];
  context: BuildContext;
  args: Record<string, string>;
  labels: Record<string, string>;
  cache: 'use' | 'ignore';
  /** What to do if it fails. */
  remedy: Remedy;
}

const LINES_IN_REFUSAL = 20;

/** One build, by BuildKit where the engine has it. Gives the image's id. */
export async function runBuild(
  { docker, engine }: Connection,
  build: Build,
  progress: ReportProgress,
  signal: AbortSignal,
): Promise<string> {
  progress({ kind: 'step', step: 'image', message: `Building the image ${build.name}` });
  const lastLines: string[] = [];
  function tell(message: string): void {
    if (lastLines.push(message) > LINES_IN_REFUSAL) lastLines.shift();
    progress({ kind: 'output', message });
  }

  const session = engine.hasBuildKit ? await openBuildKitSession(docker) : null;
  let outcome: Outcome;
  try {
    outcome = await requestBuild(docker, build, session?.id ?? null, tell, signal);
  } catch (error) {
    if (engineStatus(error) === undefined) throw error;
    outcome = { error: engineMessage(error), imageId: null };
  } finally {
    session?.close();
  }

  // By id where there is one, as another build may have taken the tag since.
  const built = outcome.imageId ?? build.tags[0];
  const image = outcome.error === null ? await inspectImage(docker, built) : null;
  if (image !== null) return image.Id;
  const reason = oneLine(outcome.error ?? 'the engine gave no reason');
  const message = [`The image ${build.name} did not build: ${reason}`, ...lastLines].join('\n');
  throw new Refusal('image_build_failed', message, build.remedy);
}

async function requestBuild(
  docker: Docker,
  build: Build,
  session: string | null,
  tell: (line: string) => void,
  signal: AbortSignal,
): Promise<Outcome> {
  const query = {
    ...(session === null ? { forcerm: true } : { version: '2', session }),
    t: build.tags,
    dockerfile: build.context.dockerfile.path,
    buildargs: build.args,
    labels: build.labels,
    nocache: build.cache === 'ignore',
  };
  const file = archiveContext(build.context);
  const call = { method: 'POST', path: '/build?', options: query, file, abortSignal: signal };
  const unreadable = new Promise<never>((_, reject) => file.on('error', reject));
  const answer = new Promise<NodeJS.ReadableStream>((resolve, reject) => {
    // Not `buildImage`, which would open dockerode's own BuildKit session.
    docker.modem.dial({ ...call, isStream: true, statusCodes: { 200: true } }, (error, stream) => {
      if (error) reject(error);
      else resolve(stream as NodeJS.ReadableStream);
    });
  });
  try {
    return await Promise.race([unreadable, answer.then((lines) => followProgress(lines, tell))]);
  } finally {
    file.destroy();
  }
}
