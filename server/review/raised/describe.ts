import type { Actor } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { RaisedBrief, RaisedItem } from '../../../shared/protocol/raised';
import type { RaisedState } from '../../../shared/raised';
import { Refusal } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import type { Raised, RaisedOutline } from '../../store/raised-table';
import type { Store } from '../../store/store';
import { findTask } from '../../tasks/find-task';

/** By its id, or by a start of it that no other item shares. */
export function findRaised(store: Store, id: string): Raised {
  const wanted = id.trim().toLowerCase();
  const item = store.raised.find(wanted) ?? findByPrefix(store, wanted);
  if (item !== null) return item;
  throw new Refusal('raised_item_not_found', `No raised item has the id "${id}".`, {
    next: 'Look it up in the list of raised items.',
    command: 'lazy raised --all',
  });
}

function findByPrefix(store: Store, prefix: string): Raised | null {
  if (prefix === '') return null;
  const [match, ...others] = store.raised.outlines().filter(({ id }) => id.startsWith(prefix));
  if (others.length === 0) return match === undefined ? null : store.raised.find(match.id);
  const message = `The ids of ${others.length + 1} raised items start with "${prefix}".`;
  throw new Refusal('raised_item_ambiguous', message, {
    next: 'Give more of the id.',
    command: 'lazy raised --all',
  });
}

export function listRaised(
  store: Store,
  { task, cursor }: Params<'lazy/raised/list'>,
): Result<'lazy/raised/list'> {
  const { items, more } = store.raised.page(findTask(store, task).id, Number(cursor ?? 0));
  return {
    items: items.map((item) => describeRaised(store, item)),
    next: more ? String(items.at(-1)?.seq) : null,
  };
}

export function describeRaised(store: Store, item: Raised): RaisedItem {
  const { turn, content, options, proposedCode, proposedPrompt, flaggedBy, decision } = item;
  const { deliveredInTurn, promotedTo } = item;
  return {
    ...standingOf(item),
    ...{ turn, content, options, proposedCode, proposedPrompt },
    flaggedBy: flaggedBy && signature(flaggedBy),
    decision: decision && {
      kind: decision.kind,
      text: decision.text,
      ...signature(decision),
      ...{ deliveredInTurn, promotedTo },
      canUndo: canUndo(item),
    },
    comments: store.raised
      .comments(item.id)
      .map((comment) => ({ content: comment.content, ...signature(comment) })),
  };
}

export function canUndo({ deliveredInTurn, promotedTo }: RaisedOutline): boolean {
  return deliveredInTurn === null && promotedTo === null;
}

export function briefOf(item: RaisedOutline): RaisedBrief {
  return { ...standingOf(item), excerpt: item.excerpt };
}

function standingOf(item: RaisedOutline): Omit<RaisedBrief, 'excerpt'> {
  const { id, taskCode: task, taskStatus, blocking } = item;
  const at = new Date(item.at).toISOString();
  return { id, task, taskStatus, blocking, state: stateOf(item), at };
}

function stateOf({ decisionKind, deliveredInTurn, taskStatus }: RaisedOutline): RaisedState {
  if (decisionKind === null) return 'open';
  if (deliveredInTurn !== null) return 'delivered';
  return ENDED.includes(taskStatus) ? 'settled' : 'pending';
}

function signature(made: { actor: Actor; at: number }): NonNullable<RaisedItem['flaggedBy']> {
  const { kind, name } = made.actor;
  return { actor: kind, actorName: name, at: new Date(made.at).toISOString() };
}
