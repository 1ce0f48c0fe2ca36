import { ArrowDown, ArrowUp, CircleCheck } from 'lucide';
import type { JSX } from 'preact';
import { counted } from '../../shared/plain-text';
import type { AwaitingTask } from '../../shared/protocol/tasks';
import { withQuery } from '../app/router';
import { useAddress } from '../app/services';
import { useAll } from '../data/use-read';
import { Empty } from '../ui/empty';
import { Icon } from '../ui/icon';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { StatusBadge } from '../ui/status-badge';
import { Time } from '../ui/time';
import { TaskTitle, WaitingMarks } from './task-rows';

type Compare = (one: AwaitingTask, other: AwaitingTask) => number;

const hasSession = ({ answersFrom }: AwaitingTask): boolean => answersFrom === 'session';

const COLUMNS = {
  task: { title: 'Task', compare: (one, other) => one.goal.localeCompare(other.goal) },
  status: { title: 'Status', compare: (one, other) => one.status.localeCompare(other.status) },
  subtasks: { title: 'Subtasks', compare: (one, other) => one.descendants - other.descendants },
  comments: {
    title: 'Queued comments',
    compare: (one, other) => one.queuedComments - other.queuedComments,
  },
  asks: { title: 'Open asks', compare: (one, other) => one.pendingAsks - other.pendingAsks },
  session: {
    title: 'Session',
    compare: (one, other) => Number(hasSession(one)) - Number(hasSession(other)),
  },
  active: {
    title: 'Last active',
    compare: (one, other) => one.lastActive.localeCompare(other.lastActive),
  },
} satisfies Record<string, { title: string; compare: Compare }>;

type Column = keyof typeof COLUMNS;
const NAMES = Object.keys(COLUMNS) as Column[];
/** The columns that a narrow window leaves out. */
const LOOKS: Partial<Record<Column, string>> = {
  status: 'wide-only',
  subtasks: 'wide-only',
  comments: 'wide-only',
  asks: 'widest-only',
  session: 'widest-only',
};

export function QueuePage(): JSX.Element {
  const address = useAddress();
  const sort = NAMES.find((name) => name === address.query.get('sort')) ?? 'active';
  const isAscending = address.query.get('dir') === 'asc';
  const nextDirection = (name: Column): string =>
    (name === sort ? !isAscending : name === 'task' || name === 'status') ? 'asc' : 'desc';
  return (
    <Page title="Review queue">
      <Loaded reading={useAll('lazy/tasks/reviewQueue', {})}>
        {(tasks) =>
          tasks.length === 0 ? (
            <Empty icon={CircleCheck} title="Nothing is waiting for you">
              A task comes here when its agent's turn ends.
            </Empty>
          ) : (
            <>
              <p class="muted">
                {counted(tasks.length, 'task')}, by {COLUMNS[sort].title.toLowerCase()},{' '}
                {isAscending ? 'ascending' : 'descending'}.
              </p>
              <table class="table">
                <thead>
                  <tr>
                    {NAMES.map((name) => (
                      <th
                        key={name}
                        class={LOOKS[name]}
                        aria-sort={
                          name !== sort ? undefined : isAscending ? 'ascending' : 'descending'
                        }
                      >
                        <a href={withQuery(address, { sort: name, dir: nextDirection(name) })}>
                          {COLUMNS[name].title}{' '}
                          {name === sort && (
                            <Icon of={isAscending ? ArrowUp : ArrowDown} size={14} />
                          )}
                        </a>
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {tasks
                    .toSorted(
                      (one, other) => COLUMNS[sort].compare(one, other) * (isAscending ? 1 : -1),
                    )
                    .map((task) => (
                      <tr key={task.id} data-task={task.code}>
                        <td>
                          <TaskTitle task={task}>
                            <WaitingMarks task={{ ...task, queuedComments: 0, pendingAsks: 0 }} />
                          </TaskTitle>
                        </td>
                        <td class="wide-only">
                          <StatusBadge status={task.status} />
                        </td>
                        <td class="wide-only">{task.descendants}</td>
                        <td class="wide-only">{task.queuedComments}</td>
                        <td class="widest-only">{task.pendingAsks}</td>
                        <td class="widest-only">{hasSession(task) ? 'live' : 'none'}</td>
                        <td class="muted">
                          <Time at={task.lastActive} />
                        </td>
                      </tr>
                    ))}
                </tbody>
              </table>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
