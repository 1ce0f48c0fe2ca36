import { ListTodo, X } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { ENDED, isActive, awaitsPerson } from '../../shared/task-status';
import { withQuery } from '../app/router';
import { useAddress, useServices } from '../app/services';
import { useOpenTasks } from '../data/use-read';
import { IfCleared } from '../operations/by-role';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { FilterLinks, useFilter } from '../ui/filter-links';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { TaskRows } from './task-rows';
import { hasWords, useEnded } from './task-search';

export const FILTERS = {
  open: 'Open',
  blocked: 'Needs you',
  working: 'Running',
  interrupted: 'Interrupted',
  submitted: 'Submitted',
  backlog: 'Backlog',
  ended: 'Ended',
  all: 'All',
};
const PAGE = 100;

export function TasksPage(): JSX.Element {
  const { router } = useServices();
  const address = useAddress();
  const filter = useFilter('show', FILTERS);
  const [text, tag] = [address.query.get('q') ?? '', address.query.get('tag')];
  const [count, setCount] = useState(PAGE);
  const open = useOpenTasks();
  const wantsEnded = filter === 'ended' || filter === 'all';
  const ended = useEnded(
    wantsEnded ? (text !== '' || tag !== null ? Infinity : count + 1) : null,
    open.value?.map(({ id }) => id).join(),
  );
  return (
    <Page
      title="Tasks"
      actions={
        <IfCleared needs="lazy/tasks/link">
          <a class="button" href="/tasks/link">
            Link a branch
          </a>
        </IfCleared>
      }
    >
      <div class="page-header">
        <FilterLinks label="Status" name="show" choices={FILTERS} />
        <div class="row">
          {tag !== null && (
            <Button
              look="small"
              icon={X}
              label={`Stop filtering by #${tag}`}
              onClick={() => router.go(withQuery(address, { tag: null }))}
            >
              #{tag}
            </Button>
          )}
          <input
            type="search"
            aria-label="Filter by goal, code or tag"
            placeholder="Goal, code or #tag"
            value={text}
            onInput={({ currentTarget }) =>
              router.replace(withQuery(address, { q: currentTarget.value || null }))
            }
          />
        </div>
      </div>
      <Loaded reading={wantsEnded ? ended : open}>
        {() => {
          const tasks = [...(open.value ?? []).toReversed(), ...(ended.value ?? [])].filter(
            (task) =>
              passes(filter, task) &&
              hasWords(task, text) &&
              (tag === null || task.tags.includes(tag)),
          );
          if (tasks.length === 0) {
            return (
              <Empty
                icon={ListTodo}
                title={
                  filter === 'open' && text === '' && tag === null
                    ? 'No open tasks'
                    : 'No task matches'
                }
              >
                <a href="/tasks/new">Write a task</a>
              </Empty>
            );
          }
          return (
            <>
              <TaskRows tasks={tasks.slice(0, count)} />
              {tasks.length > count && (
                <Button onClick={() => setCount(count + PAGE)}>Show more</Button>
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

function passes(filter: keyof typeof FILTERS, task: TaskSummary): boolean {
  if (filter === 'blocked') return awaitsPerson(task);
  if (filter === 'working') return isActive(task);
  if (filter === 'ended') return ENDED.includes(task.status);
  return filter === 'open' || filter === 'all' || task.status === filter;
}
