import type { JSX } from 'preact';
import { KIND_TITLES } from '../../shared/conversation-wording';
import { counted } from '../../shared/plain-text';
import type { ConversationView } from '../../shared/protocol/conversations';
import { Time } from '../ui/time';

/** For a `.row`. */
export function ConversationFacts({ of }: { of: ConversationView }): JSX.Element {
  return (
    <>
      {of.isOpen && <span class="badge good">open</span>}
      <span class="badge">{KIND_TITLES[of.kind]}</span>
      <span class="muted small">
        {counted(of.messageCount, 'message')} · <Time at={of.saidAt} />
      </span>
    </>
  );
}
