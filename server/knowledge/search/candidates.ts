import type { TaskId } from '../../../shared/ids';
import { type SearchIndex, SOURCE_KINDS, SOURCE_SPAN, sourceOf } from '../../store/search-index';
import { IndexExpressions, type Thoroughness } from './index-expression';
import type { Judge } from './judge';

/** Reading all that so few tasks hold is quicker than sifting the index for them. */
const FEW_TASKS = 100;
/** So many candidates mean that the word is common, or that its rarest trigrams are another's too. */
const READ_BEFORE_FULL_PLANS = 64;
/** With so many candidates read, it pays to go through the tasks and see whether they are few. */
const READ_BEFORE_NARROWING = 1000;

export const HIGHEST_ID = SOURCE_KINDS.length * SOURCE_SPAN - 1;

/** The ids of the texts that may match, from `start` downwards. None that matches is left out. */
export function* candidatesOf(index: SearchIndex, judge: Judge, start: number): Generator<number> {
  let plans = plansOf(index, judge, 'lean');
  let tasks: TaskId[] | null = null;
  let read = 0;
  for (let from = Math.min(start, HIGHEST_ID); from >= 0;) {
    const plan = plans[sourceOf(from)];
    // Sources with the same plan are read in one go, since each look-up in the index has a cost.
    let lowest = sourceOf(from);
    while (tasks === null && lowest > 0 && plans[lowest - 1] === plan) lowest--;
    let next = lowest * SOURCE_SPAN - 1;
    for (const id of idsOf(plan, from)) {
      if (id <= next) break;
      yield id;
      read++;
      if (read === READ_BEFORE_FULL_PLANS) plans = plansOf(index, judge, 'full');
      else if (read === READ_BEFORE_NARROWING) tasks = fewTasks(index, judge);
      else continue;
      // On from here, in the new way.
      next = id - 1;
      break;
    }
    from = next;
  }

  function idsOf(plan: Plan, from: number): Iterable<number> {
    if (plan === undefined) return [];
    if (tasks !== null) return index.ofTasks(tasks, from);
    return plan === null ? index.all(from) : index.candidates(plan, from);
  }
}

/** How a source is read: through an expression, whole (null), or not at all (undefined). */
type Plan = string | null | undefined;

function plansOf(index: SearchIndex, judge: Judge, thoroughness: Thoroughness): Plan[] {
  const expressions = new IndexExpressions(index, (term) => judge.finderOf(term), thoroughness);
  const required = expressions.of(judge.query);
  const parts = judge.wantedTerms;
  const withWords =
    parts.length === 0 ? undefined : (required ?? expressions.of({ is: 'or', parts }));
  return SOURCE_KINDS.map((kind) => {
    if (!judge.allows({ kind })) return undefined;
    return judge.lists(kind) ? required : withWords;
  });
}

/** Null unless the filters leave only a few tasks, and nothing that belongs to none. */
function fewTasks(index: SearchIndex, judge: Judge): TaskId[] | null {
  if (judge.allows({ task: null })) return null;
  const ids: TaskId[] = [];
  for (const task of index.tasks()) {
    if (judge.allows({ task }) && ids.push(task.id) > FEW_TASKS) return null;
  }
  return ids;
}
