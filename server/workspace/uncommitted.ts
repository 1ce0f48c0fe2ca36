import type { RepoPath } from '../../shared/ids';
import { toRepoPath, type RawPath } from '../git/raw-path';
import { scanWorktree, type Changes } from './changes';
import { editsInside } from './nested';
import type { Worktree } from './worktree';

export function listUncommitted(worktree: Worktree): Promise<RepoPath[]> {
  return scanWorktree(worktree, async ({ changes, submodules }) => {
    const edits = await editsInside(worktree, submodules);
    return sortedPaths([...allPaths(changes), ...edits]);
  });
}

export function allPaths({ files, removed, repositories, unstorable }: Changes): RawPath[] {
  return [...files, ...removed, ...repositories, ...unstorable];
}

export function sortedPaths(paths: RawPath[]): RepoPath[] {
  return [...new Set(paths)].sort().map(toRepoPath);
}
