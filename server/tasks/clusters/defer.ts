import type { Call } from '../../../shared/call';
import { plainText } from '../../../shared/plain-text';
import type { Params } from '../../../shared/protocol/methods';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { findTaskTo } from '../find-task';

/** The task keeps its status, branch and worktree. Its next turn ends the deferral. */
export function deferTask(store: Store, params: Params<'lazy/tasks/defer'>, call: Call): Task {
  return store.transaction(() => {
    store.requests.claim(call);
    const { id } = findTaskTo(store, 'defer', params.task);
    const reason = plainText(params.reason ?? '').trim();
    return store.tasks.update(id, { deferral: { reason, actor: call.actor } });
  });
}

export function undeferTask(store: Store, params: Params<'lazy/tasks/undefer'>, call: Call): Task {
  return store.transaction(() => {
    store.requests.claim(call);
    const { id } = findTaskTo(store, 'undefer', params.task);
    return store.tasks.update(id, { deferral: null });
  });
}
