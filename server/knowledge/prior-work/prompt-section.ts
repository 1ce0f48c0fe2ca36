import type { TaskId } from '../../../shared/ids';
import type { Masker } from '../../../shared/masker';
import { outcomeText } from '../../../shared/prior-work';
import type { RelatedTask } from '../../../shared/protocol/prior-work';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import template from './prompts/prior-work.md?raw';
import { relatedTasks } from './related-tasks';

/** Null after a task's first prompt, and when nothing is related. */
export function priorWorkSection(
  store: Store,
  task: Task,
  maskerOf: (task: TaskId) => Masker,
): string | null {
  if (store.turns.lastWriting(task.id) !== null) return null;
  const lines = relatedTasks(store, task, {}, maskerOf).map(lineOf);
  return lines.length === 0 ? null : template.replace('{{tasks}}', () => lines.join('\n'));
}

/** As JSON strings, so that no text can end its quotation and pass for lazy's own words. */
function lineOf(related: RelatedTask): string {
  const reason = related.reason === null ? '' : ` Reason: ${JSON.stringify(related.reason)}`;
  return `- \`${related.task}\` (${outcomeText(related)}): ${JSON.stringify(related.goal)}${reason}`;
}
