import { taskRecord } from '../../review/threads/task-record';
import type { Task } from '../../store/task-table';
import { memoryIndex } from '../../tasks/memory-index';
import { composeAside, fill } from '../../turns/compose-prompt';
import { HISTORY } from '../../turns/converse';
import { mergeSection } from '../../turns/merge-prompt';

export type BriefingCollaborators = Parameters<typeof taskRecord>[0];

/** The system prompt of a conversation: its standing rules, and what the agent lacks of the task. */
export async function briefing(
  collaborators: BriefingCollaborators,
  task: Task,
  rules: string,
  needs: 'goal' | 'history' | 'record',
  mergeEnding?: string,
): Promise<string> {
  const { store } = collaborators;
  const merge = store.syncs.unfinishedMerge(task.id);
  const about = composeAside({
    code: task.code,
    memory: memoryIndex(store),
    version: store.prompts.latest(task.id),
    history: needs === 'goal' ? null : store.turns.recent(task.id, HISTORY),
    sections: [
      ...(needs === 'record' ? [await taskRecord(collaborators, task)] : []),
      ...(merge === null
        ? []
        : [mergeSection(merge, mergeEnding && fill(mergeEnding, { code: task.code }))]),
    ],
  });
  return `${rules}\n${about}`;
}
