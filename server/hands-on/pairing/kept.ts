import { randomUUID } from 'node:crypto';
import type { Call } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { summaryOf } from '../../../shared/summary-line';
import { resolveProfile } from '../../agents/profiles';
import type { ConfigFile } from '../../config/config-file';
import { DEFAULT_PROFILE } from '../../config/schema';
import { type Conversation, conversationNotFound } from '../../store/conversation-table';
import type { Store } from '../../store/store';
import { readConversation } from './hear';
import { programsOnHost } from './run-program';

/** A pairing in the person's own checkout. It holds nothing, and lazy only keeps what is said. */
export function beginWithoutTask(
  { store, configFile }: { store: Store; configFile: ConfigFile },
  { folder, variables }: Params<'lazy/pairing/begin'>,
  { actor }: Call,
): Result<'lazy/pairing/begin'> {
  const config = configFile.require();
  const profile = [null, DEFAULT_PROFILE]
    .map((agent) => resolveProfile(config, { agent, type: 'task' }))
    .find(({ harness }) => harness.interactive?.onHost !== undefined);
  if (profile?.harness.interactive?.onHost === undefined) {
    throw new Refusal('not_interactive', "The project's agent has no interactive mode.", {
      next: 'Set agent.agent_id in lazy.toml to a profile on the claude-code harness.',
    });
  }
  const session = randomUUID();
  const setting = {
    ...{ agent: profile.name, harness: profile.harnessName, model: null, effort: null },
    ...{ since: Date.now(), session, host: { folder, variables }, commitBefore: null },
  };
  const { id } = store.conversations.open({ task: null, kind: 'pair', actor, setting });
  const command = profile.harness.interactive.onHost({ session, briefing: null, folder });
  return { conversation: id, task: null, command, folder };
}

/** Says whether anything was said. */
export async function keepConversation(store: Store, conversation: Conversation): Promise<boolean> {
  const run = programsOnHost(conversation.setting.host?.variables ?? {});
  const { messages, usage } = await readConversation(conversation, run);
  const [first] = messages;
  // The person's own copy may have gone since this was last read.
  if (first === undefined && conversation.title !== null) return true;
  const title = first === undefined ? null : summaryOf(first.text);
  store.conversations.keep(conversation.id, title, messages, usage);
  return title !== null;
}

/** Stores what has been said in those that the last daemon did not see to their end. */
export async function keepOpenConversations(store: Store): Promise<void> {
  await Promise.all(
    store.conversations.openWithoutTask().map((each) => keepConversation(store, each)),
  );
}

export function findConversation(store: Store, id: number): Conversation {
  const conversation = store.conversations.find(id);
  if (conversation === null) throw conversationNotFound(id);
  return conversation;
}
