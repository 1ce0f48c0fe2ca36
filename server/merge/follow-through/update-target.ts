import type { BranchName, CommitId } from '../../../shared/ids';
import { targetLane } from '../../../shared/jobs';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { createBranch } from '../../git/create-branch';
import { trackingRef } from '../../git/fetch-branch';
import { publish, recoverPublish } from '../../git/publish';
import type { JobQueue } from '../../jobs/queue';
import { projectRemote, type TipCollaborators } from '../sync/known-tip';

/**
 * Fast-forwards a local branch that a forge has merged into. The merge was fetched before it was
 * recorded, so the target's lane is never held for the network.
 */
export async function updateTarget(
  collaborators: TipCollaborators & { queue: JobQueue },
  target: BranchName,
  merge: CommitId,
): Promise<void> {
  const { repository, queue } = collaborators;
  const remote = await projectRemote(collaborators);
  const to = remote === null ? null : await repository.resolve(trackingRef(remote, target));
  // The forge has dropped the merge since, or the whole branch.
  if (remote === null || to === null || !(await repository.isAncestor(merge, to))) return;

  await queue.hold(targetLane(target), async () => {
    for (;;) {
      const before = (await createBranch(repository, target, to)).tip;
      // Frees a checkout that an earlier run was cut short in, even after the branch had moved.
      await recoverPublish(repository, { target, from: before, to });
      const from = (await repository.branchTip(target)) ?? before;
      if (await repository.isAncestor(merge, from)) return;
      if (!(await repository.isAncestor(from, to))) throw diverged(remote, target);
      await publish(repository, { target, from, to }).catch((error: unknown) => {
        throw error instanceof Refusal ? leftAlone(target, error) : error;
      });
    }
  });
}

function diverged(remote: string, target: BranchName): Refusal {
  const message = `Your local ${target} has commits that ${remote}/${target} lacks, so lazy has left it as it is, without the merge.`;
  return new Refusal('target_diverged', message, {
    next: `With ${target} checked out, bring the two together:`,
    command: `git pull --rebase ${shellQuote(remote)} ${shellQuote(target)}`,
  });
}

/** The remedy of a publish speaks of accepting again, and this task is complete. */
function leftAlone(target: BranchName, { code, message, remedy }: Refusal): Refusal {
  return new Refusal(code, `Your local ${target} does not have the merge yet. ${message}`, {
    next: 'lazy keeps trying, so putting that out of the way is enough. To try again now:',
    command: 'lazy pending --retry',
    files: remedy.files,
  });
}
