import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import {
  dockerRunner,
  imageStatus,
  type DockerRunnerOptions,
} from '../../../server/runner/docker/docker-runner';
import type { LaunchSpec } from '../../../server/runner/runner';
import type { ProjectId, TaskId } from '../../../shared/ids';
import type { ProgressEvent } from '../../../shared/progress';
import { engine } from '../../support/engine';
import { temporaryFolder, writeFiles } from '../../support/sandbox';

export const unique = () => randomBytes(6).toString('hex');

/** A project on the test engine. Its containers and its image go when the test ends. */
export function project(overrides: Partial<DockerRunnerOptions> = {}, folderName = 'project') {
  const { host, image, docker } = engine();
  const folder = join(temporaryFolder(), folderName);
  const made = (name: string) => {
    mkdirSync(join(folder, name), { recursive: true });
    return join(folder, name);
  };
  const options: DockerRunnerOptions = {
    type: 'docker',
    env: { DOCKER_HOST: host },
    projectRoot: made('root'),
    projectId: unique() as ProjectId,
    version: '0.1.0',
    stateDir: join(folder, 'state'),
    network: 'proxied',
    image,
    dockerfile: 'Dockerfile.lazy',
    buildArgs: {},
    memoryBytes: null,
    cpus: null,
    pids: 256,
    runArgs: [],
    mounts: [],
    sidecars: [],
    guardedPaths: [],
    ...overrides,
  };
  const paths = { worktree: made('worktree'), home: made('home'), cache: made('cache') };
  const events: ProgressEvent[] = [];

  onTestFinished(async () => {
    await dockerRunner({ ...options, env: { DOCKER_HOST: host } }).removeLeftovers(
      options.projectId,
    );
    const tag = `lazy-project-${options.projectId}:${options.version.replace(/\.\d+$/, '')}`;
    for (const { Id } of await docker.listImages({
      filters: { label: [`lazy.image.tag=${tag}`] },
    })) {
      await docker.getImage(Id).remove({ force: true });
    }
  });

  function prepare(signal = new AbortController().signal) {
    return dockerRunner(options).prepare((event) => events.push(event), signal);
  }

  /** Starts a container in which `script` stands in for the supervisor. */
  async function launch(script: string, spec: Partial<LaunchSpec> = {}) {
    const supervisor = join(folder, `supervisor-${unique()}.js`);
    writeFileSync(supervisor, `const fs = require('node:fs'), os = require('node:os');\n${script}`);
    return (await prepare()).launch({
      project: options.projectId,
      task: 'task1' as TaskId,
      purpose: 'agent',
      ...paths,
      supervisor,
      gitMounts: [],
      ...spec,
    });
  }

  /** The value of a JavaScript expression, as seen from inside a new container. */
  async function inside(expression: string, spec: Partial<LaunchSpec> = {}) {
    const launched = await launch(
      `const read = (path) => fs.readFileSync(path, 'utf8');
       const errorOf = (attempt) => { try { attempt(); } catch (error) { return error.code; } };
       console.log(JSON.stringify(${expression}));`,
      spec,
    );
    const output = await text(launched.stream);
    await launched.destroy();
    if (output === '') throw new Error(launched.diagnostics());
    return JSON.parse(output);
  }

  function containers() {
    const filters = { label: [`lazy.project=${options.projectId}`] };
    return docker.listContainers({ all: true, filters });
  }

  /** The messages of that kind since the last call. */
  function told(kind: ProgressEvent['kind']) {
    return events.splice(0).flatMap((event) => (event.kind === kind ? [event.message] : []));
  }

  return { options, folder, ...paths, events, prepare, launch, inside, containers, told };
}

/** A project whose Dockerfile.lazy has those steps on top of the test base image. */
export function projectWith(
  steps: string,
  files = {},
  overrides: Partial<DockerRunnerOptions> = {},
) {
  const made = project({ image: null, ...overrides });
  const root = made.options.projectRoot;
  const write = (changes: Record<string, string>) => writeFiles(root, changes);
  write({ [made.options.dockerfile]: `FROM ${engine().baseImage}\n${steps}\n`, ...files });
  return { ...made, root, write, state: async () => (await imageStatus(made.options)).state };
}

export const never = new AbortController().signal;
