import { oneLine } from '../../shared/plain-text';
import type { ProtectedFile } from '../../shared/protocol/protected';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { contextValue, type ThreadLook } from '../comments/look';

const VIOLATIONS: Record<ProtectedFile['violation'], string> = {
  changed: 'changed',
  deleted: 'deleted',
  renamed: 'renamed',
  mode: 'with a new mode',
  type: 'with a new type',
  added: 'added',
  extended: 'added to',
};

const DECISIONS = {
  undecided: 'Needs your decision',
  approved: 'Approved',
  rejected: 'Rejected, to be restored before the next turn',
} as const;

/** What stands at the top of a protected file's diff. `shown` is that diff's last commit. */
export function annotationLook(
  file: ProtectedFile,
  task: Pick<TaskSummary, 'agent' | 'head'>,
  shown: string,
): ThreadLook {
  const { violation, decision, justification } = file;
  const state = decision ?? 'undecided';
  const age = shown === task.head ? [] : ['The task has newer commits than this diff'];
  return {
    label: [`Protected file ${VIOLATIONS[violation]}`, DECISIONS[state], ...age].join(' · '),
    contextValue: contextValue('protected', { [state]: true }),
    // VS Code would fold a resolved thread, and hide the decision with it.
    isResolved: false,
    startsOpen: true,
    canReply: false,
    comments: [
      {
        key: 'reason',
        author: oneLine(task.agent ?? 'agent'),
        avatar: 'agent',
        body: justification ?? '*The agent gave no reason for this change.*',
        label: justification === null ? 'No justification' : 'Justification',
        contextValue: contextValue('reason', {}),
        at: null,
      },
    ],
  };
}
