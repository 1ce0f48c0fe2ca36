import type { JSX } from 'preact';
import { oneLine } from '../../shared/plain-text';
import type { Subtask } from '../../shared/protocol/tasks';
import { taskHref } from '../app/router';
import { StatusBadge } from '../ui/status-badge';

export function SubtaskRows({ subtasks }: { subtasks: Subtask[] }): JSX.Element {
  return (
    <ul class="rows">
      {subtasks.map(({ code, goal, status, deferred }) => (
        <li key={code} class="row" data-subtask={code}>
          <div class="grow">
            <a class="row-title" href={taskHref(code)}>
              {oneLine(goal)}
            </a>
            <code class="muted">{code}</code>
            {deferred?.reason && <p class="muted small breaks">{oneLine(deferred.reason)}</p>}
          </div>
          {deferred && <span class="badge">deferred</span>}
          <StatusBadge status={status} />
        </li>
      ))}
    </ul>
  );
}
