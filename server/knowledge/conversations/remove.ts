import { type BuilderId, builderId } from '../../../shared/owner';
import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { entryAt } from '../../git/disk';
import type { ProjectLayout } from '../../home/layout';
import { conversationNotFound } from '../../store/conversation-table';
import type { Store } from '../../store/store';

interface Collaborators {
  store: Store;
  layout: ProjectLayout;
  /** Has a resumed one from the start, while the store still has it as ended. */
  openBuilders: ReadonlyMap<BuilderId, unknown>;
  /** Deletes a builder's home and checkout. */
  clearRoom: (conversation: number) => Promise<void>;
}

export async function removeConversation(
  { store, layout, openBuilders, clearRoom }: Collaborators,
  { id }: Params<'lazy/conversations/remove'>,
): Promise<Result<'lazy/conversations/remove'>> {
  // An earlier removal may have erased the record and failed on the folder.
  const hasFolder = (await entryAt(layout.builderFolder(id))) !== null;
  const conversation = store.conversations.find(id);
  if (conversation?.task !== null || (conversation.title === null && !hasFolder)) {
    throw conversationNotFound(id);
  }
  if (conversation.endedAt === null || openBuilders.has(builderId(id))) {
    throw new Refusal('conversation_open', `Conversation ${id} is open in a terminal.`, {
      next: 'Leave it there with /exit, then remove it.',
    });
  }
  // The record goes first, so that nobody can resume it while its session is being deleted.
  store.conversations.erase(conversation);
  await clearRoom(id);
  return { id };
}
