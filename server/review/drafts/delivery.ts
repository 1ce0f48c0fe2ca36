import type { Actor } from '../../../shared/call';
import { ACCEPT_REASON_BOX, FEEDBACK_BOX } from '../../../shared/drafts';
import type { Feedback } from '../../store/feedback-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { Courier } from '../../turns/cargo';

/** Clears the feedback draft of whoever's feedback a turn launches with. It adds no words. */
export function draftCourier({ store }: { store: Store }): Courier {
  return ({ task }) => {
    const feedback = store.feedback.queued(task.id);
    const onLaunch = (): void => {
      for (const message of feedback) clearIfSent(store, task, message);
    };
    return Promise.resolve(feedback.length === 0 ? null : { section: null, onLaunch });
  };
}

/** Call it in the transaction that records the landing. */
export function clearAcceptDraft(store: Store, task: Pick<Task, 'id'>, actor: Actor): void {
  store.drafts.discard(task.id, actor, ACCEPT_REASON_BOX);
}

function clearIfSent(store: Store, task: Task, { id, body, actor }: Feedback): void {
  const isFromAnotherBox = store.drafts.takeSideMessage(task.id, actor, body);
  const draft = store.drafts.find(task.id, actor, FEEDBACK_BOX);
  if (draft === null || isFromAnotherBox) return;
  // A debounced save can arrive after the unblock that carries the very same words.
  const isEditedSince = draft.afterFeedback >= id && draft.text.trim() !== body.trim();
  if (!isEditedSince) store.drafts.discard(task.id, actor, FEEDBACK_BOX);
}
