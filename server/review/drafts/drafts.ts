import type { Call } from '../../../shared/call';
import { ACCEPT_REASON_BOX, FEEDBACK_BOX, MOST_DRAFT_BOXES } from '../../../shared/drafts';
import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import type { Store } from '../../store/store';
import { findTask } from '../../tasks/find-task';
import { isoTime } from '../../tasks/summary';

/** These two always have room, so that no number of comments can crowd them out. */
const RESERVED = [FEEDBACK_BOX, ACCEPT_REASON_BOX];

export function listDrafts(
  store: Store,
  params: Params<'lazy/drafts/list'>,
  { actor }: Call,
): Result<'lazy/drafts/list'> {
  const task = findTask(store, params.task);
  const { items, more } = store.drafts.page(task.id, actor, Number(params.cursor ?? 0));
  return {
    items: items.map(({ box, text, place, savedAt }) => ({
      box,
      text,
      place,
      savedAt: isoTime(savedAt),
    })),
    next: more ? String(items.at(-1)?.id) : null,
  };
}

export function saveDraft(store: Store, params: Params<'lazy/drafts/save'>, call: Call): object {
  const { box, text, place = null } = params;
  const task = findTask(store, params.task);
  store.transaction(() => {
    store.requests.claim(call);
    if (text.trim() === '') {
      store.drafts.discard(task.id, call.actor, box);
      return;
    }
    const others = store.drafts
      .boxes(task.id, call.actor)
      .filter((other) => other !== box && !RESERVED.includes(other));
    if (!RESERVED.includes(box) && others.length >= MOST_DRAFT_BOXES) {
      throw new Refusal(
        'too_many_drafts',
        `The box "${box}" was not saved: ${task.code} is at the limit of ${MOST_DRAFT_BOXES} unsent boxes.`,
        { next: 'Send or cancel another box. The others are still saved.' },
      );
    }
    store.drafts.save(task.id, call.actor, { box, text, place });
  });
  return {};
}

export function keepFeedbackDraft(
  store: Store,
  params: Params<'lazy/drafts/keep'>,
  call: Call,
): object {
  const task = findTask(store, params.task);
  store.transaction(() => {
    store.requests.claim(call);
    store.drafts.addSideMessage(task.id, call.actor, params.message);
  });
  return {};
}
