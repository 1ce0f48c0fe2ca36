import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  dockerRunner,
  type DockerRunnerOptions,
} from '../../../server/runner/docker/docker-runner';
import { describeEngine } from '../../../server/runner/docker/engine';
import { usualSockets } from '../../../server/runner/docker/engine-candidates';
import { refusalFor } from '../../../server/runner/docker/engine-refusals';
import { findEngine } from '../../../server/runner/docker/find-engine';
import type { ProjectId } from '../../../shared/ids';
import { temporaryFolder, writeFiles } from '../../support/sandbox';

const DOCKER = { Version: '27.1.0', ApiVersion: '1.46' };
const PODMAN = { Version: '5.2.0', ApiVersion: '1.41', Components: [{ Name: 'Podman Engine' }] };

/** Answers every call with one object, which is enough for discovery and for finding an image. */
async function scriptedEngine(answer: object, path = join(temporaryFolder(), 's')) {
  const calls: string[] = [];
  const server = createServer((request, response) => {
    calls.push(request.url ?? '');
    response.setHeader('connection', 'close').end(JSON.stringify({ Id: 'sha256:1', ...answer }));
  });
  mkdirSync(dirname(path), { recursive: true });
  await once(server.listen(path), 'listening');
  const stop = () => new Promise<void>((resolve) => server.close(() => resolve()));
  onTestFinished(stop);
  return { path, host: `unix://${path}`, calls, stop };
}

function homeWithContext(name: string, host: string) {
  const home = temporaryFolder();
  const digest = createHash('sha256').update(name).digest('hex');
  writeFiles(join(home, '.docker'), {
    'config.json': JSON.stringify({ currentContext: name }),
    [`contexts/meta/${digest}/meta.json`]: JSON.stringify({
      Endpoints: { docker: { Host: host } },
    }),
  });
  return home;
}

const absent = () => join(temporaryFolder(), 'absent');

describe('finding the engine', () => {
  it('prefers DOCKER_HOST, then the context, then the usual sockets', async () => {
    const [named, context, usual] = await Promise.all([1, 2, 3].map(() => scriptedEngine(DOCKER)));
    const HOME = homeWithContext('work', context.host);
    const found = async (env: NodeJS.ProcessEnv) =>
      (await findEngine({ type: 'docker', env }, [absent(), usual.path])).host;

    expect(await found({ HOME, DOCKER_HOST: named.host })).toBe(named.host);
    expect(await found({ HOME, DOCKER_HOST: ' ' })).toBe(context.host);
    expect(await found({ HOME, DOCKER_CONTEXT: 'default' })).toBe(usual.host);
    await context.stop();
    expect(await found({ HOME })).toBe(usual.host);
    writeFiles(HOME, { '.docker/config.json': '{ broken' });
    expect(await found({ HOME })).toBe(usual.host);
  });

  it('tries nothing else when DOCKER_HOST does not answer', async () => {
    const usual = await scriptedEngine(DOCKER);
    const env = { DOCKER_HOST: `unix://${absent()}` };
    await expect(findEngine({ type: 'docker', env }, [usual.path])).rejects.toMatchObject({
      code: 'engine_not_running',
      message: expect.stringContaining('from DOCKER_HOST'),
    });
    expect(usual.calls).toEqual([]);
  });

  it('tells an engine that is not installed from one that is not running', async () => {
    const [none, stale] = [absent(), absent()];
    writeFileSync(stale, '');
    const query = { type: 'docker', env: {} } as const;
    await expect(findEngine(query, [none])).rejects.toMatchObject({ code: 'engine_not_found' });
    await expect(findEngine(query, [none, stale])).rejects.toMatchObject({
      code: 'engine_not_running',
      message: expect.stringContaining(stale),
      remedy: { command: expect.stringMatching(/docker/i) },
    });
  });

  it('refuses a server that is not an engine', async () => {
    const { path } = await scriptedEngine({ hello: 'world' });
    await expect(findEngine({ type: 'docker', env: {} }, [path])).rejects.toThrow('not an engine');
  });

  it.each([
    ['ssh://me@builder.invalid', 'engine_remote'],
    ['tcp://builder.invalid:2376', 'engine_remote'],
    ['builder.invalid:2375', 'engine_remote'],
    ['npipe:////./pipe/docker_engine', 'engine_bad_address'],
    ['unix://', 'engine_bad_address'],
  ])('refuses %s without calling it', async (DOCKER_HOST, code) => {
    await expect(findEngine({ type: 'docker', env: { DOCKER_HOST } }, [])).rejects.toMatchObject({
      code,
    });
  });

  it('names the fix for a socket that the user may not open', () => {
    const failure = {
      host: 'unix:///some/docker.sock',
      namedBy: null,
      cause: 'permission',
    } as const;
    expect(refusalFor(failure, 'docker')).toMatchObject({
      code: 'engine_permission_denied',
      remedy: { command: expect.stringContaining('usermod -aG docker') },
    });
  });

  it('takes only Podman for the type podman', async () => {
    const [docker, podman] = [await scriptedEngine(DOCKER), await scriptedEngine(PODMAN)];
    const find = (env: NodeJS.ProcessEnv) =>
      findEngine({ type: 'podman', env }, [docker.path, podman.path]);
    expect(await find({})).toMatchObject({ host: podman.host, name: 'Podman 5.2.0' });
    expect((await find({ CONTAINER_HOST: podman.host, DOCKER_HOST: docker.host })).host).toBe(
      podman.host,
    );
    await expect(find({ DOCKER_HOST: docker.host })).rejects.toMatchObject({
      code: 'engine_wrong_type',
    });
  });

  it('knows where Docker, Docker Desktop, Colima, OrbStack and Podman listen', () => {
    const env = { HOME: '/h', XDG_RUNTIME_DIR: '/r' };
    expect(usualSockets('docker', env).join(' ')).toMatch(
      /^\/var\/run\/docker.sock \/r\/docker.sock .*desktop.*colima.*orbstack.*podman/,
    );
    expect(usualSockets('podman', env).filter((path) => !path.includes('podman'))).toEqual([]);
  });
});

describe('describing an engine', () => {
  const rootless = ['name=seccomp,profile=builtin', 'name=rootless'];
  it.each([
    ['Docker', DOCKER, {}, { rootless: false, canPause: true, hasBuildKit: true }],
    ["Debian's Docker", { ...DOCKER, Version: '20.10.24+dfsg1' }, {}, { name: 'Docker 20.10.24' }],
    ['an old Docker', { ...DOCKER, ApiVersion: '1.38' }, {}, { hasBuildKit: false }],
    [
      'rootless Docker without cgroups',
      DOCKER,
      { SecurityOptions: rootless, CgroupDriver: 'none' },
      { rootless: true, canPause: false, canLimit: { memory: false, cpus: false, pids: false } },
    ],
    [
      'rootless Podman with SELinux',
      PODMAN,
      { SecurityOptions: [...rootless, 'name=selinux'], CgroupVersion: '2' },
      { flavour: 'podman', rootless: true, hasSelinux: true, canPause: true, hasBuildKit: false },
    ],
    [
      'Docker Desktop for Linux',
      DOCKER,
      { OperatingSystem: 'Docker Desktop', KernelVersion: '6.10.14-linuxkit' },
      { rootless: true, canPause: true },
    ],
  ])('recognises %s', (_name, version, info, expected) => {
    expect(describeEngine('unix:///s', { version, info }, 'linux')).toMatchObject(expected);
  });
});

describe('preparing a turn', () => {
  function preparer(host: string) {
    const folder = temporaryFolder();
    const options: DockerRunnerOptions = {
      ...{ type: 'docker', env: { DOCKER_HOST: host }, network: 'proxied', image: 'some-image' },
      ...{ runArgs: [], mounts: [], sidecars: [], guardedPaths: [] },
      ...{ projectRoot: folder, stateDir: folder, projectId: 'p' as ProjectId, version: '0.1.0' },
      ...{ dockerfile: 'Dockerfile.lazy', buildArgs: {}, memoryBytes: 1e9, cpus: null, pids: 9 },
    };
    const told: string[] = [];
    const signal = new AbortController().signal;
    const prepare = () =>
      dockerRunner(options).prepare(({ message }) => told.push(message), signal);
    return { prepare, told };
  }

  it('costs one call once the engine is known', async () => {
    const { host, calls } = await scriptedEngine(DOCKER);
    const { prepare } = preparer(host);
    await prepare();
    calls.length = 0;
    await prepare();
    expect(calls).toEqual(['/images/some-image/json']);
  });

  it('is refused while the engine is down, and works again once it is back', async () => {
    const { host, path, stop } = await scriptedEngine(DOCKER);
    const { prepare } = preparer(host);
    const before = await prepare();
    await stop();
    await expect(prepare()).rejects.toMatchObject({ code: 'engine_not_running' });
    await scriptedEngine(PODMAN, path);
    expect((await prepare()).fingerprint).not.toBe(before.fingerprint);
  });

  it('names the limits that the engine cannot enforce', async () => {
    const { prepare, told } = preparer(
      (await scriptedEngine({ ...DOCKER, CgroupDriver: 'none' })).host,
    );
    await prepare();
    expect(told).toEqual(['Docker 27.1.0 cannot enforce docker.memory, docker.pids here.']);
  });
});
