import type { Actor } from '../../../shared/call';
import { memberName } from '../../../shared/member-name';
import { isPromotion } from '../../../shared/raised';
import { ENDED } from '../../../shared/task-status';
import type { Raised } from '../../store/raised-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { seedTask } from '../../tasks/seed';
import template from './prompts/promoted.md?raw';

const GOAL_CHARACTERS = 120;

/**
 * Makes the tasks of the promotions that no turn will now deliver. Call it in the transaction that
 * records the accept. A subtask becomes a peer, since the branch that it would land on is going.
 */
export function settleRaisedOnAccept(store: Store, task: Task, actor: Actor): void {
  store.transaction(() => {
    const landed: Task = { ...task, status: 'complete' };
    for (const item of store.raised.undelivered(task.id)) promoteIfDue(store, landed, item, actor);
  });
}

/** Gives the new task's code, or null unless the decision is a promotion that had made none. */
export function promoteIfDue(
  store: Store,
  origin: Task,
  item: Raised,
  actor: Actor,
): string | null {
  const { decision } = item;
  if (decision === null || !isPromotion(decision.kind) || item.promotedTo !== null) return null;
  const isSubtask = decision.kind === 'promote_subtask' && !ENDED.includes(origin.status);
  const parts = [
    item.proposedPrompt ?? '',
    template.trim().replace('{{task}}', origin.code),
    item.content.trim().replace(/^/gm, '> '),
    decision.text.trim() === ''
      ? ''
      : `${memberName(decision.actor) ?? 'The reviewer'} adds:\n\n${decision.text}`,
  ];
  const { code } = seedTask(
    store,
    origin,
    {
      relation: isSubtask ? 'subtask' : 'peer',
      goal: decision.goal ?? goalFrom(item),
      code: decision.code ?? item.proposedCode ?? undefined,
      prompt: parts.filter((part) => part.trim() !== '').join('\n\n'),
    },
    actor,
  );
  store.raised.markPromoted(item, code);
  return code;
}

function goalFrom({ excerpt, id }: Raised): string {
  const [sentence = ''] = excerpt.replace(/^#+ /, '').split(/(?<=[.?!]) (?=\p{Lu})/u);
  if (sentence === '') return `Follow up on raised item ${id}`;
  const characters = Array.from(sentence);
  if (characters.length <= GOAL_CHARACTERS) return sentence;
  return `${characters.slice(0, GOAL_CHARACTERS - 1).join('')}…`;
}
