import { expandTarget, isWithin, targetFault } from '../runner/docker/mount-targets';
import { translateRunArgs } from '../runner/docker/run-args';
import type { KeyPath } from './key-path';
import type { MountConfig } from './mount-tables';
import type { Config } from './schema';
import type { SidecarConfig } from './sidecar-tables';

interface Fault {
  path: KeyPath;
  message: string;
}

/** Where the project is counts only at a launch, which checks the targets again. */
const ANY_ROOT = '/{repo}';

/** What is wrong among sidecars, mounts and run_args whose values each have the right form. */
export function containerFaults({ sidecars, mounts, docker, runner }: Config): Fault[] {
  const { runArgs, faults } = translateRunArgs(docker.run_args, runner.network);
  return [
    ...repeated(sidecars, 'name', 'Each sidecar needs a name of its own.'),
    ...repeated(sidecars, 'port', 'Sidecars share one loopback, so each needs a port of its own.'),
    ...mounts.flatMap(kindFault),
    ...targetFaults(mounts, Object.keys(runArgs.host.Tmpfs ?? {})),
    ...faults.map(({ index, fault }) => ({
      path: ['docker', 'run_args', index],
      message: `docker.run_args has ${fault}`,
    })),
  ];
}

function repeated(sidecars: SidecarConfig[], key: 'name' | 'port', rule: string): Fault[] {
  const seen = new Set<unknown>();
  return sidecars.flatMap(({ [key]: value }, index) => {
    const isRepeat = value !== undefined && seen.has(value);
    seen.add(value);
    const message = `sidecars.${key} is ${JSON.stringify(value)} twice. ${rule}`;
    return isRepeat ? [{ path: ['sidecars', index, key], message }] : [];
  });
}

function kindFault({ type, source, name }: MountConfig, index: number): Fault[] {
  const at = (key: string, fault: string): Fault[] => [
    { path: ['mounts', index, key], message: `mounts.${key} ${fault}` },
  ];
  if (type === 'volume') {
    return source === undefined
      ? []
      : at('source', 'is set for a volume, which takes a name. For a path, set type = "bind".');
  }
  if (name !== undefined) {
    return at('name', 'is set for a bind, which takes a source. For a name, set type = "volume".');
  }
  return source === undefined
    ? at('source', 'is missing. It must be a path, unless type is "volume".')
    : [];
}

/** The first only, so that a file with thousands of mounts is still judged quickly. */
function targetFaults(mounts: MountConfig[], temporary: string[]): Fault[] {
  const taken = [...temporary];
  for (const [index, mount] of mounts.entries()) {
    const target = expandTarget(mount.target, ANY_ROOT);
    const other = taken.find((path) => isWithin(path, target) || isWithin(target, path));
    const fault =
      targetFault(target) ??
      (other && `overlaps the mount at ${other.replace(ANY_ROOT, '{repo}')}`);
    if (fault) {
      const message = `mounts.target is "${mount.target}", which ${fault}. It must be a path of its own, such as "/data" or "{worktree}/node_modules".`;
      return [{ path: ['mounts', index, 'target'], message }];
    }
    taken.push(target);
  }
  return [];
}
