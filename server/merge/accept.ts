import type { Call } from '../../shared/call';
import type { CommitId } from '../../shared/ids';
import { targetLane } from '../../shared/jobs';
import type { Params } from '../../shared/protocol/methods';
import { type Problem, Refusal } from '../../shared/refusal';
import type { Repository } from '../git/repository';
import type { JobQueue } from '../jobs/queue';
import type { Environments } from '../runner/environments';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { withCurrentHead, type WorkspaceOf } from '../tasks/current-head';
import { findTaskTo } from '../tasks/find-task';
import { uncommittedFiles } from '../tasks/uncommitted';
import { failedGates, nothingToLand } from './gates';
import { squashMessage } from './squash-message';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  repository: Repository;
  environments: Environments;
  workspaceOf: WorkspaceOf;
}

/** Checks the gates, stores the intent, and follows the job that lands it. */
export async function acceptTask(
  collaborators: Collaborators,
  params: Params<'lazy/merge/accept'>,
  call: Call,
): Promise<{ task: Task; commit: CommitId; pending: Problem[] }> {
  const { store, queue, repository } = collaborators;
  const found = findTaskTo(store, 'accept', params.task);
  call.progress({ kind: 'step', step: 'gates', message: `Checking ${found.code}` });
  const workspace = collaborators.workspaceOf(found);
  const [uncommitted, isMidMerge] = await Promise.all([
    uncommittedFiles(collaborators, found),
    workspace.isMidMerge(),
    withCurrentHead(collaborators, found),
    repository.identity(),
  ]);

  const { accept, job } = store.transaction(() => {
    const task = store.tasks.get(found.id);
    // A whole turn can have come and gone meanwhile, and its work has not been seen.
    const reviewedHead = params.head ?? (task.turnCount === found.turnCount ? null : found.head);
    const queuedFeedback = params.allowQueuedComments ? 0 : store.feedback.queued(task.id).length;
    const [problem] = failedGates({
      task,
      midMergeIn: isMidMerge ? workspace.path : null,
      uncommitted,
      reviewedHead,
      queuedFeedback,
    });
    if (problem !== undefined || task.head === null) {
      throw Refusal.from(problem ?? nothingToLand(task.code));
    }

    store.requests.claim(call);
    const { actor } = call;
    store.tasks.transition(task.id, 'merging', { actor });
    const accept = store.accepts.insert({
      task: task.id,
      head: task.head,
      fromStatus: task.status,
      reason: params.reason ?? null,
      message: squashMessage(task, params),
      actor,
    });
    const lane = targetLane(task.target);
    const job = queue.enqueue({ kind: 'accept', task: task.id, lane, payload: { accept }, actor });
    return { accept, job };
  });
  await queue.follow(job, call);
  await queue.firstRunOf(found.id, 'cleanup', call);

  const task = store.tasks.get(found.id);
  const commit = store.accepts.get(accept).squash;
  if (commit === null) throw new Error(`${task.code} was accepted without a commit.`);
  return { task, commit, pending: task.problem === null ? [] : [task.problem] };
}
