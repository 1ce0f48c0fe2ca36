import { expect, it } from 'vitest';
import {
  containerConfig,
  type ContainerSettings,
} from '../../../server/runner/docker/container-config';
import type { Engine } from '../../../server/runner/docker/engine';
import type { ProjectId, TaskId } from '../../../shared/ids';

function configOn(engine: Partial<Engine>, settings: Partial<ContainerSettings> = {}) {
  return containerConfig(
    {
      engine: {
        host: 'unix:///s',
        name: 'Some engine',
        flavour: 'docker',
        rootless: false,
        remapsUsers: false,
        hasSelinux: false,
        canPause: true,
        hasBuildKit: true,
        cpuCount: 4,
        canLimit: { memory: true, cpus: true, pids: true },
        ...engine,
      },
      imageId: 'sha256:1',
      user: { uid: 501, gid: 20 },
      systemMounts: [],
      runArgs: { host: {}, labels: {}, variables: {} },
      network: 'proxied',
      memoryBytes: 1e9,
      cpus: 1.5,
      pids: 99,
      ...settings,
    },
    {
      project: 'p' as ProjectId,
      task: 't' as TaskId,
      purpose: 'agent',
      worktree: '/w',
      home: '/h',
      cache: '/c',
      supervisor: '/s.js',
      gitMounts: [],
    },
  );
}

it.each([
  ['rootful Docker', {}, '501:20', undefined],
  ['Docker that remaps users', { remapsUsers: true }, '501:20', 'host'],
  ['rootless Docker', { rootless: true }, '0:0', undefined],
  ['rootful Podman', { flavour: 'podman' }, '501:20', undefined],
  ['rootless Podman', { flavour: 'podman', rootless: true }, '501:20', 'keep-id'],
] as const)("is hardened and writes the user's files on %s", (_name, engine, user, namespace) => {
  const { User, HostConfig } = configOn(engine);
  expect([User, HostConfig?.UsernsMode]).toEqual([user, namespace]);
  expect(HostConfig).toMatchObject({
    CapDrop: ['ALL'],
    SecurityOpt: ['no-new-privileges'],
    Init: true,
    NetworkMode: 'none',
    PidsLimit: 99,
    Memory: 1e9,
    MemorySwap: 1e9,
    NanoCpus: 1.5e9,
  });
});

it('does not need the mounts relabelled under SELinux', () => {
  expect(configOn({ hasSelinux: true }).HostConfig?.SecurityOpt).toContain('label=disable');
});

it('asks for no more CPUs than the engine has', () => {
  expect(configOn({}, { cpus: 64 }).HostConfig?.NanoCpus).toBe(4e9);
});

it('leaves out limits that are unset, or that the engine would reject', () => {
  const limitsIn = (config: ReturnType<typeof configOn>) =>
    Object.keys(config.HostConfig ?? {}).filter((key) => /Memory|Cpus|Pids/.test(key));
  expect(limitsIn(configOn({}, { memoryBytes: null, cpus: null }))).toEqual(['PidsLimit']);
  expect(limitsIn(configOn({ canLimit: { memory: false, cpus: false, pids: false } }))).toEqual([]);
});

it('passes any path to Docker as it is, and refuses one that Podman would misread', () => {
  const systemMounts = [{ source: '/a:b,c', target: '/t', access: 'read-only' as const }];
  expect(configOn({}, { systemMounts }).HostConfig?.Mounts).toContainEqual(
    expect.objectContaining({ Source: '/a:b,c', ReadOnly: true }),
  );
  expect(() => configOn({ flavour: 'podman' }, { systemMounts })).toThrow('Podman cannot mount');
});
