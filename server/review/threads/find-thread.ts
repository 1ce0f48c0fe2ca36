import { Refusal } from '../../../shared/refusal';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { Message, Thread } from '../../store/thread-table';

export function findThread(store: Store, task: Task, id: number): Thread {
  const thread = store.threads.find(id);
  if (thread?.task !== task.id) throw notFound(task, 'thread', id);
  return thread;
}

export function findMessage(store: Store, task: Task, id: number): Message {
  const message = store.threads.findMessage(id);
  if (message?.task !== task.id) throw notFound(task, 'message', id);
  return message;
}

export function findAsk(store: Store, task: Task, id: number): Message {
  const message = findMessage(store, task, id);
  if (message.intent === 'ask') return message;
  throw new Refusal('not_an_ask', `Message ${id} is not a question, so no answer will come.`, {
    next: 'Ask in its thread.',
    command: `lazy ask ${task.code} --reply ${message.thread}`,
  });
}

function notFound({ code }: Task, noun: 'thread' | 'message', id: number): Refusal {
  return new Refusal(`${noun}_not_found`, `${code} has no ${noun} ${id}.`, {
    next: `Look up the ${noun}'s number.`,
    command: `lazy threads ${code}`,
  });
}
