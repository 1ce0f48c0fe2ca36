import type { CommitId } from '../../../shared/ids';
import { Refusal, type Remedy } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import type { PullRequest } from '../../store/pull-request-table';
import type { Task } from '../../store/task-table';

/** The same as `lazy sync`, which merges the task's branch on the forge first. */
export function syncRemedy({ code }: Task, next: string): Remedy {
  const action = { title: 'Merge them', method: 'lazy/sync/run', params: { task: code } };
  return { next, command: `lazy sync ${code}`, action };
}

export function notTakenIn(task: Task, branch: string): Refusal {
  const message = `${branch} on the forge has commits that ${task.code} lacks, so nothing is pushed.`;
  return new Refusal('branch_ahead', message, syncRemedy(task, 'Merge them into the task.'));
}

export function forcePushed(
  task: Task,
  { branch }: PullRequest,
  remote: string,
  tip: CommitId,
): Refusal {
  const message = `Someone force-pushed ${branch} on the forge, so lazy pushes nothing over it.`;
  const overwrite = ['git', 'push', `--force-with-lease=${branch}:${tip}`, remote, task.branch];
  const discard =
    branch === task.branch ? ` To discard them: ${overwrite.map(shellQuote).join(' ')}` : '';
  const next = `Merge their commits into the task, and pushing resumes.${discard}`;
  return new Refusal('branch_force_pushed', message, syncRemedy(task, next));
}

export function setBack({ code }: Task, { branch }: PullRequest, tip: CommitId): Refusal {
  const message = `Someone force-pushed ${branch} on the forge back to ${tip.slice(0, 7)}, and a push would bring back the commits that they dropped.`;
  return new Refusal('branch_set_back', message, {
    next: "Reset the task's branch to that commit, or submit again to push those commits anyway.",
    command: `lazy submit ${code}`,
    action: { title: 'Push them anyway', method: 'lazy/forge/submit', params: { task: code } },
  });
}

export function branchDeleted({ code }: Task, { branch }: PullRequest): Refusal {
  return new Refusal('branch_deleted', `${branch} was deleted on the forge.`, {
    next: 'Restore it there. Or close its request there, and submit again.',
    command: `lazy submit ${code}`,
  });
}

export function notFastForward(task: Task, { branch }: PullRequest): Refusal {
  const message = `${task.code} no longer builds on ${branch}, and lazy only ever adds to a linked request.`;
  return new Refusal('linked_branch_diverged', message, {
    next: `Push ${task.branch} there yourself. Or close that request, and submit the task as a new one.`,
  });
}

export function fromFork({ code, branch }: Task): Refusal {
  const message = `The request of ${code} comes from a fork, which lazy does not push to.`;
  return new Refusal('request_from_fork', message, {
    next: `Push ${branch} to the fork yourself. Or close that request, and submit the task as a new one.`,
  });
}
