import { builderId } from '../../../shared/owner';
import type { ConfigFile } from '../../config/config-file';
import { capture } from './capture';
import type { OpenBuilders } from './open-builders';
import { clearRoom, inBuilderRoom, type RoomCollaborators } from './room';

export interface RecoveryCollaborators extends RoomCollaborators {
  configFile: ConfigFile;
  openBuilders: OpenBuilders;
}

/** Stores and ends the builders' conversations that the last daemon did not see to their end. */
export async function recoverBuilders(
  collaborators: RecoveryCollaborators,
  signal: AbortSignal,
): Promise<void> {
  const { store, openBuilders, log } = collaborators;
  for (const { id } of store.conversations.openWithoutTask('builder')) {
    if (signal.aborted) return;
    openBuilders.set(builderId(id), 'waiting');
    await captureAfterwards(collaborators, id, signal)
      // It stays open, so a resume or the next daemon tries again.
      .catch((error: unknown) => log.error(`Conversation ${id} could not be read`, error))
      .finally(() => openBuilders.delete(builderId(id)));
  }
}

/** For one whose environment is gone. The host never reads a home that an agent could write. */
export async function captureAfterwards(
  collaborators: RecoveryCollaborators,
  conversation: number,
  signal: AbortSignal,
): Promise<void> {
  const { store, configFile } = collaborators;
  if (store.conversations.find(conversation)?.setting.earlier !== undefined) {
    const config = configFile.require();
    const occasion = { conversation, config, signal, progress: () => undefined };
    await inBuilderRoom(collaborators, occasion, ({ environment }) =>
      capture(store, conversation, config, environment),
    );
  }
  await endConversation(collaborators, conversation);
}

/** Says whether there is anything to resume. */
export async function endConversation(
  collaborators: RoomCollaborators,
  id: number,
): Promise<boolean> {
  const { conversations } = collaborators.store;
  conversations.end(id);
  const isKept = (conversations.find(id)?.title ?? null) !== null;
  if (!isKept) await clearRoom(collaborators, id, 'all');
  return isKept;
}
