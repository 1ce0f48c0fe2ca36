import type Docker from 'dockerode';
import { z } from 'zod';
import type { Leftover } from '../../../shared/protocol/setup';
import { projectImageName, projectRecipe, RUNNER_IMAGE, runnerRecipe } from './image-recipes';
import { IMAGE_LABELS } from './image-survey';
import type { DockerRunnerOptions } from './options';
import { inspectImage } from './pull-image';
import { withEngine } from './with-engine';

const imageSchema = z
  .object({
    Id: z.string(),
    ParentId: z.string().nullish(),
    RepoTags: z.array(z.string()).nullish(),
    Labels: z.record(z.string(), z.string()).nullish(),
    Created: z.number(),
    Size: z.number(),
  })
  .transform(({ Id, ParentId, RepoTags, Labels, Created, Size }) => ({
    id: Id,
    parent: ParentId ?? '',
    // Podman puts a registry before a name that has none.
    tags: (RepoTags ?? [])
      .filter((tag) => tag !== '<none>:<none>')
      .map((tag) => tag.replace(/^(localhost|docker\.io\/library)\//, '')),
    builtAs: Labels?.[IMAGE_LABELS.tag] ?? '',
    build: JSON.stringify(Object.values(IMAGE_LABELS).map((label) => Labels?.[label])),
    created: Created,
    bytes: Size,
  }));
type Image = z.infer<typeof imageSchema>;

/** Newest first, so that an image goes before the one that it was built on. */
export function listOlderImages(options: DockerRunnerOptions): Promise<Leftover[]> {
  return withEngine(options, async ({ docker }) => {
    const [named, withSteps, used] = await Promise.all([
      listImages(docker, { all: false }),
      listImages(docker, { all: true }),
      usedImages(docker, options),
    ]);
    const older = named.filter(
      (image) => !used.has(image.id) && isOlder(image, options) && isBuiltByLazy(image, withSteps),
    );
    const staying = named.filter((image) => !older.includes(image) || foreignTag(image));
    const bases = new Set(staying.flatMap((image) => ancestorsOf(image, withSteps)));
    const depth = (image: Image): number => ancestorsOf(image, withSteps).length;
    return older
      .sort((a, b) => b.created - a.created || depth(b) - depth(a))
      .map((image) => describe(image, bases));
  });
}

/** Never by force, so the engine refuses one that a container has come to use. */
export function removeImage(options: DockerRunnerOptions, id: string): Promise<void> {
  return withEngine(options, async ({ docker }) => {
    const { RepoTags, Config } = await docker.getImage(id).inspect();
    // An image with several tags cannot be removed by its id. The one that marks it goes last.
    const builtAs = Config.Labels[IMAGE_LABELS.tag] ?? '';
    for (const tag of RepoTags.filter((each) => !each.endsWith(builtAs))) {
      await docker.getImage(tag).remove();
    }
    await docker.getImage(id).remove();
  });
}

async function listImages(docker: Docker, query: { all: boolean }): Promise<Image[]> {
  return z.array(imageSchema).parse(await docker.listImages(query));
}

/** The ids of what the project would run or build on now, and of what any container was made from. */
async function usedImages(docker: Docker, options: DockerRunnerOptions): Promise<Set<string>> {
  const own = options.image === null ? [projectRecipe(options)] : [];
  const names = [runnerRecipe(options), ...own].flatMap(({ tags, bases }) => [
    tags[0],
    ...bases.map(({ name }) => name),
  ]);
  if (options.image !== null) names.push(options.image);
  const [images, containers] = await Promise.all([
    Promise.all(names.map((name) => inspectImage(docker, name))),
    docker.listContainers({ all: true }),
  ]);
  return new Set([
    ...images.flatMap((image) => image?.Id ?? []),
    ...containers.map(({ ImageID }) => ImageID),
  ]);
}

function isOlder({ builtAs, tags }: Image, options: DockerRunnerOptions): boolean {
  const [, name, major, minor] =
    /^(lazy-runner|lazy-project-[a-z\d]+):(\d+)\.(\d+)(?:-[\da-f]{16})?$/.exec(builtAs) ?? [];
  if (name === undefined) return false;
  const [ownMajor = 0, ownMinor = 0] = options.version.split('.').map(Number);
  const age = ownMajor - Number(major) || ownMinor - Number(minor);
  if (age < 0) return false;
  if (name === projectImageName(options)) return true;
  // Without its tag, it cannot be told from an image that someone once built on top of it.
  if (tags.length === 0) return false;
  return age > 0 || (name === RUNNER_IMAGE && !tags.includes(runnerRecipe(options).name));
}

/** The labels alone prove nothing, because an image that is built on lazy's inherits them. */
function isBuiltByLazy(image: Image, all: Image[]): boolean {
  if (image.tags.length > 0) return image.tags.includes(image.builtAs);
  const sameBuild = all.filter(({ id, build }) => id !== image.id && build === image.build);
  return sameBuild.every(({ created }) => created > image.created);
}

function foreignTag({ tags, builtAs }: Image): string | undefined {
  return tags.find((tag) => tag !== builtAs && !/^lazy-runner:(latest|\d+\.\d+)$/.test(tag));
}

function ancestorsOf({ parent }: Image, all: Image[]): string[] {
  const found = parent === '' ? undefined : all.find(({ id }) => id === parent);
  return found === undefined ? [] : [found.id, ...ancestorsOf(found, all)];
}

function describe(image: Image, bases: Set<string>): Leftover {
  const { id, tags, builtAs, created, bytes } = image;
  const tag = foreignTag(image);
  const asBase = bases.has(id) ? 'Another image is built on it.' : null;
  const shortId = id.replace('sha256:', '').slice(0, 12);
  return {
    id,
    name: tags.length > 0 ? builtAs : `${builtAs} (replaced, ${shortId})`,
    detail: `Built on ${new Date(created * 1000).toISOString().slice(0, 10)}.`,
    bytes,
    staysBecause: tag === undefined ? asBase : `Someone also tagged it ${tag}.`,
  };
}
