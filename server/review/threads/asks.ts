import type { Call } from '../../../shared/call';
import { taskLane } from '../../../shared/jobs';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { ThreadMessageView } from '../../../shared/protocol/threads';
import { Refusal } from '../../../shared/refusal';
import type { JobQueue } from '../../jobs/queue';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { Message } from '../../store/thread-table';
import { findTask } from '../../tasks/find-task';
import { type PlanningCollaborators, whyUnpaid } from '../../turns/turn-plan';
import { askRoute } from './ask-route';
import { failAsk } from './fail-ask';
import { findAsk, findMessage } from './find-thread';
import { viewMessage } from './list-threads';
import { whyNoRetry } from './message-rules';

interface Collaborators extends PlanningCollaborators {
  store: Store;
  queue: JobQueue;
}

/** Call it in the transaction that makes the ask pending. The lane keeps asks and turns in order. */
export function queueAsk(collaborators: Collaborators, task: Task, ask: Message, call: Call): void {
  const { store, queue } = collaborators;
  const unpaid = whyUnpaid(collaborators, task, call.actor);
  if (unpaid !== null) return failAsk(store, ask.id, unpaid);
  queue.enqueue({
    kind: 'ask',
    task: task.id,
    lane: taskLane(task.id),
    payload: { message: ask.id },
    actor: call.actor,
  });
  const { notice } = askRoute(task);
  if (notice !== null) call.progress({ kind: 'notice', message: notice });
}

export function retryAsk(
  collaborators: Collaborators,
  params: Params<'lazy/threads/retry'>,
  call: Call,
): ThreadMessageView {
  const { store } = collaborators;
  const task = findTask(store, params.task);
  const ask = findMessage(store, task, params.message);
  const problem = whyNoRetry(task.code, ask);
  if (problem !== null) throw Refusal.from(problem);
  if (ask.state !== 'failed') return viewMessage(store, task, ask, call.actor);

  return store.transaction(() => {
    store.requests.claim(call);
    const pending = store.threads.moveAsk(ask, { state: 'pending', turn: null, problem: null });
    queueAsk(collaborators, task, pending, call);
    return viewMessage(store, task, store.threads.message(ask.id), call.actor);
  });
}

export async function waitForAnswer(
  store: Store,
  params: Params<'lazy/threads/wait'>,
  { actor, signal }: Call,
): Promise<Result<'lazy/threads/wait'>> {
  const task = findTask(store, params.task);
  let ask = findAsk(store, task, params.message);
  while (ask.state === 'pending' || ask.state === 'asking') {
    await threadsChange(store, task, signal);
    ask = store.threads.message(ask.id);
  }
  const answer = store.threads.messagesOf(ask.thread).find(({ answers }) => answers === ask.id);
  return {
    ask: viewMessage(store, task, ask, actor),
    answer: answer === undefined ? null : viewMessage(store, task, answer, actor),
    sessionId: answer?.source === 'session' ? (store.tasks.get(task.id).session?.id ?? null) : null,
  };
}

function threadsChange(store: Store, { id, code }: Task, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const stopListening = store.onChange((changes) => {
      if (!changes.some(({ area, task }) => area === 'thread' && task === id)) return;
      stopListening();
      signal.removeEventListener('abort', giveUp);
      resolve();
    });
    function giveUp(): void {
      stopListening();
      const remedy = { next: 'The answer will be in its thread.', command: `lazy threads ${code}` };
      reject(new Refusal('cancelled', 'The wait ended before the answer came.', remedy));
    }
    if (signal.aborted) giveUp();
    else signal.addEventListener('abort', giveUp);
  });
}
