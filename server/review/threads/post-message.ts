import type { Call } from '../../../shared/call';
import type { Params } from '../../../shared/protocol/methods';
import type { ThreadMessageView } from '../../../shared/protocol/threads';
import { Refusal } from '../../../shared/refusal';
import { findTask } from '../../tasks/find-task';
import { captureAnchor } from '../anchors/anchors';
import { queueAsk } from './asks';
import { findThread } from './find-thread';
import { viewMessage } from './list-threads';
import type { ThreadCollaborators } from './positions';

/** The task's status is not looked at: whether an ask can be answered is for its job to find. */
export async function postMessage(
  collaborators: ThreadCollaborators & Parameters<typeof queueAsk>[0],
  params: Params<'lazy/threads/post'>,
  call: Call,
): Promise<ThreadMessageView> {
  const { store } = collaborators;
  const { intent, body } = params;
  const task = findTask(store, params.task);
  requireOnePlace(task.code, params);
  const existing = params.thread === undefined ? null : findThread(store, task, params.thread);
  const lines = params.lines ? await captureAnchor(collaborators, task, params.lines) : null;
  const prose = params.prose
    ? { quote: params.prose.quote, section: params.prose.section ?? null }
    : null;

  return store.transaction(() => {
    store.requests.claim(call);
    const thread = existing?.id ?? store.threads.open(task.id, { lines, prose });
    const message = store.threads.add({ thread, task: task.id, intent, body, actor: call.actor });
    if (intent === 'ask') queueAsk(collaborators, task, message, call);
    return viewMessage(store, task, store.threads.message(message.id), call.actor);
  });
}

function requireOnePlace(code: string, params: Params<'lazy/threads/post'>): void {
  const places = [params.lines, params.prose, params.thread].filter((place) => place !== undefined);
  if (places.length > 1) {
    throw new Refusal('several_anchors', 'A message goes in one place.', {
      next: 'Give only one of lines, prose and thread.',
    });
  }
  if (places.length === 0 && params.intent === 'comment') {
    throw new Refusal('no_anchor', 'A comment needs a line, a passage or a thread to reply in.', {
      next: 'For the task as a whole, leave a note or send feedback.',
      command: `lazy comment ${code} -m "…"`,
    });
  }
}
