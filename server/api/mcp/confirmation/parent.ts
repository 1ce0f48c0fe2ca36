import { maskerOfAll } from '../../../../shared/masker';
import { counted } from '../../../../shared/plain-text';
import { draftTask, type TaskWish } from '../../../tasks/draft';
import { fill } from '../../../turns/compose-prompt';
import type { ToolKit } from '../tool-kit';
import { requireConfirmation } from './confirm';
import question from './prompts/parent.md?raw';

const PARENTS_LISTED = 20;
const GOAL_CHARACTERS = 120;

/** For a new task that names no parent, while other work is being done in subtasks. */
export async function confirmParent(
  kit: ToolKit,
  wish: TaskWish,
  confirmation: string | undefined,
): Promise<void> {
  const parents = kit.services.store.tasks.openParents(PARENTS_LISTED + 1);
  if (parents.length === 0) return;
  // It stores nothing, and refuses whatever the creation would.
  const { target, goal } = await draftTask(kit.services, wish);
  const masker = maskerOfAll(kit.services.maskedValues());
  const rows = parents.slice(0, PARENTS_LISTED).map((parent) => {
    const quoted = JSON.stringify(masker.text(parent.goal).slice(0, GOAL_CHARACTERS));
    return `- ${parent.code}, with ${counted(parent.subtasks, 'open subtask')}: ${quoted}`;
  });
  if (parents.length > PARENTS_LISTED) rows.push('- and more, which lazy_list shows');
  const text = fill(question, { target, parents: rows.join('\n') });
  const subject = { goal, code: wish.code, target };
  requireConfirmation(kit, { tool: 'lazy_create', level: 'light', subject, text }, confirmation);
}
