import { hasLost } from '../../../shared/attempt';
import { type Call, SYSTEM } from '../../../shared/call';
import { ENDED } from '../../../shared/task-status';
import type { JobRun } from '../../jobs/queue';
import type { Task } from '../../store/task-table';
import { abandonTask } from '../../tasks/abandon';
import { membersOf } from '../../tasks/rivals';

/** Closes the attempts that `winner` has beaten, keeping their work. Repeatable. */
export async function closeLosers(
  collaborators: Parameters<typeof abandonTask>[0],
  winner: Task,
  { progress, signal }: JobRun,
): Promise<void> {
  const { store } = collaborators;
  const isToClose = (task: Task): boolean => hasLost(task) && !ENDED.includes(task.status);
  const reason = `${winner.code}, another attempt, was accepted`;
  const call: Call = {
    actor: SYSTEM,
    signal,
    request: null,
    // They close side by side, so their steps would interleave.
    progress: (event) => {
      if (event.kind === 'notice') progress(event);
    },
  };
  const losers = membersOf(store, store.attempts.contestOf(winner.id)).filter(isToClose);
  // One that cannot be closed yet must not leave the others running.
  const ends = await Promise.allSettled(
    losers.map(async ({ id, code }) => {
      try {
        await abandonTask(collaborators, 'close', { task: code, reason, allowDirty: true }, call);
      } catch (error) {
        // A person may have closed it first.
        if (isToClose(store.tasks.get(id))) throw error;
      }
    }),
  );
  const failed = ends.find((end) => end.status === 'rejected');
  if (failed !== undefined) throw failed.reason;
}
