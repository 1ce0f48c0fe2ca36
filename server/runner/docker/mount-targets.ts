import { posix } from 'node:path';
import { SANDBOX_PATHS } from '../runner';

const { worktree, home, supervisor } = SANDBOX_PATHS;

/** Nothing may be mounted at, above or below these. */
const RESERVED = {
  [posix.dirname(supervisor)]: "lazy's own files",
  [`${worktree}/.git`]: "lazy's mask over git",
  '/etc/passwd': "lazy's list of users",
  '/etc/group': "lazy's list of groups",
  '/proc': "the kernel's files",
  '/sys': "the kernel's files",
  '/dev': 'the devices',
};

/** Something may be mounted below these, but not at or above them. */
const HOLDERS = { [worktree]: 'the worktree', [home]: "the agent's home" };

/** A target as a plain absolute path in the container. */
export function expandTarget(target: string, projectRoot: string): string {
  const places: Record<string, string> = {
    '{worktree}': worktree,
    '{repo}': projectRoot,
    '~': home,
  };
  return posix.resolve(
    '/',
    target.replace(/^(?:\{\w+\}|~)/, (name) => places[name] ?? name),
  );
}

/** Completes "which …" for a place in the container at which nothing may be mounted. */
export function targetFault(target: string): string | null {
  for (const [path, what] of Object.entries(HOLDERS)) {
    if (isWithin(target, path)) return `would hide ${what} at ${path}`;
  }
  for (const [path, what] of Object.entries(RESERVED)) {
    if (isWithin(target, path) || isWithin(path, target)) return `would hide ${what} at ${path}`;
  }
  return isWithin(worktree, target) && namesGitDir(target)
    ? 'would make a repository inside the worktree'
    : null;
}

/** Whether a target lies in a folder of the host's that agents write to. */
export function isOnAgentsGround(target: string): boolean {
  return [worktree, home].some((folder) => isWithin(folder, target));
}

/** Whether `path` is `folder` or lies in it. Both are plain absolute paths. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

/** In any case of letters, since the host's file system may not tell them apart. */
export function namesGitDir(path: string): boolean {
  return /(?:^|\/)\.git(?:\/|$)/i.test(path);
}
