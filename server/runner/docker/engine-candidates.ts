import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { readOptionalFile } from '../../home/optional-file';
import type { EngineType } from './engine';
import { under } from './personal-files';

/** A place where an engine may be listening. */
export interface Candidate {
  host: string;
  /** What named it, for messages; null for one of the usual sockets. */
  namedBy: string | null;
}

/** The engine that a variable names. The user meant that one, so no other is tried. */
export function explicitCandidate(type: EngineType, env: NodeJS.ProcessEnv): Candidate | null {
  for (const name of type === 'podman' ? ['CONTAINER_HOST', 'DOCKER_HOST'] : ['DOCKER_HOST']) {
    const value = env[name]?.trim();
    if (value) return { host: value.includes('://') ? value : `tcp://${value}`, namedBy: name };
  }
  return null;
}

const configSchema = z.object({ currentContext: z.string() });
const contextSchema = z.object({
  Endpoints: z.object({ docker: z.object({ Host: z.string() }) }),
});

/** The engine of the current Docker context, read from the files that the docker command keeps. */
export function contextCandidate(env: NodeJS.ProcessEnv): Candidate | null {
  const folder = env.DOCKER_CONFIG || (env.HOME && join(env.HOME, '.docker'));
  if (!folder) return null;
  const name =
    env.DOCKER_CONTEXT || readJson(join(folder, 'config.json'), configSchema)?.currentContext;
  if (!name) return null;
  const digest = createHash('sha256').update(name).digest('hex');
  const context = readJson(join(folder, 'contexts', 'meta', digest, 'meta.json'), contextSchema);
  return (
    context && { host: context.Endpoints.docker.Host, namedBy: `the Docker context "${name}"` }
  );
}

export function usualSockets(type: EngineType, env: NodeJS.ProcessEnv): string[] {
  const docker = [
    '/var/run/docker.sock',
    ...under(env.XDG_RUNTIME_DIR, 'docker.sock'),
    ...under(
      env.HOME,
      '.docker/run/docker.sock',
      '.docker/desktop/docker.sock',
      '.colima/default/docker.sock',
      '.config/colima/default/docker.sock',
      '.orbstack/run/docker.sock',
      '.rd/docker.sock',
    ),
  ];
  const podman = [
    ...under(env.XDG_RUNTIME_DIR, 'podman/podman.sock'),
    ...under(env.TMPDIR, 'podman/podman-machine-default-api.sock'),
    ...under(
      env.HOME,
      '.local/share/containers/podman/machine/podman.sock',
      '.local/share/containers/podman/machine/qemu/podman.sock',
    ),
    '/run/podman/podman.sock',
  ];
  return type === 'podman' ? podman : [...docker, ...podman];
}

function readJson<T>(path: string, schema: z.ZodType<T>): T | null {
  try {
    return schema.parse(JSON.parse(readOptionalFile(path) ?? 'null'));
  } catch {
    // Another program's file: when it is absent or broken, the usual sockets are still worth trying.
    return null;
  }
}
