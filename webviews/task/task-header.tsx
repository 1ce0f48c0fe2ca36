import './task-header.css';
import { Bot, GitBranch } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { counted, oneLine } from '../../shared/plain-text';
import type { TaskDetail } from '../../shared/protocol/tasks';
import { statusDetail } from '../../shared/status-detail';
import { linkedName } from '../../shared/task-origin';
import { ENDED, isActive } from '../../shared/task-status';
import { taskHref } from '../app/router';
import { useRead } from '../data/use-read';
import { RequestBadge } from '../forge/forge-link';
import { useTask, useTaskAll } from '../review/task-scope';
import { CopyButton } from '../ui/copy-button';
import { Icon } from '../ui/icon';
import { StatusBadge } from '../ui/status-badge';

/** `children` are the actions. */
export function TaskHeader({ children }: { children?: ComponentChildren }): JSX.Element {
  const task = useTask();
  const { goal, code, status, branch, target, behind, parent, origin, tags, progress } = task;
  const detail = statusDetail(task);
  return (
    <header class="task-header">
      <div class="task-title">
        <h1>
          {oneLine(goal)} <span class="task-code">{code}</span>
        </h1>
        {children}
      </div>
      <div class="task-facts">
        <span class="task-status">
          <StatusBadge status={status} /> {detail}
        </span>
        <span>
          <Icon of={GitBranch} size={14} /> <code>{branch}</code> → <code>{target}</code>
          <CopyButton text={branch} label="Copy the branch's name" />
        </span>
        {task.pullRequest && <RequestBadge request={task.pullRequest} />}
        <RunsOn />
        {behind !== null && behind > 0 && (
          <span class="badge warn">{counted(behind, 'commit')} behind</span>
        )}
        {parent !== null && (
          <p>
            Subtask of <a href={taskHref(parent)}>{parent}</a>
          </p>
        )}
        {task.deferred?.reason && <p class="breaks">Deferred: {oneLine(task.deferred.reason)}</p>}
        {origin !== null && <Origin origin={origin} />}
        {task.attempt && (
          <p>
            Attempt {task.attempt.number} of {task.attempt.count}:{' '}
            <a href={taskHref(code, 'compare')}>Compare</a>
          </p>
        )}
        {tags.map((tag) => (
          <span key={tag} class="badge">
            #{tag}
          </span>
        ))}
      </div>
      {progress !== null && isActive(task) && <p class="task-progress">{oneLine(progress)}</p>}
    </header>
  );
}

function Origin({ origin }: { origin: NonNullable<TaskDetail['origin']> }): JSX.Element {
  if (origin.kind === 'link') {
    return (
      <p>
        Linked to <code>{linkedName(origin)}</code>
      </p>
    );
  }
  const words = { clone: 'Clone of', redo: 'Redo of', rework: 'Rework of', revert: 'Reverts' };
  return (
    <p>
      {words[origin.kind]} <a href={taskHref(origin.task)}>{origin.task}</a>
    </p>
  );
}

/** What the task runs on, with defaults marked, and what its last turn ran on if that differs. */
function RunsOn(): JSX.Element {
  const { agent, model, effort, type, status } = useTask();
  // Today's defaults say nothing of a task that has ended.
  const profiles = useRead('lazy/agents/list', ENDED.includes(status) ? null : {}).value;
  const known = profiles?.unreadable === null ? profiles : undefined;
  const profile = agent ?? known?.defaults[type];
  const runs = model ?? known?.agents.find(({ name }) => name === profile)?.model;
  const last = useTaskAll('lazy/turns/list').value?.findLast(
    ({ role, kind }) => role === 'agent' && kind === 'work',
  );
  const differences = [
    last?.model && last.model !== runs && `on ${last.model}`,
    last?.effort && last.effort !== effort && `at ${last.effort} effort`,
  ].filter(Boolean);
  const parts = [
    { text: profile ?? 'default agent', isDefault: agent === null && profile !== undefined },
    { text: runs, isDefault: model === null },
    { text: effort && `${effort} effort`, isDefault: false },
    { text: differences.length > 0 ? `last ran ${differences.join(' ')}` : null, isDefault: false },
  ].flatMap(({ text, isDefault }) => (text ? oneLine(text) + (isDefault ? ' (default)' : '') : []));
  return (
    <span>
      <Icon of={Bot} size={14} /> {parts.join(' · ')}
    </span>
  );
}
