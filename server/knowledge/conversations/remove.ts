import { rm } from 'node:fs/promises';
import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import type { ProjectLayout } from '../../home/layout';
import type { Store } from '../../store/store';
import { findKept } from './read';

export async function removeConversation(
  { store, layout }: { store: Store; layout: ProjectLayout },
  { id }: Params<'lazy/conversations/remove'>,
): Promise<Result<'lazy/conversations/remove'>> {
  const conversation = findKept(store, id);
  if (conversation.endedAt === null) {
    throw new Refusal('conversation_open', `Conversation ${id} is open in a terminal.`, {
      next: 'Leave it there with /exit, then remove it.',
    });
  }
  // The record goes first, so that nobody can resume it while its session is being deleted.
  store.conversations.erase(conversation);
  await rm(layout.builderFolder(id), { recursive: true, force: true });
  return { id };
}
