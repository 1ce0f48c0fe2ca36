import type { Call } from '../../shared/call';
import type { Params } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import { TAGS_PER_TASK, tagsFrom } from '../../shared/task-tag';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { findTask } from './find-task';

/** A task can be tagged in any status. Adding a tag twice, or removing one it lacks, does nothing. */
export function changeTags(
  store: Store,
  change: 'add' | 'remove',
  params: Params<'lazy/tags/add'>,
  call: Pick<Call, 'request'>,
): Task {
  return store.transaction(() => {
    const { id, code } = findTask(store, params.task);
    store.requests.claim(call);
    store.tags[change](id, tagsFrom(params.tags));
    const task = store.tasks.get(id);
    if (task.tags.length <= TAGS_PER_TASK) return task;
    throw new Refusal('too_many_tags', `A task has at most ${TAGS_PER_TASK} tags.`, {
      next: 'Take some off first.',
      command: `lazy untag ${code} TAG`,
    });
  });
}
