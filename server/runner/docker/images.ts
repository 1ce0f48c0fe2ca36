import type Docker from 'dockerode';
import type { ReportProgress } from '../../../shared/progress';
import { Refusal } from '../../../shared/refusal';
import { hasLost, mayHaveFile } from './image-contents';
import { projectRecipe, RUNNER_IMAGE, runnerRecipe, type Recipe } from './image-recipes';
import { IMAGE_LABELS, MAX_IMAGE_DAYS, surveyImage, type Survey } from './image-survey';
import type { DockerRunnerOptions } from './options';
import { inspectImage, pullImage } from './pull-image';
import { runBuild } from './run-build';
import { SharedWork } from './shared-work';
import type { Connection } from './with-engine';

export interface BuildRequest {
  target: 'project' | 'lazy-runner';
  cache: 'use' | 'ignore';
  /** `newest` ignores the cache, lazy-runner's too. Later builds keep to it until lazy changes. */
  agents?: 'unchanged' | 'newest';
}

type Freshness = Omit<BuildRequest, 'target'>;

export interface ImageStatus {
  name: string;
  state: 'ready' | 'missing' | 'outdated';
}

interface Caller {
  progress: ReportProgress;
  signal: AbortSignal;
}

/** Builds and pulls under way. Each gives an image's id. */
const underWay = new SharedWork<string>();

/** When the renewal of each image last failed, so that not every turn offline waits for one. */
const failedRenewals = new Map<string, number>();
const RENEWAL_RETRY_MS = 86_400_000;

/** The id of the image that the project's containers run, built or pulled if need be. */
export async function provideImage(
  connection: Connection,
  options: DockerRunnerOptions,
  progress: ReportProgress,
  signal: AbortSignal,
): Promise<string> {
  signal.throwIfAborted();
  return options.image === null
    ? provideBuilt(connection, projectRecipe(options), { progress, signal })
    : providePulled(connection, options.image, { progress, signal });
}

export async function buildImage(
  connection: Connection,
  options: DockerRunnerOptions,
  { target, cache, agents = 'unchanged' }: BuildRequest,
  progress: ReportProgress,
  signal: AbortSignal,
): Promise<{ image: string }> {
  if (target === 'project' && options.image !== null) {
    progress({ kind: 'notice', message: 'docker.image is set, so there is nothing to build.' });
    await providePulled(connection, options.image, { progress, signal });
    return { image: options.image };
  }
  const recipe = target === 'project' ? projectRecipe(options) : runnerRecipe(options);
  const caller = { progress, signal };
  const survey = await surveyImage(connection.docker, recipe);
  if (agents === 'newest' || isDue(survey)) await renew(connection, recipe, agents, caller);
  else await joinBuild(connection, recipe, survey, { cache }, caller);
  return { image: recipe.name };
}

export async function inspectProjectImage(
  { docker }: Connection,
  options: DockerRunnerOptions,
): Promise<ImageStatus & { id: string | null }> {
  if (options.image !== null) {
    const id = (await inspectImage(docker, options.image))?.Id ?? null;
    return { name: options.image, state: id === null ? 'missing' : 'ready', id };
  }
  const recipe = projectRecipe(options);
  const survey = await surveyImage(docker, recipe);
  return { name: recipe.name, state: isDue(survey) ? 'outdated' : survey.state, id: survey.id };
}

/** One whose inputs changed is first built from the cache, which may work without a network. */
function isDue({ state, isAged }: Survey): boolean {
  return state === 'ready' && isAged;
}

async function provideBuilt(
  connection: Connection,
  recipe: Recipe,
  caller: Caller,
): Promise<string> {
  const survey = await surveyImage(connection.docker, recipe);
  const build = (): Promise<string> =>
    joinBuild(connection, recipe, survey, { cache: 'use' }, caller);
  const { isBehindRunner } = survey;
  if (survey.state === 'missing' || (survey.state === 'outdated' && !isBehindRunner))
    return build();
  const hasJustFailed = Date.now() - (failedRenewals.get(survey.id) ?? 0) < RENEWAL_RETRY_MS;
  if (!(survey.isAged || isBehindRunner) || hasJustFailed) return survey.id;

  const tell = (message: string): void => caller.progress({ kind: 'notice', message });
  try {
    if (isBehindRunner) return await build();
    tell(`${recipe.name} is over ${MAX_IMAGE_DAYS} days old, so it is built afresh.`);
    return await renew(connection, recipe, 'unchanged', caller);
  } catch (error) {
    if (caller.signal.aborted || !(error instanceof Refusal)) throw error;
    // lazy's own upkeep must not stop a turn that has a working image.
    failedRenewals.set(survey.id, Date.now());
    const [cause] = error.message.split('\n');
    tell(`${cause ?? ''} The old image is used, and lazy tries again in a day.`);
    return survey.id;
  }
}

/** Builds without the cache, after lazy-runner if the image is built on it and that is due too. */
async function renew(
  connection: Connection,
  recipe: Recipe,
  agents: 'unchanged' | 'newest',
  caller: Caller,
): Promise<string> {
  const { docker } = connection;
  const runner = recipe.bases.find((base) => base.recipe !== null)?.recipe;
  if (runner && (agents === 'newest' || (await surveyImage(docker, runner)).isAged)) {
    await renew(connection, runner, agents, caller);
  }
  const survey = await surveyImage(docker, recipe);
  return joinBuild(connection, recipe, survey, { cache: 'ignore', agents }, caller);
}

/** The id of an image that is used as it is, pulled if the engine does not have it. */
export async function providePulled(
  connection: Connection,
  name: string,
  caller: Caller,
): Promise<string> {
  const image = await inspectImage(connection.docker, name);
  if (image !== null) return image.Id;
  // Whatever a registry has under such a name is not lazy's.
  if (/^lazy-runner($|[:-][^/]*$)/.test(name)) {
    throw new Refusal(
      'runner_image_unavailable',
      `There is no image ${name}. lazy builds ${RUNNER_IMAGE} on this machine, and never pulls it.`,
      {
        next: `Write "FROM ${RUNNER_IMAGE}" without a tag in a Dockerfile, or leave docker.image unset. That image has every agent.`,
      },
    );
  }
  return underWay.join(JSON.stringify([connection.engine.host, name]), caller, (progress, signal) =>
    pullImage(connection, name, progress, signal),
  );
}

function joinBuild(
  connection: Connection,
  recipe: Recipe,
  before: Survey,
  { cache, agents = 'unchanged' }: Freshness,
  caller: Caller,
): Promise<string> {
  const { docker, engine } = connection;
  const key = [engine.host, recipe.tags[0], before.labels[IMAGE_LABELS.inputs], cache, agents];
  return underWay.join(JSON.stringify(key), caller, async (progress, signal) => {
    // Fetched before the build, so that it can record which ones it used.
    for (const base of before.missingBases) {
      if (base.recipe) await provideBuilt(connection, base.recipe, { progress, signal });
      else if (!base.hasPlatform) await providePulled(connection, base.name, { progress, signal });
    }
    const { files, labels } = await surveyImage(docker, recipe);
    const { name, tags, root, dockerfile, added, optional, remedy } = recipe;
    if (cache === 'ignore') labels[IMAGE_LABELS.fetched] = new Date().toISOString();
    if (agents === 'newest') labels[IMAGE_LABELS.agents] = agents;
    if (cache === 'ignore' && optional && before.id !== null) {
      const hasIt = await mayHaveFile(docker, before.id, optional.path);
      labels[IMAGE_LABELS.optional] = hasIt ? 'required' : 'tried';
    }
    const newest = labels[IMAGE_LABELS.agents] === 'newest' ? recipe.newestArgs : {};
    const context = { root, files, dockerfile, added };
    const run = (): Promise<string> => {
      const required = labels[IMAGE_LABELS.optional] === 'required' ? optional?.requiringArgs : {};
      const args = { ...recipe.proxyArgs, ...newest, ...required, ...recipe.args };
      const build = { name, tags, context, args, labels, cache, remedy };
      return runBuild(connection, build, progress, signal);
    };
    let id = await run();
    // Insisting from the start would miss the cache, and so need a network for every build.
    if (optional && before.id !== null && (await hasLost(docker, before.id, id, optional.path))) {
      await tagImage(docker, before.id, tags);
      labels[IMAGE_LABELS.optional] = 'required';
      id = await run();
    }
    // Tidying up must not fail a build that worked, and the next build tries again.
    await removeOlderBuilds(docker, tags[0], [id, before.id]).catch(() => undefined);
    return id;
  });
}

async function tagImage(docker: Docker, id: string, names: string[]): Promise<void> {
  for (const name of names) {
    const [repo = '', tag] = name.split(':');
    await docker.getImage(id).tag({ repo, tag });
  }
}

/** The build just replaced is kept, as a turn that was prepared with it may not have begun. */
async function removeOlderBuilds(
  docker: Docker,
  tag: string,
  keep: (string | null)[],
): Promise<void> {
  const filters = { dangling: ['true'], label: [`${IMAGE_LABELS.tag}=${tag}`] };
  const older = (await docker.listImages({ filters })).filter(({ Id }) => !keep.includes(Id));
  // The engine refuses to remove one that a container uses. A later build will.
  await Promise.allSettled(older.map(({ Id }) => docker.getImage(Id).remove()));
}
