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

function notFound({ code }: Task, noun: 'thread' | 'message', id: number): Refusal {
  return new Refusal(`${noun}_not_found`, `${code} has no ${noun} ${id}.`, {
    next: `Look up the ${noun}'s number.`,
    command: `lazy threads ${code}`,
  });
}
