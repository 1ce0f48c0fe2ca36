import { join } from 'node:path';
import type { CommitId, RepoPath } from '../../shared/ids';
import type { ReportProgress } from '../../shared/progress';
import { Refusal } from '../../shared/refusal';
import { entryAt } from '../git/disk';
import { toRawPath, toRepoPath } from '../git/raw-path';
import type { Repository } from '../git/repository';
import { advanceWorktree, recoverAdvance, type Advance } from './advance';
import type { LaunchSpec, Mount } from '../runner/runner';
import { currentHead, placeBranch, restoreKeptBranch } from './branch';
import {
  commitChanges,
  previewCommit,
  type CommitPreview,
  type CommitRequest,
  type Committed,
} from './commit';
import { offerCommitHooks } from './commit-hooks';
import { createWorktree, type CreateRequest } from './create';
import { fingerprintFiles } from './fingerprint';
import { isIntact } from './folder';
import { prepareView, updateView } from './git-view';
import { recordAsIncluded } from './include';
import {
  mergeState,
  type OpenMerge,
  pathsOfMerge,
  requireRoom,
  undoMerge,
  writeMerge,
} from './merge-files';
import { linkWorktree } from './registration';
import { prepareRestore, type RestorePlan, type RestoreRequest } from './restore-files';
import { discardWorktree, retireWorktree, type Retired } from './retire';
import { Site, type WorkspaceOptions } from './site';
import { listUncommitted } from './uncommitted';
import { explainWorktreeFailure, indexFile, openWorktree, type Worktree } from './worktree';

export { REFRESH_INDEX_COMMAND } from './git-view';
export type { Advance, CommitRequest, Committed, CreateRequest, Retired, WorkspaceOptions };

/**
 * One task's branch and worktree. Pause the task's container around `commit`, `uncommittedFiles`,
 * `previewCommit`, `prepareRestore`, `advance`, `recoverAdvance`, `retire`, `fingerprintFiles` and
 * whatever reads or writes a merge's files, so that no path can be swapped for a link midway.
 */
export class Workspace {
  readonly path: string;
  private readonly site: Site;

  constructor(repo: Repository, options: WorkspaceOptions) {
    this.path = options.path;
    this.site = new Site(repo, options);
  }

  /** False if the folder was deleted by hand, or if making it never finished. */
  exists(): Promise<boolean> {
    return isIntact(this.site);
  }

  /**
   * Resolves as soon as a container can be started; `filled` resolves once the files are there.
   * Let `filled` settle before calling anything but `gitMounts`.
   */
  create(request: CreateRequest): Promise<{ filled: Promise<void> }> {
    return createWorktree(this.site, request);
  }

  /** Removes the worktree and branch of a start that never launched. */
  discard(): Promise<void> {
    return this.explained(discardWorktree(this.site));
  }

  /** The branch's tip, or else the head that `retire` kept. */
  head(): Promise<CommitId | null> {
    return currentHead(this.site);
  }

  /** The branch's tip. A branch that is gone is made again at the kept head, or else refused. */
  branchHead(): Promise<CommitId> {
    return restoreKeptBranch(this.site);
  }

  async uncommittedFiles(): Promise<RepoPath[]> {
    if (!(await this.exists())) return [];
    return this.explained(listUncommitted(await openWorktree(this.site)));
  }

  /** Whether a person began a git merge in the worktree and has not committed it. */
  async isMidMerge(): Promise<boolean> {
    return (await entryAt(join(this.site.gitDir, 'MERGE_HEAD'))) !== null;
  }

  commit(request: CommitRequest): Promise<Committed> {
    return this.explained(this.openToCommit().then((tree) => commitChanges(tree, request)));
  }

  previewCommit(request: CommitRequest): Promise<CommitPreview> {
    return this.explained(this.openToCommit().then((tree) => previewCommit(tree, request)));
  }

  /** Whether there may be any. Those in the worktree are for the environment to look for. */
  async hasCommitHooks(): Promise<boolean> {
    return (await offerCommitHooks(this.site, 'none')) !== null;
  }

  /** The folder of the repository's commit hooks as an environment sees it, or null. */
  commitHooks(isolation: 'container' | 'none'): Promise<string | null> {
    return offerCommitHooks(this.site, isolation);
  }

  /** Moves the branch and its files on. After an error that is no refusal, call `recoverAdvance`. */
  async advance(advance: Advance, progress: ReportProgress): Promise<'published' | 'target_moved'> {
    await this.relink();
    return advanceWorktree(this.site, advance, progress);
  }

  recoverAdvance(advance: Advance, progress: ReportProgress): Promise<'landed' | 'not_landed'> {
    return recoverAdvance(this.site, advance, progress);
  }

  /** Refuses work that is in a merge's way as `checkout_dirty`. Gives what else is uncommitted. */
  async requireRoomFor(merge: OpenMerge): Promise<RepoPath[]> {
    if (!(await this.exists())) return [];
    return this.explained(requireRoom(await openWorktree(this.site), merge));
  }

  async writeMerge(merge: OpenMerge, progress: ReportProgress): Promise<void> {
    return this.explained(writeMerge(await this.openToCommit(), merge, progress));
  }

  async mergeState(merge: OpenMerge): ReturnType<typeof mergeState> {
    return (await this.exists()) ? mergeState(this.site, merge) : 'absent';
  }

  async filesOfMerge(merge: OpenMerge): Promise<RepoPath[]> {
    return (await pathsOfMerge(this.site, merge)).map(toRepoPath);
  }

  /** Gives the ref under which the files are kept as they were, if there was anything to undo. */
  async undoMerge(merge: OpenMerge, progress: ReportProgress): Promise<string | null> {
    if (!(await this.exists())) return null;
    return this.explained(undoMerge(await openWorktree(this.site), merge, progress));
  }

  /** Builds a commit that undoes some files' changes, and clears the way for `advance` to it. */
  async prepareRestore(
    request: RestoreRequest,
    onPlanned: (plan: RestorePlan) => void,
  ): Promise<Advance> {
    return this.explained(prepareRestore(await openWorktree(this.site), request, onPlanned));
  }

  /** Keeps the head and uncommitted files under `refs/lazy/`, then removes worktree and branch. */
  retire(): Promise<Retired> {
    return this.explained(retireWorktree(this.site));
  }

  /** Makes the branch again, at `commit` or else at the kept head. */
  async restoreBranch(commit: CommitId | null): Promise<void> {
    if (commit === null) {
      await restoreKeptBranch(this.site);
      return;
    }
    // A worktree whose clean-up never ran would be left behind by its branch.
    if ((await this.exists()) && (await this.head()) !== commit) await this.retire();
    await placeBranch(this.site, commit);
  }

  /** A fresh git view for one new container. The previous one of that purpose must be gone. */
  async gitMounts(purpose: LaunchSpec['purpose'] = 'agent'): Promise<Mount[]> {
    const [mounts] = await Promise.all([prepareView(this.site, purpose), this.catchUp()]);
    return mounts;
  }

  /** For the place of a mount, which is nobody's work. */
  hideFromGit(path: RepoPath): Promise<void> {
    return recordAsIncluded(this.site, toRawPath(path));
  }

  /** Call after the branch moved, then run `REFRESH_INDEX_COMMAND` in the container. */
  updateGitView(head: CommitId): Promise<void> {
    return updateView(this.site, head);
  }

  fingerprintFiles(globs: readonly string[]): Promise<string> {
    return this.explained(fingerprintFiles(this.site, globs));
  }

  /** Connects the worktree to the repository again, as after the project was moved. */
  async relink(): Promise<void> {
    if (!(await this.exists())) return;
    if ((await entryAt(indexFile(this.site))) === null) {
      const { git } = await openWorktree(this.site);
      await git.run(['read-tree', await restoreKeptBranch(this.site)]);
    }
    await linkWorktree(this.site);
  }

  /** Mends what may have changed since the last container. A worktree being filled needs none. */
  private async catchUp(): Promise<void> {
    if (!(await this.exists())) return;
    const [head] = await Promise.all([restoreKeptBranch(this.site), this.relink()]);
    await updateView(this.site, head);
  }

  private async openToCommit(): Promise<Worktree> {
    if (await this.exists()) return openWorktree(this.site);
    throw new Refusal('worktree_missing', `The worktree ${this.path} no longer exists.`, {
      next: 'End this turn. The next one starts in a worktree rebuilt from the branch.',
    });
  }

  private explained<T>(operation: Promise<T>): Promise<T> {
    return operation.catch((error: unknown) => explainWorktreeFailure(this.site, error));
  }
}
