import type { AnchorPosition } from '../../../shared/anchor';
import type { Actor } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { ThreadMessageView, ThreadView } from '../../../shared/protocol/threads';
import { PAGE_CHARACTERS } from '../../store/database';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { Message, Thread } from '../../store/thread-table';
import { findTask } from '../../tasks/find-task';
import { actorFields, isoTime } from '../../tasks/summary';
import { whyFixed, whyNoEdit, whyNoPromotion, whyNoRetry, whyNotTheirs } from './message-rules';
import { positionsOf, type ThreadCollaborators } from './positions';

export const THREADS_PER_PAGE = 200;

export async function listThreads(
  collaborators: ThreadCollaborators,
  params: Params<'lazy/threads/list'>,
  reader: Actor,
): Promise<Result<'lazy/threads/list'>> {
  const { store } = collaborators;
  const task = findTask(store, params.task);
  const filter = {
    after: Number(params.cursor ?? 0),
    filed: params.filed ?? null,
    limit: THREADS_PER_PAGE + 1,
  };
  const candidates = store.threads.list(task.id, filter, reader);
  const threads = candidates.slice(0, THREADS_PER_PAGE);
  const positions = await positionsOf(collaborators, task, threads);

  const items: ThreadView[] = [];
  let size = 0;
  for (const thread of threads) {
    const view = viewThread(store, task, thread, reader, positions.get(thread.id));
    size += JSON.stringify(view).length;
    if (size > PAGE_CHARACTERS && items.length > 0) break;
    items.push(view);
  }
  return {
    items,
    next: items.length < candidates.length ? String(items.at(-1)?.id) : null,
    pendingComments: store.threads.pendingCommentCount(task.id),
  };
}

export function viewMessage(
  store: Store,
  { code }: Task,
  message: Message,
  reader: Actor,
): ThreadMessageView {
  const { id, thread, intent, body, state, deliveredAt, problem, source } = message;
  const ofAnother = whyNotTheirs(code, message, reader, store.members.founder());
  const fixed = whyFixed(code, message) ?? ofAnother;
  const edit = whyNoEdit(code, message) ?? ofAnother;
  const retry = whyNoRetry(code, message);
  return {
    ...{ id, thread, intent, body, state, problem, source },
    ...actorFields(message.actor),
    ...(message.actor.forge && { forge: message.actor.forge }),
    turn: state === 'asking' ? null : message.turn,
    deliveredAt: deliveredAt === null ? null : isoTime(deliveredAt),
    earlier: message.version === 1 ? [] : store.threads.earlierWordings(id),
    refusals: { ...(edit && { edit }), ...(fixed && { withdraw: fixed }), ...(retry && { retry }) },
    at: isoTime(message.at),
  };
}

function viewThread(
  store: Store,
  task: Task,
  thread: Thread,
  reader: Actor,
  now?: AnchorPosition,
): ThreadView {
  const { id, lines, prose, promotedTo } = thread;
  const messages = store.threads.messagesOf(id);
  const promote = whyNoPromotion(task.code, thread, messages);
  return {
    id,
    on: lines ? 'line' : prose ? 'prose' : 'task',
    file: now?.file ?? null,
    side: lines?.side ?? null,
    line: now?.line ?? null,
    endLine: now?.endLine ?? null,
    anchor: now?.state ?? 'exact',
    original: lines,
    replacement: now?.replacement ?? null,
    prose,
    filed: store.threads.isFiled(id, reader),
    promotedTo,
    refusals: promote === null ? {} : { promote },
    messages: messages.map((message) => viewMessage(store, task, message, reader)),
  };
}
