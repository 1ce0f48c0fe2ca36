import { oneLine } from '../../../shared/plain-text';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { QueueRow, RaisedBrief } from '../../../shared/protocol/raised';
import { isPromotion } from '../../../shared/raised';
import { ENDED } from '../../../shared/task-status';
import type { RaisedOutline } from '../../store/raised-table';
import type { Store } from '../../store/store';
import { briefOf, canUndo } from './describe';
import { groupNearDuplicates } from './near-duplicates';

const OPTION_CHARACTERS = 200;
const SIMILAR_SHOWN = 50;

type Filter = Params<'lazy/raised/queue'>;

/** Items are never removed and their text never changes, so a grouping holds until one is added. */
const groupings = new WeakMap<Store, number[]>();

export function raisedQueue(store: Store, filter: Filter): Result<'lazy/raised/queue'> {
  const groups = groupsIn(store);
  const rows = groups.flatMap((group) => {
    const shown = group.filter((item) => passes(item, filter));
    const [lead] = shown.sort(byUrgency);
    if (lead === undefined || (filter.recurringOnly && group.length === 1)) return [];
    const blocking = group.filter((item) => item.blocking).length;
    const blockingInGroup = shown.length === group.length ? blocking : null;
    return [{ lead, recurring: group.length, blockingInGroup }];
  });
  rows.sort((a, b) => byUrgency(a.lead, b.lead));

  const start = Number(filter.cursor ?? 0);
  const end = start + filter.limit;
  const open = groups.flat().filter(needsAttention);
  const blocking = open.filter((item) => item.blocking).length;
  return {
    items: rows
      .slice(start, end)
      .map(({ lead, ...counts }) => ({ ...briefOf(lead), ...counts, ...choicesOf(store, lead) })),
    next: end < rows.length ? String(end) : null,
    open: { blocking, fyi: open.length - blocking },
    decided: groups.flat().length - open.length,
  };
}

export function similarTo(store: Store, id: string): RaisedBrief[] {
  const group = groupsIn(store).find((items) => items.some((item) => item.id === id)) ?? [];
  const others = group.filter((item) => item.id !== id);
  return others.slice(-SIMILAR_SHOWN).reverse().map(briefOf);
}

function choicesOf(
  store: Store,
  item: RaisedOutline,
): Pick<QueueRow, 'optionExcerpts' | 'decision'> {
  const { decisionKind: kind, promotedTo } = item;
  return {
    optionExcerpts: store.raised
      .options(item.id)
      .map((option) => oneLine(option.trimStart().slice(0, OPTION_CHARACTERS))),
    decision: kind && { kind, promotedTo, canUndo: canUndo(item) },
  };
}

function groupsIn(store: Store): RaisedOutline[][] {
  const items = store.raised.outlines();
  let firsts = groupings.get(store);
  if (firsts?.length !== items.length) {
    firsts = groupNearDuplicates(items.map((item) => item.excerpt));
    groupings.set(store, firsts);
  }
  const groups = new Map<number | undefined, RaisedOutline[]>();
  for (const [index, item] of items.entries()) {
    const group = groups.get(firsts[index]) ?? [];
    group.push(item);
    groups.set(firsts[index], group);
  }
  return [...groups.values()];
}

function passes(item: RaisedOutline, { blocking, show, taskEnded }: Filter): boolean {
  return (
    (blocking === undefined || item.blocking === blocking) &&
    (taskEnded === undefined || ENDED.includes(item.taskStatus) === taskEnded) &&
    (show === 'all' || needsAttention(item) === (show === 'open'))
  );
}

/** A promotion whose task was closed before its next turn made no task, and must not be forgotten. */
function needsAttention({ decisionKind, promotedTo, taskStatus }: RaisedOutline): boolean {
  if (decisionKind === null) return true;
  return isPromotion(decisionKind) && promotedTo === null && ENDED.includes(taskStatus);
}

function byUrgency(a: RaisedOutline, b: RaisedOutline): number {
  return (
    Number(needsAttention(b)) - Number(needsAttention(a)) ||
    Number(b.blocking) - Number(a.blocking) ||
    b.seq - a.seq
  );
}
