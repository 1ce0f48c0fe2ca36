import { Flag } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { oneLine } from '../../shared/plain-text';
import type { RaisedBrief } from '../../shared/protocol/raised';
import { DECISION_WORDS } from '../../shared/raised';
import { taskHref, withQuery } from '../app/router';
import { useAddress, useServices } from '../app/services';
import { useAll, useRead } from '../data/use-read';
import { Markdown } from '../markdown/markdown';
import { TaskScope } from '../review/task-scope';
import { Checkbox } from '../ui/checkbox';
import { Empty } from '../ui/empty';
import { FilterLinks, useFilter } from '../ui/filter-links';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { StatusBadge } from '../ui/status-badge';
import { Time } from '../ui/time';
import { FlagBadge, FlagToggle } from './flag-toggle';
import { RaisedDecision } from './raised-decision';
import { RaisedExtras } from './raised-extras';

const KINDS = { all: 'All', blocking: 'Blocking', fyi: 'For information' };
const STATES = { open: 'Open', decided: 'Decided', all: 'Both' };
const TASKS = { any: 'Any task', open: 'Open tasks', ended: 'Ended tasks' };

/** What agents have raised across the project. */
export function RaisedPage(): JSX.Element {
  const { router } = useServices();
  const address = useAddress();
  const [kind, show, tasks] = [
    useFilter('kind', KINDS),
    useFilter('show', STATES),
    useFilter('tasks', TASKS),
  ];
  const recurringOnly = address.query.has('recurring');
  const rows = useAll('lazy/raised/queue', {
    show,
    recurringOnly,
    blocking: kind === 'all' ? undefined : kind === 'blocking',
    taskEnded: tasks === 'any' ? undefined : tasks === 'ended',
  });
  return (
    <Page title="Raised">
      <div class="page-header">
        <FilterLinks label="Kind" name="kind" choices={KINDS} />
        <FilterLinks label="State" name="show" choices={STATES} />
        <FilterLinks label="Tasks" name="tasks" choices={TASKS} />
        <Checkbox
          checked={recurringOnly}
          onChange={(isOn) => router.replace(withQuery(address, { recurring: isOn ? '1' : null }))}
        >
          Recurring only
        </Checkbox>
      </div>
      <Loaded reading={rows}>
        {(all) =>
          all.length === 0 ? (
            <Empty
              icon={Flag}
              title={address.query.size === 0 ? 'Nothing is open' : 'No item matches'}
            >
              Agents raise questions, and notes on work outside their task.
            </Empty>
          ) : (
            <ul class="rows">
              {all.map((row) => (
                <li key={row.id} class="row">
                  <Brief item={row}>
                    {row.recurring > 1 && (
                      <span class="badge accent">recurring ×{row.recurring}</span>
                    )}
                    {row.blockingInGroup !== null && row.blockingInGroup % row.recurring !== 0 && (
                      <span>
                        {row.blockingInGroup} of {row.recurring} blocking
                      </span>
                    )}
                    {row.decision && (
                      <span class="badge good">{DECISION_WORDS[row.decision.kind]}</span>
                    )}
                  </Brief>
                  {row.state === 'open' && <FlagToggle item={row} />}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Page>
  );
}

export function RaisedItemPage({ id }: { id: string }): JSX.Element {
  return (
    <Page title={`Raised item ${id}`} isNarrow>
      <Loaded reading={useRead('lazy/raised/get', { id })}>
        {(item) => (
          <TaskScope name={item.task}>
            <Standing item={item} />
            <Markdown text={item.content} />
            <RaisedExtras item={item} />
            <RaisedDecision item={item} now />
            {item.similar.length > 0 && (
              <section class="stack tight" aria-label="Similar items">
                <h2>Similar items</h2>
                <ul class="rows">
                  {item.similar.map((other) => (
                    <li key={other.id}>
                      <Brief item={other} />
                    </li>
                  ))}
                </ul>
              </section>
            )}
          </TaskScope>
        )}
      </Loaded>
    </Page>
  );
}

function Brief({
  item,
  children,
}: {
  item: RaisedBrief;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="grow">
      <a class="row-title" href={`/raised/${item.id}`}>
        {oneLine(item.excerpt)}
      </a>
      <Standing item={item}>{children}</Standing>
    </div>
  );
}

function Standing({
  item,
  children,
}: {
  item: Omit<RaisedBrief, 'excerpt'>;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="row-facts">
      <FlagBadge blocking={item.blocking} />
      <a class="mono" href={taskHref(item.task, 'raised')}>
        {item.task}
      </a>
      <StatusBadge status={item.taskStatus} />
      <Time at={item.at} />
      {children}
    </div>
  );
}
