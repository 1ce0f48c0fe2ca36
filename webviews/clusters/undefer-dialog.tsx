import type { JSX } from 'preact';
import { ActionDialog } from '../operations/action-dialog';
import { useTask } from '../review/task-scope';
import type { DialogProps } from '../task/actions/actions';

export function UndeferDialog({ onClose }: DialogProps): JSX.Element {
  const { code: task } = useTask();
  return (
    <ActionDialog
      title={`Undefer ${task}`}
      submit="Undefer"
      method="lazy/tasks/undefer"
      params={{ task }}
      onClose={onClose}
    >
      <p class="muted">Its cluster counts it again. Nothing runs until someone says so.</p>
    </ActionDialog>
  );
}
