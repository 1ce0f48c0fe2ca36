import { SYSTEM } from '../../../shared/call';
import type { Problem } from '../../../shared/refusal';
import { ENDED, RESTING, restingStatus } from '../../../shared/task-status';
import type { JobQueue } from '../../jobs/queue';
import type { PullRequest } from '../../store/pull-request-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { acceptSubject } from '../../tasks/accept-subject';
import { postMessage } from '../../tasks/messages/post';

/** Records that a request was closed without a merge. The task keeps all that it has. */
export function noticeClose(
  collaborators: { store: Store; queue: JobQueue },
  request: PullRequest,
): void {
  const { store } = collaborators;
  store.transaction(() => {
    if (store.pullRequests.get(request.id).state !== 'open') return;
    const settled = { hold: null, problem: null, retryAt: null };
    store.pullRequests.update(request.id, { state: 'closed', ...settled });
    const task = store.tasks.get(request.task);
    if (ENDED.includes(task.status)) return;
    rest(store, task, 'Its request was closed on the forge');
    // Nobody meant this one, and another is about to take its place.
    if (collaborators.queue.has(task.id, 'submit')) return;
    // Under the subject of its accepts, so that accepting or closing the task takes it out again.
    store.messages.resolve(acceptSubject(task));
    postMessage(collaborators, {
      task: task.id,
      subject: acceptSubject(task),
      title: `The request of ${task.code} was closed`,
      problem: requestClosed(task.code, request),
    });
  });
}

export function noticeReopening({ store }: { store: Store }, request: PullRequest): void {
  store.transaction(() => {
    store.pullRequests.update(request.id, { state: 'open' });
    store.messages.resolve(acceptSubject({ id: request.task }));
    rest(store, store.tasks.get(request.task), 'Its request was reopened on the forge');
  });
}

function rest(store: Store, task: Task, reason: string): void {
  if (!RESTING.includes(task.status)) return;
  store.tasks.transition(task.id, restingStatus(task), { actor: SYSTEM, reason });
}

export function requestClosed(task: string, { url }: PullRequest): Problem {
  return {
    code: 'request_closed',
    message: `${url} was closed on the forge without a merge. ${task} keeps its work.`,
    remedy: {
      next: `Submit it again, or end it with "lazy close ${task}".`,
      command: `lazy submit ${task}`,
      action: { title: 'Submit again', method: 'lazy/forge/submit', params: { task } },
      alternatives: [{ title: 'Close it', method: 'lazy/tasks/close', params: { task } }],
    },
  };
}
