import './project.css';
import { Sparkles } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { byMember, memberOrBuilder } from '../../shared/member-name';
import { oneLine } from '../../shared/plain-text';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { isActive } from '../../shared/task-status';
import { taskHref } from '../app/router';
import { useAll, useOpenTasks, useRead } from '../data/use-read';
import { IfCleared, RoleButton } from '../operations/by-role';
import { Outcome } from '../operations/outcome';
import { useOperation } from '../operations/use-operation';
import { ConnectNotice } from '../settings/connect-notice';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { TaskRows, WaitingMarks } from './task-rows';
import { Throughput } from './throughput';
import { UsageLimits } from './usage-limits';

const MOST_ROWS = 8;

export function HomePage(): JSX.Element {
  const open = useOpenTasks();
  const ended = useRead('lazy/tasks/ended', {}).value?.items;
  const waiting = useAll('lazy/tasks/reviewQueue', {}).value;
  return (
    <Page title="Home">
      <ConnectNotice />
      <Loaded reading={open}>
        {(tasks) =>
          tasks.length === 0 && ended?.length === 0 ? (
            <Empty icon={Sparkles} title="No tasks yet">
              Write one, and an agent works on it on a branch of its own.
              <IfCleared needs="lazy/tasks/create">
                <a class="button primary" href="/tasks/new">
                  Write the first task
                </a>
              </IfCleared>
            </Empty>
          ) : (
            <div class="home-columns">
              <div class="stack">
                <Section
                  title="Needs you"
                  none="Nothing is waiting for you."
                  all="/review"
                  tasks={waiting?.toSorted((one, other) => other.since.localeCompare(one.since))}
                  marks={(task) => <WaitingMarks task={task} />}
                />
                <Section
                  title="Running"
                  none="No agent is at work."
                  all="/tasks?show=working"
                  tasks={tasks.filter(isActive)}
                />
                <MergeQueue />
                <Section
                  title="Backlog"
                  none="The backlog is empty."
                  all="/tasks?show=backlog"
                  tasks={tasks.filter(({ status }) => status === 'backlog')}
                />
              </div>
              <div class="stack">
                <UsageLimits />
                <Throughput version={tasks.map(({ code, status }) => `${code} ${status}`).join()} />
                <Section
                  title="Ended lately"
                  none="No task has ended yet."
                  all="/tasks?show=ended"
                  tasks={ended}
                />
              </div>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

interface SectionProps<Task> {
  title: string;
  none: string;
  /** The page with all of them. */
  all: string;
  tasks: Task[] | undefined;
  marks?: (task: Task) => ComponentChildren;
}

function Section<Task extends TaskSummary>({
  title,
  none,
  all,
  tasks,
  marks,
}: SectionProps<Task>): JSX.Element {
  return (
    <section class="stack tight" aria-label={title}>
      <div class="page-header">
        <h2>{title}</h2>
        {tasks && tasks.length > MOST_ROWS && <a href={all}>See all</a>}
      </div>
      {tasks?.length === 0 && <p class="panel muted">{none}</p>}
      {tasks && tasks.length > 0 && <TaskRows tasks={tasks.slice(0, MOST_ROWS)} marks={marks} />}
    </section>
  );
}

function MergeQueue(): JSX.Element | null {
  const entries = useRead('lazy/queue/list', {}).value?.entries ?? [];
  const [operation] = useOperation();
  if (entries.length === 0) return null;
  return (
    <section class="stack tight" aria-label="Merge queue">
      <h2>Merge queue</h2>
      <ul class="rows">
        {entries.map(({ task, goal, target, place, stage, isRemovable, acceptedBy }) => (
          <li key={task} class="row">
            <div class="grow">
              <a class="row-title" href={taskHref(task)}>
                {oneLine(goal)}
              </a>
              <div class="row-facts">
                Number {place} for {target}
                {memberOrBuilder(acceptedBy) !== null &&
                  `, accepted${byMember(memberOrBuilder(acceptedBy))}`}
              </div>
            </div>
            <span class="badge done">{stage}</span>
            {isRemovable && (
              <RoleButton
                needs="lazy/queue/remove"
                look="small"
                onClick={() => operation.run('lazy/queue/remove', { task })}
              >
                Take out
              </RoleButton>
            )}
          </li>
        ))}
      </ul>
      <Outcome operation={operation} />
    </section>
  );
}
