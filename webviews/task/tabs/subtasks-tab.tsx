import { ListTree } from 'lucide';
import type { JSX } from 'preact';
import { ENDED } from '../../../shared/task-status';
import { ProgressLine } from '../../clusters/progress-line';
import { SubtaskRows } from '../../clusters/subtask-rows';
import { IfCleared } from '../../operations/by-role';
import { useTask } from '../../review/task-scope';
import { Empty } from '../../ui/empty';

export function SubtasksTab(): JSX.Element {
  const { code, status, subtasks, cluster } = useTask();
  const accepted = subtasks.filter((subtask) => subtask.status === 'complete').length;
  const closed = subtasks.filter((subtask) => subtask.status === 'abandoned').length;
  const add = !ENDED.includes(status) && (
    <IfCleared needs="lazy/tasks/create">
      <a class="button" href={`/tasks/new?parent=${code}`}>
        New subtask
      </a>
    </IfCleared>
  );
  if (subtasks.length === 0)
    return (
      <Empty icon={ListTree} title="No subtasks">
        {add}
      </Empty>
    );
  return (
    <div class="stack">
      <div class="page-header">
        <p class="muted">
          {cluster ? (
            <ProgressLine progress={cluster} />
          ) : (
            <>
              {accepted} of {subtasks.length - closed} accepted
              {closed > 0 && `, and ${closed} closed`}
            </>
          )}
        </p>
        {add}
      </div>
      <SubtaskRows subtasks={subtasks} />
    </div>
  );
}
