import type { CommitId, TaskId } from '../../shared/ids';
import type { ReportProgress } from '../../shared/progress';
import { Refusal } from '../../shared/refusal';
import { currentRef } from '../git/checkouts';
import type { Repository } from '../git/repository';
import { allowingDownloads } from '../git/untrusted-tree';
import { CheckCheckout } from './check-checkout';
import { allRefs, updateViewWith } from './git-view';
import { fillSubmodules } from './submodules';
import { openWorktree } from './worktree';

/**
 * A builder's copy of what is committed in the person's checkout, with every branch in sight. The
 * checkout itself would show it ignored files, which is where secrets are kept.
 */
export class BuilderCheckout extends CheckCheckout {
  private head: CommitId | null = null;
  private shown = '';

  constructor(repo: Repository, folder: string, conversation: number) {
    const name = `builder-${conversation}`;
    super(repo, folder, { id: name as TaskId, branch: `lazy/${name}` });
  }

  async fill(progress: ReportProgress): Promise<void> {
    this.head = await this.site.repo.resolve('HEAD');
    if (this.head === null) {
      throw new Refusal('branch_not_found', 'The branch that is checked out has no commit.', {
        next: 'Commit something, so that the builder has a repository to read.',
      });
    }
    await this.create(this.head, [], progress);
  }

  /** Follows the person's checkout and the branches, and says whether the files have changed. */
  async catchUp(): Promise<boolean> {
    const { site } = this;
    const { repo } = site;
    const [found, ref, refs] = await Promise.all([
      repo.resolve('HEAD'),
      currentRef(repo, repo.rootGitDir()),
      allRefs(site),
    ]);
    const head = found ?? this.head;
    const shown = [head, ref, refs].join('\n');
    if (head === null || shown === this.shown) return false;
    const hasMoved = head !== this.head;
    if (hasMoved) {
      // Safe on the host, because nothing in a container can have written here.
      const worktree = await openWorktree(site);
      await allowingDownloads(worktree.git).run(['read-tree', '--reset', '-u', head]);
      await worktree.git.run(['update-ref', '--no-deref', 'HEAD', head]);
      await fillSubmodules(worktree, () => undefined);
    }
    const isOnBranch = ref !== null && refs.includes(`${head} ${ref}\n`);
    await updateViewWith(site, {
      'packed-refs': refs,
      HEAD: isOnBranch ? `ref: ${ref}\n` : `${head}\n`,
    });
    [this.head, this.shown] = [head, shown];
    return hasMoved;
  }
}
