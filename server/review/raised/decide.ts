import type { Call } from '../../../shared/call';
import type { Params } from '../../../shared/protocol/methods';
import type { RaisedItem } from '../../../shared/protocol/raised';
import { isPromotion } from '../../../shared/raised';
import { Refusal } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import type { Raised } from '../../store/raised-table';
import type { Store } from '../../store/store';
import { requireRoomUnder } from '../../tasks/tree';
import { describeRaised, findRaised } from './describe';
import { promoteIfDue } from './promote';

export function decideRaised(
  store: Store,
  { id, decision: kind, text, goal, code, now }: Params<'lazy/raised/decide'>,
  call: Call,
): RaisedItem {
  return change(store, id, call, (item) => {
    requireChangeable(item);
    if (kind === 'respond' && text.trim() === '') {
      throw new Refusal('response_missing', 'A response needs some words.', {
        next: 'Write one, or acknowledge the item instead.',
        command: `lazy raised respond ${item.id} -m "…"`,
      });
    }
    const task = store.tasks.get(item.task);
    // Checked now, since at delivery nobody is there to hear a refusal.
    if (kind === 'promote_subtask') requireRoomUnder(store, task);
    const { actor } = call;
    const wishes = { goal: goal ?? null, code: code ?? null };
    store.raised.decide(item, { kind, text, ...wishes, actor, at: Date.now() });
    if (isPromotion(kind) && (now || ENDED.includes(task.status))) {
      promoteIfDue(store, task, findRaised(store, id), actor);
    }
  });
}

export function undoDecision(store: Store, id: string, call: Call): RaisedItem {
  return change(store, id, call, (item) => {
    requireChangeable(item);
    if (item.decision === null) {
      throw new Refusal('not_decided', `Item ${item.id} has no decision to undo.`, {
        next: 'It is still open.',
        command: `lazy raised show ${item.id}`,
      });
    }
    store.raised.undo(item, call.actor);
  });
}

export function flagRaised(
  store: Store,
  params: Params<'lazy/raised/flag'>,
  call: Call,
): RaisedItem {
  return change(store, params.id, call, (item) => {
    if (item.blocking !== params.blocking) store.raised.flag(item, params, call.actor);
  });
}

/** For the builder, which may not replace a decision. */
export function requireUndecided(item: Raised): void {
  requireChangeable(item);
  if (item.decision === null) return;
  throw new Refusal('already_decided', `Item ${item.id} has been decided already.`, {
    next: 'Only a person can change that. For a new task, create one.',
  });
}

function change(store: Store, id: string, call: Call, work: (item: Raised) => void): RaisedItem {
  return store.transaction(() => {
    store.requests.claim(call);
    work(findRaised(store, id));
    return describeRaised(store, findRaised(store, id));
  });
}

function requireChangeable({ id, taskCode, deliveredInTurn, promotedTo }: Raised): void {
  if (promotedTo !== null) {
    throw new Refusal('already_promoted', `Item ${id} has become the task ${promotedTo}.`, {
      next: 'Close that task if it is not wanted.',
      command: `lazy close ${promotedTo}`,
    });
  }
  if (deliveredInTurn === null) return;
  throw new Refusal(
    'already_delivered',
    `The agent read the decision on item ${id} in turn ${deliveredInTurn}.`,
    { next: 'Correct it in your next feedback.', command: `lazy unblock ${taskCode}` },
  );
}
