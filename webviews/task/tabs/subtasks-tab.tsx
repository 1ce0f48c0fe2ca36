import { ListTree } from 'lucide';
import type { JSX } from 'preact';
import { oneLine } from '../../../shared/plain-text';
import { ENDED } from '../../../shared/task-status';
import { taskHref } from '../../app/router';
import { useTask } from '../../review/task-scope';
import { Empty } from '../../ui/empty';
import { StatusBadge } from '../../ui/status-badge';

export function SubtasksTab(): JSX.Element {
  const { code, status, subtasks } = useTask();
  const accepted = subtasks.filter((subtask) => subtask.status === 'complete').length;
  const closed = subtasks.filter((subtask) => subtask.status === 'abandoned').length;
  const add = !ENDED.includes(status) && (
    <a class="button" href={`/tasks/new?parent=${code}`}>
      New subtask
    </a>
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
          {accepted} of {subtasks.length - closed} accepted{closed > 0 && `, and ${closed} closed`}
        </p>
        {add}
      </div>
      <ul class="rows">
        {subtasks.map((subtask) => (
          <li key={subtask.code} class="row">
            <div class="grow">
              <a class="row-title" href={taskHref(subtask.code)}>
                {oneLine(subtask.goal)}
              </a>
              <code class="muted">{subtask.code}</code>
            </div>
            <StatusBadge status={subtask.status} />
          </li>
        ))}
      </ul>
    </div>
  );
}
