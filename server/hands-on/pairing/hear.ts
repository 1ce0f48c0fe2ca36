import { messageOf } from '../../../shared/refusal';
import type { Heard, Interactive, RunProgram } from '../../agents/interactive';
import { resolveProfile } from '../../agents/profiles';
import { HARNESS_NAMES, HARNESSES } from '../../agents/registry';
import type { ConfigFile } from '../../config/config-file';
import type { Log } from '../../home/log';
import type { Conversation } from '../../store/conversation-table';
import type { Task } from '../../store/task-table';
import { inReadingRoom, type ReadingRoomCollaborators } from '../../turns/reading-room';
import { hearFromMember } from '../members/saved-session';
import { programsIn, programsOnHost } from './run-program';

export interface HearCollaborators extends ReadingRoomCollaborators {
  configFile: ConfigFile;
  log: Log;
}

/** What was said, or why that could not be read. */
export type Hearing = Heard | { failure: string };

export function readConversation({ task, setting }: Conversation, run: RunProgram): Promise<Heard> {
  const { since, host, session } = setting;
  // The person may have other sessions in their own checkout, but not in a held worktree.
  const own = task === null ? { only: session ?? '' } : { beside: session ?? '' };
  return interactiveNamed(setting.harness).read(run, { since, sessions: host ? own : 'all' });
}

/** Reads a conversation whose environment, if it had one, is gone. */
export async function hearAfterwards(
  collaborators: HearCollaborators,
  conversation: Conversation,
  task: Task,
): Promise<Hearing> {
  const { host, agent, harness, isInMemberHome } = conversation.setting;
  try {
    if (host !== null) return await readConversation(conversation, programsOnHost(host.variables));
    const { config } = collaborators.configFile.read();
    const { env } = resolveProfile(config, { ...task, agent });
    const { forMember } = interactiveNamed(harness);
    if (isInMemberHome === true && forMember !== undefined) {
      const place = { ...collaborators, task: task.id, forMember, variables: env };
      return await hearFromMember(place, conversation.kind === 'chat' ? 'chat' : 'pair', (HOME) =>
        readConversation(conversation, programsOnHost({ HOME })),
      );
    }
    const { signal } = new AbortController();
    const context = { task, plan: { config }, signal, progress: () => undefined };
    return await inReadingRoom(collaborators, context, ({ environment }) =>
      readConversation(conversation, programsIn(environment, env)),
    );
  } catch (error) {
    collaborators.log.error(`A conversation with ${task.code} could not be read`, error);
    return { failure: messageOf(error) };
  }
}

function interactiveNamed(harness: string): Interactive {
  const name = HARNESS_NAMES.find((each) => each === harness);
  const interactive = name && HARNESSES[name].interactive;
  if (interactive === undefined) throw new Error(`The ${harness} harness keeps no conversations.`);
  return interactive;
}
