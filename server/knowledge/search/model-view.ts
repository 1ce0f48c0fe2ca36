import type { TaskId } from '../../../shared/ids';
import { Masker, type MaskedValues, maskerOfAll } from '../../../shared/masker';
import type { SearchIndex, SearchText } from '../../store/search-index';

/** What is kept from a model that searches, as the other tools keep it. */
export interface Withheld {
  values: MaskedValues;
  /** A builder may read the comments that a person has queued, and a task's agent may not. */
  queuedComments: boolean;
}

/** Applied before a text is matched, since a hit alone would tell what the text holds. */
export class ModelView {
  private readonly maskers = new Map<TaskId | null, Masker>();

  constructor(
    private readonly index: SearchIndex,
    private readonly withheld: Withheld,
  ) {}

  /** Null if none of it may be read. */
  of(whole: SearchText): SearchText | null {
    if (this.withheld.queuedComments && this.index.isQueuedComment(whole.id)) return null;
    const decision = this.index.pendingDecision(whole.id);
    const text = whole.text.slice(0, decision === null ? undefined : -(decision.length + 1));
    return { ...whole, text: this.mask(whole.task, text) };
  }

  mask(task: TaskId | null, text: string): string {
    const { values } = this.withheld;
    const masker =
      this.maskers.get(task) ??
      (task === null ? maskerOfAll(values) : new Masker(values.tasks.get(task) ?? values.project));
    this.maskers.set(task, masker);
    return masker.text(text);
  }
}
