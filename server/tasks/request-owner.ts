import { Refusal } from '../../shared/refusal';
import { ENDED } from '../../shared/task-status';
import type { PullRequest } from '../store/pull-request-table';
import type { Store } from '../store/store';

/** Two tasks that followed one request would each push to it, and each answer its comments. */
export function requireFreeRequest(
  store: Store,
  { repository, number, url }: Pick<PullRequest, 'repository' | 'number' | 'url'>,
): void {
  const owner = store.pullRequests
    .open()
    .filter((each) => each.number === number)
    .filter((each) => each.repository.toLowerCase() === repository.toLowerCase())
    .map(({ task }) => store.tasks.get(task))
    .find(({ status }) => !ENDED.includes(status));
  if (owner === undefined) return;
  throw new Refusal('request_has_task', `${url} belongs to the task ${owner.code} already.`, {
    next: 'Use that task, or close it first.',
    command: `lazy show ${owner.code}`,
  });
}
