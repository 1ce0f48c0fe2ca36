import { SYSTEM } from '../../../shared/call';
import type { CommitId, RepoPath, TaskId } from '../../../shared/ids';
import { counted, oneLine } from '../../../shared/plain-text';
import { someNames } from '../../../shared/some-names';
import { restingStatus } from '../../../shared/task-status';
import type { Heard } from '../../agents/interactive';
import { withinReplyLimit } from '../../agents/reply-buffer';
import type { JobQueue } from '../../jobs/queue';
import type { Conversation } from '../../store/conversation-table';
import type { Job } from '../../store/job-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { unfinishedMerge } from '../../tasks/end-merge';
import { payerOf } from '../../tasks/payer';
import { pendingMergeProblem, startWaitingSyncs } from '../../tasks/pending-merge';
import { uncommittedFiles } from '../../tasks/uncommitted';
import { removeFolder } from '../../workspace/folder';
import { catchUp, type CatchUpCollaborators } from '../commits/catch-up';
import { memberFolder } from '../members/homes';
import { hearAfterwards, type HearCollaborators, type Hearing } from './hear';
import { sidesOf } from './wording';

export type RecordCollaborators = HearCollaborators &
  CatchUpCollaborators &
  Parameters<typeof unfinishedMerge>[0] & { queue: JobQueue };

const SILENCE: Heard = { messages: [], isCut: false, usage: null, model: null, session: null };

interface Ending {
  /** Null if it has yet to be read. */
  heard: Heard | null;
  /** What cut it short. */
  cause: string | null;
}

interface Work {
  head: CommitId | null;
  uncommitted: RepoPath[];
}

/** Ends a conversation that a crash, or a failure to record it, has left open. */
export async function conversationJob(
  collaborators: RecordCollaborators,
  { id, task, payload }: Job<'conversation'>,
): Promise<void> {
  const conversation = collaborators.store.conversations.find(payload.conversation);
  if (conversation?.endedAt === null) {
    const cause = 'The daemon stopped during the conversation.';
    await recordConversation(collaborators, task, conversation, { heard: null, cause });
  }
  // After a crash, a member's home is kept until it has been read.
  const isLast = !collaborators.store.jobs.idsOf(task, 'conversation').some((other) => other > id);
  if (conversation?.setting.isInMemberHome === true && isLast) {
    await removeFolder(memberFolder(collaborators.layout, task));
  }
}

/**
 * Makes one turn of a conversation, unless nothing came of it, and unlocks its task. The caller
 * holds the task's lane.
 */
export async function recordConversation(
  collaborators: RecordCollaborators,
  id: TaskId,
  conversation: Conversation,
  { heard, cause }: Ending,
): Promise<number | null> {
  const { store } = collaborators;
  const hearing = heard ?? (await hearAfterwards(collaborators, conversation, store.tasks.get(id)));
  const work = conversation.kind === 'pair' ? await lookAtWork(collaborators, id) : null;

  return store.transaction(() => {
    const turn = addTurn(store, store.tasks.get(id), conversation, { hearing, work, cause });
    const session = 'failure' in hearing ? null : hearing.session;
    const untold = turn === null ? null : untoldOf(conversation, session);
    store.conversations.close(conversation, { turn, untold });
    const task = store.tasks.update(id, { progress: null });
    if (work === null) return turn;

    const { agent, host, commitBefore } = conversation.setting;
    const status = restingStatus(task);
    store.tasks.transition(
      id,
      status,
      { actor: cause === null ? conversation.actor : SYSTEM, reason: cause ?? 'Pairing ended' },
      {
        ...(turn !== null && { problem: pendingMergeProblem(store, { ...task, status }) }),
        ...(host === null &&
          session !== null && {
            // The task may have been given to another agent meanwhile.
            agent: task.agent ?? agent,
            session: { id: session, agent },
          }),
        // In a container lazy_commit has seen to this.
        ...(host !== null && task.head !== commitBefore && { finalNote: null }),
      },
    );
    startWaitingSyncs(collaborators, id);
    return turn;
  });
}

async function lookAtWork(collaborators: RecordCollaborators, id: TaskId): Promise<Work> {
  const { store, workspaceOf, log } = collaborators;
  const work: Work = { head: null, uncommitted: [] };
  try {
    work.head = await workspaceOf(store.tasks.get(id)).head();
    const task = store.tasks.update(id, { head: work.head ?? undefined });
    // This notices a merge that was finished with git.
    await unfinishedMerge(collaborators, task);
    work.uncommitted = await uncommittedFiles(collaborators, task);
  } catch (error) {
    // The words matter more, and the worktree is read again when it is next needed.
    log.error(`The worktree of task ${id} could not be read`, error);
  }
  await catchUp(collaborators, id);
  return work;
}

function addTurn(
  store: Store,
  task: Task,
  conversation: Conversation,
  ending: { hearing: Hearing; work: Work | null; cause: string | null },
): number | null {
  const { actor, setting, startedAt } = conversation;
  const kind = conversation.kind === 'chat' ? ('chat' as const) : ('pair' as const);
  const { hearing, work } = ending;
  const { agent, model, effort, commitBefore } = setting;
  const heard = 'failure' in hearing ? SILENCE : hearing;
  const commitAfter = work === null ? commitBefore : work.head;
  const isEmpty = hearing === heard && heard.messages.length === 0 && commitAfter === commitBefore;
  if (isEmpty || commitBefore === null) return null;

  const number = task.turnCount + 1;
  const promptVersion = store.prompts.latest(task.id).version;
  const turn = {
    ...{ task: task.id, number, kind, agent, model, effort, promptVersion, commitBefore },
    payer: payerOf(actor),
  };
  const sides = sidesOf(heard);
  const left = work?.uncommitted ?? [];
  const note =
    left.length === 0
      ? ''
      : `[${counted(left.length, 'file')} left uncommitted: ${someNames(left)}]`;
  const cause =
    'failure' in hearing
      ? `What was said could not be read from the agent's session: ${oneLine(hearing.failure)}`
      : ending.cause;
  store.turns.begin(turn, { actor, content: sides.human, at: startedAt });
  store.turns.end(turn, {
    ...{ cause, commitAfter, usage: heard.usage, model: heard.model },
    outcome: cause === null ? 'completed' : 'interrupted',
    reply: withinReplyLimit(`${sides.agent}\n\n${note}`.trim()),
  });
  store.tasks.update(task.id, { turnCount: number });
  return number;
}

function untoldOf({ kind, setting }: Conversation, session: string | null): Conversation['untold'] {
  if (kind === 'chat') return null;
  if (setting.host !== null) return 'conversation';
  // A new session was told the task in its system prompt, which a later turn replaces.
  return session === null || session === setting.session ? null : 'instructions';
}
