import { randomBytes } from 'node:crypto';
import { mkdtemp, realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { TaskId } from '../../shared/ids';
import { isTaskGitDir, taskGitDir } from '../git/checkouts';
import { entryAt, namesIn, textAt, unlessMissing } from '../git/disk';
import type { Repository } from '../git/repository';
import { removeFolder } from './folder';
import { keptRef } from './kept-refs';
import { Workspace } from './workspace';

/** What is in the worktrees folder under one name. `task` is whose worktree git takes it for. */
export type Stray =
  | { kind: 'link' | 'repository' | 'foreign_worktree' }
  | { kind: 'folder'; task: TaskId | null };

/** Everything in `parent` but plain files, by name. No link is followed. */
export async function surveyFolders(repo: Repository, parent: string): Promise<Map<string, Stray>> {
  const [names, gitDirs] = await Promise.all([namesIn(parent), registeredIn(repo, parent)]);
  const found = new Map<string, Stray>();
  for (const name of names.sort()) {
    const stray = await classify(repo, join(parent, name), gitDirs.get(name));
    if (stray !== null) found.set(name, stray);
  }
  return found;
}

/**
 * Keeps a folder's files as a task's are kept, then removes it. No branch is touched. Gives the
 * ref with the files, if there were any. `scratch` is a folder that no agent can write to.
 */
export async function retireStrayFolder(
  repo: Repository,
  { path, task: known, scratch }: { path: string; task: TaskId | null; scratch: string },
): Promise<string | null> {
  const slug = basename(path).replace(/\W+/g, '-').slice(0, 40);
  const fresh = `stray-${slug}-${randomBytes(4).toString('hex')}`;
  const task = known ?? (fresh as TaskId);
  // New each time, or the mark of a removal that failed would condemn files written since.
  const stateDir = await mkdtemp(join(scratch, 'stray-'));
  try {
    const workspace = new Workspace(repo, { task, branch: fresh, path, stateDir });
    const { keptFiles } = await workspace.retire();
    return keptFiles.length === 0 ? null : keptRef({ task }, 'uncommitted');
  } finally {
    await removeFolder(stateDir);
  }
}

async function classify(
  repo: Repository,
  path: string,
  gitDir: string | undefined,
): Promise<Stray | null> {
  const entry = await entryAt(path);
  if (entry?.isSymbolicLink()) return { kind: 'link' };
  if (!entry?.isDirectory()) return null;
  // One that cannot be looked into may be a repository.
  const hasHistory = await entryAt(join(path, '.git')).then(
    (dotGit) => dotGit?.isDirectory(),
    () => true,
  );
  if (hasHistory) return { kind: 'repository' };
  if (gitDir === undefined) return { kind: 'folder', task: null };
  if (!isTaskGitDir(gitDir)) return { kind: 'foreign_worktree' };
  return { kind: 'folder', task: gitDir.slice(taskGitDir(repo, '' as TaskId).length) as TaskId };
}

/** The git dirs of the worktrees in `parent`, from git's records: a folder's `.git` could lie. */
async function registeredIn(repo: Repository, parent: string): Promise<Map<string, string>> {
  const records = join(repo.commonDir, 'worktrees');
  const parents = [parent, await unlessMissing(realpath(parent))];
  const gitDirs = new Map<string, string>();
  for (const name of await namesIn(records)) {
    const gitDir = join(records, name);
    const dotGit = await textAt(join(gitDir, 'gitdir'));
    if (dotGit === null) continue;
    const folder = dirname(resolve(gitDir, dotGit.trimEnd()));
    if (parents.includes(dirname(folder))) gitDirs.set(basename(folder), gitDir);
  }
  return gitDirs;
}
