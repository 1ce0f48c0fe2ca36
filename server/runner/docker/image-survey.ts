import type Docker from 'dockerode';
import { z } from 'zod';
import { unreadableContext } from './context-archive';
import { digestContext } from './context-digest';
import { listContextFiles, type ContextFile } from './context-files';
import { digestOf, type Recipe } from './image-recipes';
import { inspectImage } from './pull-image';

/** What an image was built from is kept on the image, so there is no record to go stale. */
export const IMAGE_LABELS = {
  tag: 'lazy.image.tag',
  inputs: 'lazy.image.inputs',
  bases: 'lazy.image.bases',
  /** When its steps last ran. The engine's own date can be a cached layer's, or a fixed one. */
  fetched: 'lazy.image.fetched',
  agents: 'lazy.image.agents',
  /** Whether its build insisted on the recipe's optional file. To use the cache, the next must too. */
  optional: 'lazy.image.optional',
};

export const MAX_IMAGE_DAYS = 14;

/** How an image compares with what would be built now. */
export type Survey = {
  missingBases: Recipe['bases'];
  files: ContextFile[];
  /** It, or the lazy-runner that it is built on, is due to be built afresh. */
  isAged: boolean;
  /** It is outdated only because lazy has since rebuilt the lazy-runner that it is built on. */
  isBehindRunner: boolean;
  /** What a build that uses the cache would record. */
  labels: Record<string, string>;
} & ({ state: 'missing'; id: null } | { state: 'ready' | 'outdated'; id: string });

const configSchema = z
  .object({
    Labels: z.record(z.string(), z.string()).nullish(),
    OnBuild: z.array(z.string()).nullish(),
  })
  .nullish();

/** One call for the image, and beside it one for each base that it follows. */
export async function surveyImage(docker: Docker, recipe: Recipe): Promise<Survey> {
  const [tag] = recipe.tags;
  const followed = recipe.followsBases ? recipe.bases : [];
  const [image, ...bases] = await Promise.all(
    [tag, ...followed.map(({ name }) => name)].map((name) => inspectImage(docker, name)),
  );

  // A base image's ONBUILD steps may copy any file.
  const hasTriggers = bases.some((base) => configSchema.parse(base?.Config)?.OnBuild?.length);
  const { files, digest } = await readContext(recipe, hasTriggers ? ['.'] : recipe.sources);
  const inputs = digestOf([recipe.dockerfile, recipe.args, digest]);
  const baseIds = bases.map((base) => base?.Id ?? '');
  const recorded = labelsOf(image);
  const recordedBases = recorded[IMAGE_LABELS.bases]?.split(',') ?? [];
  // A base that was only pruned has not changed, and fetching it again would need a network.
  const changedBases = followed.filter(
    (_, index) => baseIds[index] !== '' && baseIds[index] !== recordedBases[index],
  );
  const hasSameBases = changedBases.length === 0;
  const hasSameInputs = recorded[IMAGE_LABELS.inputs] === inputs;
  const ownBases = bases.filter((_, index) => followed[index]?.recipe);
  const found = {
    isAged: [image, ...ownBases].some((each) => each && isAged(each)),
    isBehindRunner: hasSameInputs && !hasSameBases && changedBases.every((base) => base.recipe),
    missingBases: recipe.bases.filter((_, index) => !bases[index]),
    files,
    labels: {
      [IMAGE_LABELS.tag]: tag,
      [IMAGE_LABELS.inputs]: inputs,
      [IMAGE_LABELS.bases]: baseIds.join(','),
      [IMAGE_LABELS.fetched]: image && hasSameBases ? fetchedAt(image) : new Date().toISOString(),
      [IMAGE_LABELS.agents]: recorded[IMAGE_LABELS.agents] ?? 'tested',
      [IMAGE_LABELS.optional]: recorded[IMAGE_LABELS.optional] ?? 'tried',
    },
  };
  if (!image) return { ...found, state: 'missing', id: null };

  return { ...found, state: hasSameInputs && hasSameBases ? 'ready' : 'outdated', id: image.Id };
}

function labelsOf(image: Docker.ImageInspectInfo | null | undefined): Record<string, string> {
  return configSchema.parse(image?.Config)?.Labels ?? {};
}

function fetchedAt(image: Docker.ImageInspectInfo): string {
  return labelsOf(image)[IMAGE_LABELS.fetched] ?? image.Created;
}

function isAged(image: Docker.ImageInspectInfo): boolean {
  return Date.now() - Date.parse(fetchedAt(image)) >= MAX_IMAGE_DAYS * 86_400_000;
}

async function readContext(
  { root, dockerfile }: Recipe,
  sources: string[],
): Promise<{ files: ContextFile[]; digest: string | null }> {
  if (sources.length === 0) return { files: [], digest: null };
  try {
    const files = await listContextFiles(root, dockerfile.path, sources);
    return { files, digest: await digestContext(root, files) };
  } catch (error) {
    throw unreadableContext(error);
  }
}
