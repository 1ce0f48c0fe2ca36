import type { Call } from '../../shared/call';
import { taskLane } from '../../shared/jobs';
import type { Params } from '../../shared/protocol/methods';
import { restingStatus } from '../../shared/task-status';
import type { ConfigFile } from '../config/config-file';
import type { Repository } from '../git/repository';
import { buildReopenCommit } from '../git/squash';
import type { JobQueue } from '../jobs/queue';
import type { Environments } from '../runner/environments';
import type { Store } from '../store/store';
import type { Task, TaskFields } from '../store/task-table';
import { cleanUp } from './cleanup';
import type { WorkspaceOf } from './current-head';
import { findTaskTo } from './find-task';
import { parentOf, placeOf, requireParentBranch } from './tree';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  configFile: ConfigFile;
  repository: Repository;
  environments: Environments;
  workspaceOf: WorkspaceOf;
}

export function reopenTask(
  collaborators: Collaborators,
  params: Params<'lazy/tasks/reopen'>,
  call: Call,
): Promise<Task> {
  const { store, queue } = collaborators;
  const { id } = findTaskTo(store, 'reopen', params.task);

  return queue.hold(taskLane(id), async () => {
    const task = findTaskTo(store, 'reopen', params.task);
    requireSomewhereToLand(store, task);
    // Starts from the same state whether or not clean-up, or an earlier reopen, got to its end.
    await cleanUp(collaborators, id, () => undefined);
    const restored = task.base === null ? {} : await restoreWork(collaborators, task, call);

    return store.transaction(() => {
      // The parent may have ended while the worktree was being restored.
      requireSomewhereToLand(store, task);
      store.requests.claim(call);
      queue.enqueue({
        kind: 'survey',
        task: id,
        lane: taskLane(id),
        payload: {},
        actor: call.actor,
      });
      if (task.base === null) store.tasks.moveUnder(id, placeOf(store, task));
      const reason = params.reason?.trim() ? `Reopened: ${params.reason}` : 'Reopened';
      const fields = { ...restored, problem: null, finalNote: null, stopReason: null };
      return store.tasks.transition(id, restingStatus(task), { actor: call.actor, reason }, fields);
    });
  });
}

function requireSomewhereToLand(store: Store, task: Task): void {
  const parent = parentOf(store, task);
  if (parent !== null && task.base !== null) requireParentBranch(parent, task);
}

async function restoreWork(
  { store, configFile, repository, workspaceOf }: Collaborators,
  task: Task,
  { progress }: Call,
): Promise<Partial<TaskFields>> {
  const { include } = configFile.require().worktree;
  progress({ kind: 'step', step: 'worktree', message: 'Restoring the branch and worktree' });
  const workspace = workspaceOf(task);
  const accept = task.status === 'complete' ? store.accepts.lastLanded(task.id) : null;
  const tip = await repository.branchTip(task.target);
  // What has landed is no longer the task's own change, unless it has been taken off the target.
  const isOnTarget =
    accept?.squash && tip !== null && (await repository.isAncestor(accept.squash, tip));
  const squash = isOnTarget ? accept.squash : null;

  await workspace.restoreBranch(
    accept !== null && squash !== null
      ? await buildReopenCommit(repository, { acceptedHead: accept.head, squash })
      : null,
  );
  const { filled } = await workspace.create({ startPoint: null, include, progress });
  await filled;
  const head = await workspace.head();
  return squash === null ? { head } : { head, base: squash, baseSource: 'local' };
}
