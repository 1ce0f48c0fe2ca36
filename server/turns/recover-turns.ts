import { SYSTEM } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { hasBegun, isAgentWaiting, restingStatus } from '../../shared/task-status';
import { READING_KINDS } from '../../shared/turn';
import type { JobQueue } from '../jobs/queue';
import type { Store } from '../store/store';
import { reportUnstarted } from '../tasks/after';
import { pendingMergeProblem } from '../tasks/pending-merge';
import { DAEMON_STOPPED } from './settle-turn';

/**
 * Before any job runs: records as interrupted what the last daemon had running. Gives the codes of
 * the tasks that go on by themselves.
 */
export function recoverTurns(
  { store, queue }: { store: Store; queue: JobQueue },
  { mayResume }: { mayResume: boolean },
): string[] {
  const resumed: string[] = [];
  store.transaction(() => {
    closeUnfinishedTurns(store, DAEMON_STOPPED);

    for (const task of store.tasks.list(['working', 'interrupted'])) {
      const { id, code } = task;
      if (task.stopReason !== null) {
        const by = { actor: SYSTEM, reason: `Stopped: ${task.stopReason}` };
        const status = restingStatus(task);
        const problem = pendingMergeProblem(store, { id, code, status }) ?? undefined;
        store.tasks.transition(id, status, by, { progress: null, problem });
        continue;
      }
      // These had no agent running, and their jobs know when to go on.
      if (task.status === 'interrupted' || (task.waiting !== null && !isAgentWaiting(task)))
        continue;

      // Its last writing turn had completed, and what follows that is repeatable as it is.
      if (!queue.has(id, 'turn') && queue.has(id, 'follow_up', 'review')) {
        resumed.push(code);
        continue;
      }

      const resumes = mayResume && queue.has(id, 'turn');
      if (resumes) resumed.push(code);
      else void queue.cancel(id, 'turn');
      const neverRan = !hasBegun(task);
      if (resumes && neverRan) continue;

      const remedy = neverRan
        ? { next: 'Start the task again.', command: `lazy start ${code}` }
        : { next: 'Resume the task.', command: `lazy resume ${code}` };
      const problem = { code: 'daemon_stopped', message: DAEMON_STOPPED, remedy };
      store.tasks.transition(
        id,
        neverRan ? 'backlog' : 'interrupted',
        { actor: SYSTEM, reason: DAEMON_STOPPED },
        {
          progress: null,
          finalNote: null,
          waiting: resumes ? { reason: 'restart', until: null } : null,
          problem: resumes ? null : problem,
        },
      );
      if (neverRan) reportUnstarted({ store, queue }, task, problem);
    }
  });
  return resumed;
}

/** Of one task, or of all. */
export function closeUnfinishedTurns(store: Store, cause: string, task?: TaskId): void {
  for (const turn of store.turns.unfinished()) {
    if (task !== undefined && turn.task !== task) continue;
    const commitAfter = store.tasks.get(turn.task).head;
    // Its agent may have committed more, which must not be taken for a person's work.
    if (!READING_KINDS.includes(turn.kind)) store.tasks.update(turn.task, { recordedHead: null });
    store.turns.end(turn, {
      outcome: 'interrupted',
      cause,
      commitAfter,
      usage: null,
      model: null,
      reply: '',
    });
  }
}
