import type { Actor } from '../../shared/call';
import { type Errand, NEW_ROUND, type Round, taskLane } from '../../shared/jobs';
import type { JobQueue } from '../jobs/queue';
import type { Store } from '../store/store';
import type { Task, TaskFields } from '../store/task-table';
import { forgetUnstarted } from '../tasks/after';
import { countTurn } from '../tasks/clusters/turn-caps';
import { chargeTo } from '../tasks/payer';
import { syncSubject } from '../tasks/pending-merge';
import { type AgentJob, heldJobOf, ticketOf } from '../usage/limits/agent-jobs';

/** Sets a task going, and gives the turn's job. It takes the place of one that is waiting. */
export function enqueueTurn(
  { store, queue }: { store: Store; queue: JobQueue },
  task: Task,
  errand: Errand,
  by: { actor: Actor; reason?: string },
  fields: Partial<TaskFields> = {},
  { ignoresPause }: Pick<Round, 'ignoresPause'> = {},
): number {
  const { actor } = by;
  return store.transaction(() => {
    const held = heldJobOf(store, task);
    if (held?.kind === 'review') void queue.cancel(task.id, 'review');
    // Only a sync of lazy's own can be running, and the lane keeps this turn back until it has ended.
    void queue.cancel(task.id, 'turn', 'follow_up');
    forgetUnstarted(store, task);
    store.messages.resolve(syncSubject(task.id));
    // A stop that ended a turn has its reason on that turn. One between turns has it only here.
    const lastTurn = store.turns.lastWriting(task.id);
    const stoppedFor =
      task.stopReason && lastTurn?.outcome !== 'stopped' ? task.stopReason : untoldStop(held);
    countTurn(store, task, errand, actor);
    chargeTo(store, task.id, actor);
    const deferral = errand === 'sync' ? undefined : null;
    store.tasks.transition(task.id, 'working', by, {
      ...fields,
      problem: null,
      stopReason: null,
      deferral,
    });
    const round = { ...roundOf(store, task, errand, actor), ignoresPause };
    const ticket = held === null ? undefined : ticketOf(held);
    const sync = store.syncs.unfinishedMerge(task.id)?.id;
    return queue.enqueue({
      kind: 'turn',
      task: task.id,
      lane: taskLane(task.id),
      payload: { errand, round, failures: {}, stoppedFor, sync, ticket },
      actor,
    });
  });
}

/** The turn that is being replaced may have been the one to pass a stop's reason on. */
function untoldStop(held: AgentJob | null): string | undefined {
  if (held === null || 'hasLaunched' in held.payload) return undefined;
  return 'stoppedFor' in held.payload ? held.payload.stoppedFor : undefined;
}

function roundOf(store: Store, task: Task, errand: Errand, actor: Actor): Round {
  if (errand === 'sync') return syncRound(actor);
  // Reactions and the fixes that follow them share one cap.
  return errand === 'react' ? { ...NEW_ROUND, fixes: store.tasks.autoTurns(task.id) } : NEW_ROUND;
}

/** The task's own work has had its reminders and its review, so a merge brings neither again. */
function syncRound({ kind }: Actor): Round {
  return { isNudged: true, isReviewed: true, fixes: 0, isAutomaticSync: kind === 'system' };
}
