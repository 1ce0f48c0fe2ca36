import { Refusal } from '../../shared/refusal';
import type { Log } from '../home/log';
import type { Store } from '../store/store';
import { findTask } from '../tasks/find-task';
import type { Roster } from './roster';
import type { Happening } from './team';

/** `task` is whatever the caller gave as one. Only the code of a real task is kept. */
type EndedCall = Omit<Happening, 'task'> & { task: unknown };

/** The call has had its effect by now, so a failure here must not pass for its own. */
export function recordCall(
  { store, team, log }: Roster & { log: Pick<Log, 'error'> },
  describe: () => EndedCall,
): void {
  try {
    if (!team.isEnabled) return;
    const call = describe();
    team.record({ ...call, task: codeOf(store, call.task) });
  } catch (error) {
    log.error('A call could not be added to the audit log', error);
  }
}

function codeOf(store: Store, name: unknown): string | null {
  try {
    return typeof name === 'string' ? findTask(store, name).code : null;
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}
