import type { SearchScope, TaskBelonging } from '../../../shared/search-syntax';
import type { TaskStatus } from '../../../shared/task-status';

export type Query =
  | { is: 'and' | 'or'; parts: Query[] }
  | { is: 'not'; part: Query }
  | Term
  | Filter;

export interface Term {
  is: 'term';
  /** Not empty. A single space in it stands for any white space. */
  text: string;
  isQuoted: boolean;
}

export type Filter =
  | { is: 'task' | 'goal' | 'tag'; text: string }
  | { is: 'status'; statuses: readonly TaskStatus[] }
  | { is: 'in'; scope: SearchScope }
  | { is: 'has'; belonging: TaskBelonging }
  /** `from` is inclusive and `until` is not. */
  | { is: 'created' | 'updated'; from: number; until: number };

export interface Leaf {
  leaf: Term | Filter;
  /** False under an odd number of NOTs. */
  isWanted: boolean;
}

export function leavesOf(query: Query, isWanted = true): Leaf[] {
  if ('parts' in query) return query.parts.flatMap((part) => leavesOf(part, isWanted));
  return query.is === 'not' ? leavesOf(query.part, !isWanted) : [{ leaf: query, isWanted }];
}

/** Undefined where it depends on something that is not known. */
export type Verdict = boolean | undefined;

export function evaluate(query: Query, judge: (leaf: Term | Filter) => Verdict): Verdict {
  if (query.is === 'not') {
    const verdict = evaluate(query.part, judge);
    return verdict === undefined ? undefined : !verdict;
  }
  if (!('parts' in query)) return judge(query);
  const decisive = query.is === 'or';
  let result: Verdict = !decisive;
  for (const part of query.parts) {
    const verdict = evaluate(part, judge);
    if (verdict === decisive) return decisive;
    if (verdict === undefined) result = undefined;
  }
  return result;
}
