import './task-rows.css';
import { CornerDownRight } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { attemptLabel } from '../../shared/attempt';
import { progressText } from '../../shared/cluster';
import { counted, oneLine } from '../../shared/plain-text';
import type { AwaitingTask, TaskSummary } from '../../shared/protocol/tasks';
import { statusDetail } from '../../shared/status-detail';
import { isHeldBack, isOverOwnBudget } from '../../shared/task-status';
import { linkedName } from '../../shared/task-origin';
import { inTreeOrder } from '../../shared/task-tree';
import { taskHref } from '../app/router';
import { RequestBadge } from '../forge/forge-link';
import { Icon } from '../ui/icon';
import { StatusBadge } from '../ui/status-badge';
import { Time } from '../ui/time';

const DEEPEST_INDENT = 4;

interface Props<Task> {
  tasks: Task[];
  /** Badges of the caller's own for a task's row. */
  marks?: (task: Task) => ComponentChildren;
}

/** Each subtask is under its parent, if that is among them. */
export function TaskRows<Task extends TaskSummary>({ tasks, marks }: Props<Task>): JSX.Element {
  return (
    <ul class="rows task-rows">
      {inTreeOrder(tasks).map(({ task, depth }) => (
        <li key={task.id} data-task={task.code} data-depth={Math.min(depth, DEEPEST_INDENT)}>
          {depth > 0 && <Icon of={CornerDownRight} />}
          <div class="grow">
            <TaskTitle task={task}>{marks?.(task)}</TaskTitle>
          </div>
          <div class="task-standing">
            <StatusBadge status={task.status} />
            <span class="muted small">
              <Time at={task.updatedAt} />
            </span>
          </div>
        </li>
      ))}
    </ul>
  );
}

/** A task's goal as a link, with its facts and what its agent is doing. */
export function TaskTitle({
  task,
  children,
}: {
  task: TaskSummary;
  children?: ComponentChildren;
}): JSX.Element {
  const { code, goal, type, status, parent, origin, tags, progress, problem } = task;
  const detail = statusDetail(task);
  const tone =
    isHeldBack(task) && !isOverOwnBudget(task)
      ? ''
      : problem !== null
        ? 'bad'
        : detail === 'done'
          ? 'good'
          : '';
  return (
    <>
      <a class="row-title" href={taskHref(code)}>
        {oneLine(goal)}
      </a>
      <div class="row-facts">
        <code>{code}</code>
        {type !== 'task' && <span>{type}</span>}
        {task.cluster && <span>{progressText(task.cluster)}</span>}
        {parent !== null && <span>under {parent}</span>}
        {origin?.kind === 'link' && <span>linked to {oneLine(linkedName(origin))}</span>}
        {detail !== null && detail !== 'linked' && (
          <span class={`badge ${tone}`} title={problem ? oneLine(problem.message) : undefined}>
            {detail}
          </span>
        )}
        {task.pullRequest && <RequestBadge request={task.pullRequest} />}
        {task.attempt && (
          <a class="badge" href={taskHref(code, 'compare')}>
            {attemptLabel(task.attempt)}
          </a>
        )}
        {children}
        {tags.map((tag) => (
          <a key={tag} class="badge" href={`/tasks?tag=${encodeURIComponent(tag)}`}>
            #{tag}
          </a>
        ))}
      </div>
      {status === 'working' && progress !== null && (
        <p class="row-progress small">{oneLine(progress)}</p>
      )}
    </>
  );
}

export function WaitingMarks({
  task: { blockingItems, queuedComments, pendingAsks },
}: {
  task: AwaitingTask;
}): JSX.Element {
  return (
    <>
      {blockingItems > 0 && <span class="badge warn">{counted(blockingItems, 'question')}</span>}
      {queuedComments > 0 && <span class="badge">{counted(queuedComments, 'comment')} queued</span>}
      {pendingAsks > 0 && <span class="badge">{counted(pendingAsks, 'open ask')}</span>}
    </>
  );
}
