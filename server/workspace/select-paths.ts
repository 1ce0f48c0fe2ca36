import { posix } from 'node:path';
import { Refusal } from '../../shared/refusal';
import { someNames } from '../../shared/some-names';
import { parentsOf, toRawPath, type RawPath } from '../git/raw-path';
import { SANDBOX_PATHS } from '../runner/runner';

/**
 * Turns an agent's list of files and folders into a test for changed paths. The names are only
 * ever compared with what git reported, so none reaches git or the disk.
 */
export function selectPaths(
  worktreePath: string,
  requested: readonly string[],
  changed: readonly RawPath[],
): (path: RawPath) => boolean {
  const normalised = requested.map((name) => normalise(worktreePath, name));
  const outside = requested.filter((_, index) => normalised[index] === null);
  if (outside.length > 0) {
    throw new Refusal('path_outside_worktree', `Not in the worktree: ${someNames(outside)}.`, {
      next: "Give paths from the worktree's root.",
      files: outside,
    });
  }

  const known = new Set<RawPath | null | undefined>(changed.flatMap(withParents));
  const unchanged = requested.filter((_, index) => !known.has(normalised[index]));
  if (unchanged.length > 0) {
    throw new Refusal('path_unchanged', `No change to commit in: ${someNames(unchanged)}.`, {
      next: 'Name changed files or folders exactly, without patterns, or leave the list out to commit everything. Ignored files are never committed.',
      command: 'git status',
      files: unchanged,
    });
  }

  const selected = new Set(normalised);
  return (path) => requested.length === 0 || withParents(path).some((name) => selected.has(name));
}

function withParents(path: RawPath): RawPath[] {
  return ['.', ...parentsOf(path), path];
}

function normalise(worktreePath: string, name: string): RawPath | null {
  if (name === '' || name.includes('\0')) return null;
  const root = [worktreePath, SANDBOX_PATHS.worktree].find((r) => `${name}/`.startsWith(`${r}/`));
  const path = posix.normalize(root === undefined ? name : `.${name.slice(root.length)}`);
  return /^(\/|\.\.(\/|$))/.test(path) ? null : toRawPath(path.replace(/\/$/, ''));
}
