import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { Refusal } from '../../../shared/refusal';
import type { MountConfig } from '../../config/mount-tables';
import { CONFIG_FILE_NAME } from '../../config/schema';
import { errorCode } from '../../home/error-code';
import type { Engine } from './engine';
import { usualSockets } from './engine-candidates';
import { isWithin, namesGitDir } from './mount-targets';
import type { DockerRunnerOptions, GuardedPath } from './options';
import { loginsOf, settingsOf } from './personal-files';

export interface Source {
  /** On the host, with no link in it. */
  path: string;
  kind: 'folder' | 'file';
}

export interface SourceSite {
  options: DockerRunnerOptions;
  engine: Engine;
  worktree: string;
}

const NARROWER = 'Mount only the folder or file that is needed, such as "{repo}/data".';

export function isInWorktree({ source }: MountConfig): boolean {
  return source?.startsWith('{worktree}') === true;
}

/** Finds a bind's source, and refuses one that would open the sandbox. */
export async function resolveSource(mount: MountConfig, site: SourceSite): Promise<Source> {
  const { options } = site;
  const refuse = (code: string, fault: string, next: string): Refusal =>
    sourceRefusal(options, code, `mounts.source "${mount.source ?? ''}" ${fault}.`, next);
  const [root, worktree] = await Promise.all([
    realpath(options.projectRoot),
    realpath(site.worktree),
  ]);
  const places = { root, worktree, home: options.env.HOME };
  const written = expandSource(mount, places);
  const path = await realpath(written).catch((error: unknown) => {
    const code = errorCode(error);
    const fault = code === 'ENOENT' ? 'does not exist' : `cannot be reached (${code ?? 'no code'})`;
    const next = `Create ${written}, or correct the mount in ${CONFIG_FILE_NAME}.`;
    throw refuse('mount_source_missing', fault, next);
  });

  // An agent writes to its worktree, and through an accept to the project.
  const base = [worktree, root].find((folder) => isWithin(folder, written));
  if (base !== undefined && path !== written) {
    const next = 'Remove the link, or name the place that you mean by its real path.';
    throw refuse('mount_forbidden', 'goes through a link, which an agent could have made', next);
  }
  const inBase = base === undefined ? null : relative(base, path);
  if (inBase === '' || (inBase !== null && namesGitDir(inBase))) {
    const fault =
      "would expose git's own files, through which an agent could run code on this machine";
    throw refuse('mount_forbidden', fault, NARROWER);
  }
  const fault = base === worktree ? null : await exposure(path, mount, site);
  if (fault !== null) throw refuse('mount_forbidden', fault, NARROWER);
  for (const outer of options.mounts) {
    if (outer.type !== 'bind' || outer.readonly || isInWorktree(outer)) continue;
    if (!(await leadsThrough(expandSource(outer, places), written))) continue;
    const why = `lies in the writable mount of "${outer.source ?? ''}", where an agent could swap it for a link`;
    throw refuse('mount_forbidden', why, 'Make the outer mount readonly, or drop one of them.');
  }

  const stats = await stat(path);
  if (!stats.isDirectory() && !stats.isFile()) {
    throw refuse('mount_forbidden', 'is a socket, a pipe or a device', NARROWER);
  }
  return { path, kind: stats.isDirectory() ? 'folder' : 'file' };
}

/** Says what mounting the real path `path` would give an agent that it must not have, if anything. */
export async function exposure(
  path: string,
  { readonly }: MountConfig,
  { options, engine }: SourceSite,
): Promise<string | null> {
  const { projectRoot, env } = options;
  const sockets = [
    ...(engine.host.startsWith('unix://') ? [engine.host.slice('unix://'.length)] : []),
    ...usualSockets('docker', env),
  ];
  const decisive = readonly ? [] : [CONFIG_FILE_NAME, options.dockerfile];
  const guarded: GuardedPath[] = [
    ...options.guardedPaths,
    ...sockets.map((socket) => ({ path: socket, what: "a container engine's socket" })),
    ...['/proc', '/sys', '/dev'].map((folder) => ({ path: folder, what: "the kernel's files" })),
    ...decisive.map((name) => ({
      path: join(projectRoot, name),
      what: 'what decides the sandbox',
    })),
    ...loginsOf(env).map((login) => ({ path: login, what: 'your own login to a model' })),
    ...(readonly ? [] : settingsOf(env)).map((settings) => ({
      path: settings,
      what: 'settings that run commands on this machine',
    })),
  ];
  for (const { path: written, what } of guarded) {
    const real = await realAsFarAsItExists(written);
    if (isWithin(path, real) || isWithin(real, path)) return `would expose ${what} (${written})`;
  }
  return null;
}

export function sourceRefusal(
  { projectRoot }: DockerRunnerOptions,
  code: string,
  message: string,
  next: string,
): Refusal {
  return new Refusal(code, message, { next, files: [join(projectRoot, CONFIG_FILE_NAME)] });
}

export function expandSource(
  { source = '' }: MountConfig,
  { root, worktree, home }: { root: string; worktree: string; home: string | undefined },
): string {
  const places: Record<string, string | undefined> = {
    '{repo}': root,
    '{worktree}': worktree,
    '~': home,
  };
  return resolve(
    root,
    source.replace(/^(?:\{\w+\}|~)/, (name) => places[name] ?? name),
  );
}

/** Whether one of the folders on the way to `path` is `folder` or lies in it. */
async function leadsThrough(folder: string, path: string): Promise<boolean> {
  const real = await realAsFarAsItExists(folder);
  for (let step = path; step !== dirname(step); step = dirname(step)) {
    const holders = [await realAsFarAsItExists(dirname(step)), dirname(await realpath(step))];
    if (holders.some((holder) => isWithin(real, holder))) return true;
  }
  return false;
}

/** An engine that is not running now may put its socket there later. */
export function realAsFarAsItExists(path: string): Promise<string> {
  return realpath(path).catch(async () =>
    dirname(path) === path ? path : join(await realAsFarAsItExists(dirname(path)), basename(path)),
  );
}
