import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { BranchName, CommitId, RepoPath, TaskId } from '../../shared/ids';
import type { ReportProgress } from '../../shared/progress';
import { toRawPath } from '../git/raw-path';
import type { Repository } from '../git/repository';
import { allowingDownloads } from '../git/untrusted-tree';
import type { Mount } from '../runner/runner';
import { removeFolder } from './folder';
import { prepareView, updateView } from './git-view';
import { copyIncluded, recordAsIncluded } from './include';
import { linkWorktree, registerWorktree, unregisterWorktree } from './registration';
import { requireFilterPrograms } from './required-filters';
import { Site } from './site';
import { fillSubmodules } from './submodules';
import { explainWorktreeFailure, openWorktree } from './worktree';

/** What git in the container calls the commit. No such branch is made in the repository. */
const SHOWN_BRANCH_SUFFIX = '.check';

/**
 * A throwaway checkout of one commit. The host writes it before anything has run there, and
 * afterwards only deletes it, so nothing that a check leaves behind is read or followed.
 */
export class CheckCheckout {
  readonly path: string;
  /** Not the agent's home, in which the agent could have arranged for the check to pass. */
  readonly home: string;
  protected readonly site: Site;

  constructor(
    repo: Repository,
    private readonly folder: string,
    task: { id: TaskId; branch: BranchName },
  ) {
    this.path = join(folder, 'tree');
    this.home = join(folder, 'home');
    this.site = new Site(repo, {
      task: `${task.id}-check` as TaskId,
      branch: task.branch + SHOWN_BRANCH_SUFFIX,
      path: this.path,
      stateDir: folder,
    });
  }

  /** Starts from nothing, whatever an earlier check left. */
  async create(
    commit: CommitId,
    include: readonly string[],
    progress: ReportProgress,
  ): Promise<void> {
    const { site } = this;
    await this.remove();
    // The folder comes first, since it is what tells a restarted daemon that there is a leftover.
    await mkdir(this.path, { recursive: true });
    await Promise.all([registerWorktree(site), mkdir(this.home)]);
    await linkWorktree(site);
    try {
      const worktree = await openWorktree(site);
      await worktree.git.run(['update-ref', '--no-deref', 'HEAD', commit]);
      await allowingDownloads(worktree.git).run(['read-tree', '--reset', '-u', commit]);
      await requireFilterPrograms(worktree);
      await fillSubmodules(worktree, progress);
      await copyIncluded(site, include, progress);
    } catch (error) {
      explainWorktreeFailure(site, error);
    }
  }

  gitMounts(): Promise<Mount[]> {
    return prepareView(this.site, 'check');
  }

  hideFromGit(path: RepoPath): Promise<void> {
    return recordAsIncluded(this.site, toRawPath(path));
  }

  updateGitView(commit: CommitId): Promise<void> {
    return updateView(this.site, commit);
  }

  /** Repeatable. The check's environment must be gone. */
  async remove(): Promise<void> {
    await unregisterWorktree(this.site);
    await removeFolder(this.folder);
  }
}
