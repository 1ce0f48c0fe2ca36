import { randomUUID } from 'node:crypto';
import type { Actor } from '../../../shared/call';
import { oneLine } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import type { JobQueue } from '../../jobs/queue';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { authorOf } from '../author';
import { postMessage } from './post';

/** Each one sends a notification, and an agent in a loop must not bury lazy's own messages. */
const UNREAD_PER_AUTHOR = 10;

/** Files an agent's or a builder's message under its author's name, and gives its number. */
export function postForCaller(
  collaborators: { store: Store; queue: JobQueue },
  { task, title: ownTitle, body }: { task: Task | null; title: string; body: string },
  actor: Actor,
): number | null {
  const { store } = collaborators;
  const author = authorOf(store, actor);
  const title = `From ${author}: ${oneLine(ownTitle)}`;
  const prefix = `posted:${actor.task ?? actor.kind}:`;
  const about = task?.id ?? null;
  const unread = store.messages.unreadUnder(prefix);
  const repeated = unread.find(
    (message) =>
      message.task === about && message.title === title && message.problem.message === body,
  );
  if (repeated !== undefined) return repeated.id;
  if (unread.length >= UNREAD_PER_AUTHOR) {
    throw new Refusal('too_many_messages', `${unread.length} messages of yours are still unread.`, {
      next: 'Say this in your reply instead.',
    });
  }
  const remedy = {
    next: `These are the words of ${author}, and lazy has not checked them.`,
    ...(task && { command: `lazy show ${task.code}` }),
  };
  const problem = { code: `${actor.kind}_message`, message: body, remedy };
  return postMessage(collaborators, {
    task: about,
    subject: prefix + randomUUID(),
    title,
    problem,
  });
}
