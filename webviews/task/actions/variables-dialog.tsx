import type { JSX } from 'preact';
import { useRead } from '../../data/use-read';
import { Outcome } from '../../operations/outcome';
import { useOperation } from '../../operations/use-operation';
import { useTask } from '../../review/task-scope';
import { SetDialog, VariableRows } from '../../settings/variables';
import { Loaded } from '../../ui/loaded';
import type { DialogProps } from './actions';

export function VariablesDialog({ onClose }: DialogProps): JSX.Element {
  const { id, code: task } = useTask();
  const [operation] = useOperation();
  const remove = (name: string): unknown => operation.run('lazy/env/unset', { task, name });
  return (
    <SetDialog title={`Variables of ${task}`} task={task} onClose={onClose}>
      <p class="muted">
        Its agent, set-up, terminals and accept check get these, and can read them. Its own are
        deleted when it ends.
      </p>
      <Loaded reading={useRead('lazy/env/list', { task }, { taskId: id })}>
        {({ variables }) =>
          variables.length > 0 && (
            <VariableRows variables={variables} own="task" onRemove={remove} />
          )
        }
      </Loaded>
      <Outcome operation={operation} />
    </SetDialog>
  );
}
