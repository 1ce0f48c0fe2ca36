import { SYSTEM } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import type { Store } from '../store/store';

/**
 * An agent's approval of a subtask's protected change holds only on the way into its own task,
 * where a person decides again. Call this whenever the subtask may come to land elsewhere.
 */
export function withdrawAgentDecisions(store: Store, task: TaskId): void {
  for (const record of store.protectedFiles.ofTask(task)) {
    if (record.decidedBy?.kind !== 'agent') continue;
    store.protectedFiles.save(task, { ...record, decision: null, decidedBy: null }, SYSTEM);
  }
}
