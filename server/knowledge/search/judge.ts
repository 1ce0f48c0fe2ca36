import type { TaskId } from '../../../shared/ids';
import { type HitKind, SEARCH_SCOPES } from '../../../shared/search-syntax';
import type { SearchedTask, SearchIndex, SearchText } from '../../store/search-index';
import { ModelView, type Withheld } from './model-view';
import { exactFinder, type Finder, type Occurrence, patternOf } from './occurrences';
import { evaluate, type Filter, leavesOf, type Query, type Term, type Verdict } from './query';
import { fuzzyFinder } from './typos';

/** More of one term in one text change neither its rank nor its excerpt by much. */
const OCCURRENCES_READ = 16;

export interface Match {
  text: SearchText;
  task: SearchedTask | null;
  /** For each of the wanted terms. */
  occurrences: Occurrence[][];
}

/** As much as is known of a text. */
interface Facts {
  kind?: HitKind;
  task?: SearchedTask | null;
  at?: number;
}

/** Decides what one query matches. The index only proposes. */
export class Judge {
  /** Those that are not under a NOT. */
  readonly wantedTerms: Term[] = [];
  private readonly finders = new Map<Term, Finder>();
  private readonly patterns = new Map<string, RegExp>();
  private readonly tasks = new Map<TaskId, SearchedTask>();
  private readonly listed = new Set<HitKind>(['task']);
  private readonly view: ModelView | undefined;

  constructor(
    private readonly index: SearchIndex,
    readonly query: Query,
    { fuzzy, withheld }: { fuzzy: boolean; withheld?: Withheld | undefined },
  ) {
    this.view = withheld && new ModelView(index, withheld);
    for (const { leaf, isWanted } of leavesOf(query)) {
      if (!isWanted) continue;
      if (leaf.is === 'in') this.listed.add(SEARCH_SCOPES[leaf.scope][0]);
      if (leaf.is !== 'term') continue;
      this.wantedTerms.push(leaf);
      if (fuzzy && !leaf.isQuoted) this.finders.set(leaf, fuzzyFinder(leaf.text));
    }
  }

  finderOf(term: Term): Finder {
    const finder = this.finders.get(term) ?? exactFinder(term.text);
    this.finders.set(term, finder);
    return finder;
  }

  /** Whether a text of this kind is a hit even when it has none of the query's words. */
  lists(kind: HitKind): boolean {
    return this.listed.has(kind);
  }

  /** False if no text of which these are true can match. */
  allows(facts: Facts): boolean {
    const verdict = evaluate(this.query, (leaf) =>
      leaf.is === 'term' ? undefined : this.passes(leaf, facts),
    );
    return verdict !== false;
  }

  match(stored: SearchText): Match | null {
    const text = this.view === undefined ? stored : this.view.of(stored);
    if (text === null) return null;
    const task = text.task === null ? null : this.taskOf(text.task);
    const facts = { kind: text.kind, at: text.at, task };
    const found = new Map<Term, Occurrence[]>();
    const occurrencesOf = (term: Term): Occurrence[] => {
      const some = found.get(term) ?? firstOf(this.finderOf(term).find(text.text));
      found.set(term, some);
      return some;
    };
    const isMatch = evaluate(this.query, (leaf) =>
      leaf.is === 'term' ? occurrencesOf(leaf).length > 0 : this.passes(leaf, facts),
    );
    if (!isMatch) return null;
    const occurrences = this.wantedTerms.map(occurrencesOf);
    const hasWords = occurrences.some((some) => some.length > 0);
    return hasWords || this.lists(text.kind) ? { text, task, occurrences } : null;
  }

  private passes(filter: Filter, { kind, task, at }: Facts): Verdict {
    if (filter.is === 'in') {
      const kinds: readonly HitKind[] = SEARCH_SCOPES[filter.scope];
      return kind === undefined ? undefined : kinds.includes(kind);
    }
    if ('until' in filter) {
      const time = filter.is === 'updated' && task !== null ? task?.updatedAt : at;
      return time === undefined ? undefined : time >= filter.from && time < filter.until;
    }
    if (task === undefined) return undefined;
    if (task === null) return false;
    switch (filter.is) {
      case 'task':
        return this.contains(task.code, filter.text);
      case 'goal':
        return this.contains(task.goal, filter.text);
      case 'status':
        return filter.statuses.includes(task.status);
      case 'tag':
        return this.index.hasTag(task.id, filter.text);
      case 'has':
        return this.index.has(task, filter.belonging);
    }
  }

  private contains(text: string, part: string): boolean {
    const pattern = this.patterns.get(part) ?? patternOf(part);
    this.patterns.set(part, pattern);
    return pattern.test(text);
  }

  private taskOf(id: TaskId): SearchedTask {
    const task = this.tasks.get(id) ?? this.masked(this.index.task(id));
    this.tasks.set(id, task);
    return task;
  }

  private masked(task: SearchedTask): SearchedTask {
    return { ...task, goal: this.view?.mask(task.id, task.goal) ?? task.goal };
  }
}

function firstOf(occurrences: Iterable<Occurrence>): Occurrence[] {
  const first: Occurrence[] = [];
  for (const occurrence of occurrences) {
    if (first.push(occurrence) === OCCURRENCES_READ) break;
  }
  return first;
}
