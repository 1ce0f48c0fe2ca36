import { Inbox } from 'lucide';
import type { JSX } from 'preact';
import { oneLine, plainText } from '../../shared/plain-text';
import { taskHref } from '../app/router';
import { useAll } from '../data/use-read';
import { LinkedText } from '../markdown/linked-names';
import { Outcome } from '../operations/outcome';
import { RemedyPanel } from '../operations/remedy-panel';
import { useOperation } from '../operations/use-operation';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { FilterLinks, useFilter } from '../ui/filter-links';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { Time } from '../ui/time';

const FILTERS = { unread: 'Unread', all: 'All' };

/** What lazy itself has to say. */
export function InboxPage(): JSX.Element {
  const filter = useFilter('show', FILTERS);
  const messages = useAll('lazy/messages/list', { filter });
  const [operation] = useOperation();
  const unread =
    messages.value?.filter(({ state }) => state === 'unread').map(({ id }) => id) ?? [];
  const markRead = (ids: number[]): unknown =>
    operation.run('lazy/messages/read', { ids: ids.slice(0, 1000) });
  return (
    <Page
      title="Inbox"
      actions={
        unread.length > 0 && <Button onClick={() => markRead(unread)}>Mark all as read</Button>
      }
    >
      <FilterLinks label="Messages" name="show" choices={FILTERS} />
      <Outcome operation={operation} />
      <Loaded reading={messages}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon={Inbox} title={filter === 'unread' ? 'No unread messages' : 'No messages'}>
              lazy writes here when something goes wrong while you are away.
            </Empty>
          ) : (
            <ul class="rows">
              {all.map((message) => (
                <li
                  key={message.id}
                  class={message.state === 'unread' ? 'stack tight unread' : 'stack tight'}
                >
                  <div class="row">
                    <h2 class="grow">{oneLine(message.title)}</h2>
                    {message.task !== null && (
                      <a class="mono" href={taskHref(message.task)}>
                        {message.task}
                      </a>
                    )}
                    <span class="muted small">
                      <Time at={message.at} />
                    </span>
                    {message.state === 'resolved' && <span class="badge good">resolved</span>}
                    {message.state === 'unread' && (
                      <Button look="small" onClick={() => markRead([message.id])}>
                        Mark as read
                      </Button>
                    )}
                  </div>
                  {message.state === 'resolved' ? (
                    <p class="muted">
                      <LinkedText text={plainText(message.message)} />
                    </p>
                  ) : (
                    <RemedyPanel
                      problem={message}
                      message={<LinkedText text={plainText(message.message)} />}
                    />
                  )}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Page>
  );
}
