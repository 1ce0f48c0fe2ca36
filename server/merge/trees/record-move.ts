import { SYSTEM } from '../../../shared/call';
import type { Problem } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import type { JobQueue } from '../../jobs/queue';
import type { Job } from '../../store/job-table';
import type { Move, MovePlan, Place } from '../../store/move-table';
import type { Store } from '../../store/store';
import { isAutomatic } from '../../store/sync-table';
import type { Task } from '../../store/task-table';
import { withdrawAgentDecisions } from '../../tasks/agent-decisions';
import { postMessage } from '../../tasks/messages/post';
import { startWaitingSyncs, syncSubject } from '../../tasks/pending-merge';
import { bringSubtasksAlong, enqueueMove } from '../../tasks/release-subtasks';
import { parentOf } from '../../tasks/tree';
import { enqueueSync } from '../sync/enqueue-sync';

interface Collaborators {
  store: Store;
  queue: JobQueue;
}

/** What an earlier move can leave on a task, and the next one puts right. */
const CURED = ['merge_conflict', 'move_unfinished', 'ahead_of_target', 'being_moved'];

/** Makes the store agree with a branch that has been moved. Call it in a transaction. */
export function recordMove(
  collaborators: Collaborators,
  job: Job<'reparent'>,
  plan: MovePlan,
): void {
  const { store } = collaborators;
  const { tip, from, to, base, obstacle } = plan;
  const before = store.tasks.get(job.task);
  const { id } = before;
  changePlace(store, before, plan.place);
  store.moves.addFormerBase(id, plan.formerBase);
  if (obstacle !== null) store.moves.addFormerBase(id, base);

  const isCured = CURED.includes(before.problem?.code ?? '');
  const task = store.tasks.update(id, {
    ...{ head: to, base, behind: obstacle === null ? 0 : null },
    baseSource: obstacle === null ? tip?.source : 'local',
    problem: isCured ? null : undefined,
  });
  store.messages.resolve(syncSubject(task.id));
  store.syncs.skipPending(id, isAutomatic);
  if (tip !== null) {
    // The move has dealt with this tip, so no automatic sync needs to.
    store.syncs.setSeenTip(id, tip.commit);
    if (plan.isSameChange && obstacle === null && from !== to) {
      const sync = store.syncs.insert(id, job.actor, { source: 'target' });
      store.syncs.setPlan(sync, { tip, from, to });
      store.syncs.settle(sync, 'merged');
    }
  }

  settleMove(collaborators, job, 'moved');
  if (ENDED.includes(task.status)) return;
  if (from !== to) bringSubtasksAlong(collaborators, task, job.onBehalfOf);
  if (plan.wantsSync) {
    enqueueSync(collaborators, task, job.actor, { source: 'target' });
  } else if (obstacle !== null) {
    store.tasks.update(id, { problem: obstacle });
    tellOfMove(collaborators, task, `could not be moved cleanly onto ${task.target}`, obstacle);
  }
}

export function changePlace(store: Store, task: Task, place: Place): void {
  if (place.target === task.target) return;
  store.tasks.moveUnder(task.id, place);
  withdrawAgentDecisions(store, task.id);
}

/** Call it in a transaction. A parent that ended during the move left the task to this. */
export function settleMove(
  collaborators: Collaborators,
  job: Job<'reparent'>,
  state: Exclude<Move['state'], 'pending'>,
): void {
  const { store } = collaborators;
  store.moves.settle(job.payload.move, state);
  const task = store.tasks.get(job.task);
  const parent = parentOf(store, task);
  if (parent !== null && ENDED.includes(parent.status) && !ENDED.includes(task.status)) {
    enqueueMove(collaborators, task, null, SYSTEM);
  } else if (state === 'dropped') {
    startWaitingSyncs(collaborators, task.id);
  }
}

/** Under the subject of the task's syncs, since one that succeeds ends the trouble too. */
export function tellOfMove(
  collaborators: Collaborators,
  task: Task,
  what: string,
  problem: Problem,
): void {
  const title = `${task.code} ${what}`;
  postMessage(collaborators, { task: task.id, subject: syncSubject(task.id), title, problem });
}
