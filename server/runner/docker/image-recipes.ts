import { createHash } from 'node:crypto';
import { join, posix } from 'node:path';
import { Refusal, type Remedy } from '../../../shared/refusal';
import { DEFAULT_DOCKERFILE } from '../../config/schema';
import { readOptionalFile } from '../../home/optional-file';
import { pickEnvironment } from '../../home/pick-environment';
import { trustingBuild } from './build-trust';
import shippedDockerfile from './Dockerfile?raw';
import { readDockerfile, replaceImages, type ImageUse } from './dockerfile-inputs';
import type { DockerRunnerOptions } from './options';

export const RUNNER_IMAGE = 'lazy-runner';

/** How to build one image, worked out without the engine. */
export interface Recipe {
  /** What to call the image in messages. */
  name: string;
  /** lazy looks for the image under the first. The others are for people. */
  tags: [string, ...string[]];
  root: string;
  dockerfile: { path: string; text: string };
  /** Files of lazy's own in the context, by path. */
  added: Record<string, string>;
  /** The build arguments that the Dockerfile declares. */
  args: Record<string, string>;
  /** Passed to every build, and no reason to build again. */
  proxyArgs: Record<string, string>;
  /** What has a build fetch the newest agent CLIs. `args` win over these. */
  newestArgs: Record<string, string>;
  /** A file that a build may fail to fetch and still succeed, and what makes it insist. */
  optional: { path: string; requiringArgs: Record<string, string> } | null;
  sources: string[];
  /** `recipe` is set for the one that lazy builds itself. */
  bases: (Pick<ImageUse, 'name' | 'hasPlatform'> & { recipe: Recipe | null })[];
  /** Whether a newer base image is a reason to build again. */
  followsBases: boolean;
  remedy: Remedy;
}

/** The project's own image if it has a Dockerfile, else lazy-runner. */
export function projectRecipe(options: DockerRunnerOptions): Recipe {
  const path = posix.normalize(options.dockerfile);
  const isInside = !posix.isAbsolute(path) && !path.startsWith('../');
  const written = isInside ? readOptionalFile(join(options.projectRoot, path)) : null;
  const runner = runnerRecipe(options);
  if (written === null) {
    if (path === DEFAULT_DOCKERFILE) return runner;
    throw new Refusal(
      'dockerfile_missing',
      `docker.dockerfile names ${path}, which is not a file in ${options.projectRoot}.`,
      { next: 'Create the file, or correct docker.dockerfile.', files: ['lazy.toml'] },
    );
  }

  const text = written.replace(/^\uFEFF/, '');
  const { args, images, sources } = readDockerfile(text, options.buildArgs);
  const runnerUses = images.filter(({ name }) => [RUNNER_IMAGE, ...runner.tags].includes(name));
  const name = `${projectImageName(options)}:${release(options.version)}`;
  // Another project, with other build arguments, may hold the plain tags of lazy-runner.
  const pinned = replaceImages(text, runnerUses, runner.tags[0]);
  const trusting = trustingBuild(pinned, options.authorities?.() ?? null);
  return {
    name,
    tags: [name],
    root: options.projectRoot,
    dockerfile: { path, text: trusting.text },
    added: trusting.added,
    args,
    proxyArgs: runner.proxyArgs,
    newestArgs: {},
    optional: null,
    sources,
    bases: images.map((use) =>
      runnerUses.includes(use)
        ? { ...use, name: runner.tags[0], recipe: runner }
        : { ...use, recipe: null },
    ),
    followsBases: true,
    remedy: {
      next: `Correct ${path}, then try again.`,
      command: 'lazy system build',
      files: [path],
    },
  };
}

/** Without a tag. */
export function projectImageName({ projectId }: DockerRunnerOptions): string {
  return `lazy-project-${projectId.toLowerCase().replace(/[^a-z\d]/g, '')}`;
}

/** Its first tag is made from its inputs, so each set of build arguments has its own image. */
export function runnerRecipe(options: DockerRunnerOptions): Recipe {
  const { args, images } = readDockerfile(shippedDockerfile, options.buildArgs);
  const name = `${RUNNER_IMAGE}:${release(options.version)}`;
  const { text, added } = trustingBuild(shippedDockerfile, options.authorities?.() ?? null);
  const proxies = ['http_proxy', 'https_proxy', 'no_proxy', 'all_proxy'];
  return {
    name,
    tags: [`${name}-${digestOf([text, args])}`, name, `${RUNNER_IMAGE}:latest`],
    root: options.projectRoot,
    dockerfile: { path: 'Dockerfile', text },
    added,
    args,
    proxyArgs: pickEnvironment(
      options.buildArgs,
      proxies.flatMap((proxy) => [proxy, proxy.toUpperCase()]),
    ),
    // Pi runs an extension of lazy's, so its version moves only with lazy.
    newestArgs: { CLAUDE_CODE_VERSION: 'latest', CODEX_VERSION: 'latest' },
    optional: { path: '/usr/local/bin/agent', requiringArgs: { REQUIRE_CURSOR: 'true' } },
    sources: [],
    bases: images.map((use) => ({ ...use, recipe: null })),
    // Pulling a newer Node for something else should not cost the next turn a long build.
    followsBases: false,
    remedy: {
      next:
        'The build downloads packages, so check the network. Behind a proxy, set HTTPS_PROXY and ' +
        'HTTP_PROXY under [docker.build_args], and proxy.ca_file if it has its own authority. ' +
        'Or name a ready image in docker.image.',
      command: `lazy system build ${RUNNER_IMAGE}`,
    },
  };
}

export function digestOf(inputs: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 16);
}

function release(version: string): string {
  return version.split('.').slice(0, 2).join('.');
}
