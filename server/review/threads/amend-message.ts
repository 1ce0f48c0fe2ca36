import { type Call, isModel } from '../../../shared/call';
import type { Params } from '../../../shared/protocol/methods';
import type { ThreadMessageView } from '../../../shared/protocol/threads';
import { Refusal } from '../../../shared/refusal';
import type { Store } from '../../store/store';
import type { Message } from '../../store/thread-table';
import { findTask } from '../../tasks/find-task';
import { findMessage } from './find-thread';
import { viewMessage } from './list-threads';
import { whyFixed, whyNoEdit, whyNotTheirs } from './message-rules';

export function editMessage(
  store: Store,
  params: Params<'lazy/threads/edit'>,
  call: Call,
): ThreadMessageView {
  return amend(store, params, call, whyNoEdit, (message) =>
    message.body === params.body ? message : store.threads.reword(message, params.body, call.actor),
  );
}

export function withdrawMessage(
  store: Store,
  params: Params<'lazy/threads/withdraw'>,
  call: Call,
): ThreadMessageView {
  return amend(store, params, call, whyFixed, (message) =>
    store.threads.withdraw(message, call.actor),
  );
}

function amend(
  store: Store,
  params: { task: string; message: number },
  call: Call,
  whyNot: typeof whyNoEdit,
  change: (message: Message) => Message,
): ThreadMessageView {
  const task = findTask(store, params.task);
  const message = findMessage(store, task, params.message);
  const problem =
    whyNot(task.code, message) ??
    whyNotTheirs(task.code, message, call.actor, store.members.founder());
  if (problem !== null) throw Refusal.from(problem);
  // Withdrawing a person's comment would open the gate that it holds.
  if (isModel(call.actor) && message.actor.kind !== call.actor.kind) {
    throw new Refusal('not_your_message', `Message ${message.id} is not yours.`, {
      next: 'Reply in its thread instead.',
    });
  }
  return store.transaction(() => {
    store.requests.claim(call);
    return viewMessage(store, task, change(message), call.actor);
  });
}
