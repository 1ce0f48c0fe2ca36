import { type Actor, SYSTEM } from '../../../shared/call';
import type { BranchName, CommitId } from '../../../shared/ids';
import { targetLane } from '../../../shared/jobs';
import { ENDED, needsPerson, RESTING } from '../../../shared/task-status';
import { mergedBranches } from '../../git/branch-tips';
import type { Repository } from '../../git/repository';
import type { JobQueue } from '../../jobs/queue';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { openSubtasksProblem, parentOf } from '../../tasks/tree';
import { findLanding } from './find-landing';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  repository: Repository;
}

export async function noticeAllLanded(collaborators: Collaborators): Promise<void> {
  const targets = new Set(candidates(collaborators.store).map(({ target }) => target));
  for (const target of targets) await noticeLandedOn(collaborators, target);
}

/** Sees to every resting task whose work is on `target` already. */
export async function noticeLandedOn(
  collaborators: Collaborators,
  target: BranchName,
): Promise<void> {
  const { store, repository } = collaborators;
  const tasks = candidates(store).filter((task) => task.target === target);
  const tip = tasks.length === 0 ? null : await repository.branchTip(target);
  if (tip === null) return;
  const branches = tasks.map(({ branch }) => branch);
  const merged = await mergedBranches(repository, tip, branches);
  for (const task of tasks) {
    const isMerged = (merged.get(task.branch) ?? task.base) !== task.base;
    if (isMerged || store.accepts.givenUp(task.id).length > 0) {
      await noticeLanded(collaborators, task, SYSTEM);
    }
  }
}

/** If a resting task's work is on its target, makes it a `zombie`, with a job that completes it. */
export async function noticeLanded(
  collaborators: Collaborators,
  task: Task,
  actor: Actor,
): Promise<{ accept: number; job: number } | null> {
  const { store, queue, repository } = collaborators;
  // Someone who merges a branch may delete it too.
  const head: CommitId | null = (await repository.branchTip(task.branch)) ?? task.head;
  const landing = head === null ? null : await findLanding(collaborators, task, head);
  if (head === null || landing === null) return null;

  return store.transaction(() => {
    const now = store.tasks.get(task.id);
    // A sync that fast-forwards an empty task looks like a merge until it has stored the new base.
    const hasChanged =
      (['target', 'base'] as const).some((field) => now[field] !== task[field]) ||
      store.turns.after(task.id, task.turnCount).some(({ kind }) => kind !== 'manual') ||
      store.syncs.pending(task.id).some(({ plan }) => plan !== null);
    const parent = parentOf(store, now);
    const isMoving = store.moves.isMoving(task.id) || (parent && ENDED.includes(parent.status));
    // The work of a subtask that is landing in it, or has just landed, is not on the target.
    const hasNewWork =
      openSubtasksProblem(store, now) !== null || ![task.head, head].includes(now.head);
    if (hasNewWork) return null;
    if (hasChanged || isMoving || !needsPerson(now) || queue.has(task.id, 'turn')) return null;

    const { earlier, targetBefore, squash } = landing;
    const reason = `Its work is on ${task.target} as ${squash.slice(0, 7)}.`;
    store.tasks.transition(task.id, 'zombie', { actor: SYSTEM, reason });
    const accept = store.accepts.insert({
      task: task.id,
      head,
      fromStatus: now.status,
      reason: earlier === null ? `merged into ${task.target} by hand` : earlier.reason,
      message: earlier?.message ?? '',
      actor: earlier?.actor ?? actor,
    });
    store.accepts.setSquash(accept, targetBefore, squash);
    const lane = targetLane(task.target);
    const job = queue.enqueue({ kind: 'accept', task: task.id, lane, payload: { accept }, actor });
    return { accept, job };
  });
}

function candidates(store: Store): Task[] {
  return store.tasks
    .list([...RESTING, 'interrupted'])
    .filter((task) => task.base !== null && needsPerson(task));
}
