import './conversations.css';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { CUT_NOTICE, speakersOf } from '../../shared/conversation-wording';
import { oneLine, plainText } from '../../shared/plain-text';
import type { Result } from '../../shared/protocol/methods';
import { usageText } from '../../shared/task-words';
import { useAddress, useServices } from '../app/services';
import { useRead } from '../data/use-read';
import { LinkedText } from '../markdown/linked-names';
import { Markdown } from '../markdown/markdown';
import { ActionDialog } from '../operations/action-dialog';
import { RoleButton } from '../operations/by-role';
import { CommandLine } from '../ui/command-line';
import { Loaded } from '../ui/loaded';
import { NotFound } from '../ui/not-found';
import { Page } from '../ui/page';
import { ConversationFacts } from './conversation-facts';

const PAGE = 100;

type Conversation = Result<'lazy/conversations/get'>;

/** `#message-N` chooses the page of messages that holds that one. */
export function ConversationPage({ name }: { name: string }): JSX.Element {
  const { fragment } = useAddress();
  const wanted = Number(/^message-(\d{1,9})$/.exec(fragment)?.[1] ?? -1);
  const from = Math.max(0, Math.floor(wanted / PAGE) * PAGE);
  const isNumber = /^[1-9]\d{0,14}$/.test(name);
  const params = { id: Number(name), cursor: String(from), limit: PAGE };
  const reading = useRead('lazy/conversations/get', isNumber ? params : null);
  useEffect(() => {
    document.getElementById(`message-${wanted}`)?.scrollIntoView();
  }, [wanted, reading.kind]);
  if (!isNumber) return <NotFound />;
  return (
    <Loaded reading={reading}>
      {(conversation) => (
        <Page title={oneLine(conversation.title)} isNarrow>
          <div class="row">
            <a href="/builders">All conversations</a>
            <ConversationFacts of={conversation} />
            <span class="muted small">{usageText(conversation.usage)}</span>
            <span class="grow" />
            {!conversation.isOpen && <Remove id={conversation.id} />}
          </div>
          {conversation.resume !== null && (
            <div class="row">
              Go on with it: <CommandLine command={conversation.resume} />
            </div>
          )}
          {conversation.isCut && from === 0 && <p class="callout warn">{CUT_NOTICE}</p>}
          {from > 0 && <a href={`#message-${from - 1}`}>Earlier messages</a>}
          <Messages conversation={conversation} from={from} wanted={wanted} />
          {conversation.next !== null && <a href={`#message-${from + PAGE}`}>Later messages</a>}
        </Page>
      )}
    </Loaded>
  );
}

function Remove({ id }: { id: number }): JSX.Element {
  const { router } = useServices();
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <RoleButton needs="lazy/conversations/remove" look="danger" onClick={() => setAsking(true)}>
        Remove…
      </RoleButton>
      {isAsking && (
        <ActionDialog
          title={`Remove conversation ${id}`}
          submit="Remove"
          look="danger"
          method="lazy/conversations/remove"
          params={{ id }}
          onClose={() => setAsking(false)}
          onDone={() => router.replace('/builders')}
        >
          <p>No person or agent can read, search or resume it afterwards. This cannot be undone.</p>
        </ActionDialog>
      )}
    </>
  );
}

function Messages(props: {
  conversation: Conversation;
  from: number;
  wanted: number;
}): JSX.Element {
  const { conversation, from, wanted } = props;
  const names = speakersOf(conversation);
  return (
    <>
      {conversation.messages.map(({ role, text }, index) => (
        <article
          key={from + index}
          id={`message-${from + index}`}
          class={`panel stack tight said said-by-${role}`}
          aria-label={names[role]}
          aria-current={from + index === wanted ? 'location' : undefined}
        >
          <a class="small muted said-speaker" href={`#message-${from + index}`}>
            {names[role]}
          </a>
          {role === 'agent' ? (
            <Markdown text={text} />
          ) : (
            <p>
              <LinkedText text={plainText(text)} />
            </p>
          )}
        </article>
      ))}
    </>
  );
}
