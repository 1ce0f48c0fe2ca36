import type { JSX } from 'preact';
import { oneLine } from '../../../shared/plain-text';
import { ActionDialog } from '../../operations/action-dialog';
import { DraftField } from '../../review/draft-field';
import { useReview, useTask } from '../../review/task-scope';
import { useDraft } from '../../review/use-drafts';
import { ACTION_TITLES, type DialogProps } from './actions';

const ACTIONS = {
  stop: 'Ends the running turn. The agent does not resume by itself, and its work is kept.',
  reject: 'Ends the task because its work is wrong. Nothing is merged, and the work is kept.',
  close: 'Ends the task because it is no longer wanted. Nothing is merged, and the work is kept.',
  reopen: 'Brings the task back with its own work. Nothing runs until you say so.',
  revert: 'Takes its accept back with a new commit on its target.',
  defer: 'Sets it aside, so that its cluster can finish without it. It stays open, with its work.',
} as const;

/** For the actions that take nothing but a reason. */
export function ReasonDialog({
  action,
  onClose,
}: DialogProps & { action: keyof typeof ACTIONS }): JSX.Element {
  const { code: task, drafts } = useReview();
  const { heldBy } = useTask();
  const holder = action === 'stop' ? heldBy : undefined;
  const box = `reason to ${action}`;
  const [reason] = useDraft(box);
  return (
    <ActionDialog
      title={`${ACTION_TITLES[action]} ${task}`}
      submit={ACTION_TITLES[action]}
      look={action === 'reopen' || action === 'defer' ? 'primary' : 'danger'}
      method={`lazy/tasks/${action}`}
      params={{ task, reason: reason.trim() || undefined }}
      onDone={() => drafts.discardSent(box, reason)}
      onClose={onClose}
    >
      {holder ? (
        <p class="muted">
          Closes the terminals of {oneLine(holder.name)} and frees the task. Edits to its files are
          kept.
        </p>
      ) : (
        <>
          <p class="muted">{ACTIONS[action]}</p>
          <DraftField
            box={box}
            label="Reason"
            placeholder={
              action === 'reopen'
                ? 'The agent reads it in its next turn'
                : 'It is kept with the task'
            }
          />
        </>
      )}
    </ActionDialog>
  );
}
