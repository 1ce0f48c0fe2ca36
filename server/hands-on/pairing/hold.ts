import { type Actor, type Call, SYSTEM } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { taskLane } from '../../../shared/jobs';
import { type Problem, Refusal } from '../../../shared/refusal';
import type { Conversation, Setting } from '../../store/conversation-table';
import type { Task } from '../../store/task-table';
import { holdTaskUnless } from '../../tasks/hold-task';
import type { Meetings } from './meetings';
import type { RecordCollaborators } from './record';
import { type Meeting, whyNoMeeting } from './rules';

export interface HoldCollaborators extends RecordCollaborators {
  meetings: Meetings;
}

export interface Hold {
  task: Task;
  /** Aborted by `lazy stop` and by a shutdown. */
  stopped: AbortSignal;
  /** Locks the task. Until then, giving up leaves no trace. */
  open: (setting: Setting) => Conversation;
}

/** Runs `meet` with the task's lane held, so that no job of the task runs underneath it. */
export async function withTaskHeld<T>(
  collaborators: HoldCollaborators,
  id: TaskId,
  meeting: Meeting,
  { actor, signal }: Pick<Call, 'actor' | 'signal'>,
  meet: (hold: Hold) => Promise<T>,
): Promise<T> {
  const { store, meetings } = collaborators;
  const whyNot = (task: Task): Problem | null => whyNoMeeting(collaborators, task, meeting);

  function open(setting: Setting): Conversation {
    return store.transaction(() => {
      // Feedback may have been sent while the container started.
      const problem = whyNot(store.tasks.get(id));
      if (problem !== null) throw Refusal.from(problem);
      const kind = meeting === 'chat' ? 'chat' : 'pair';
      return openConversation(collaborators, id, kind, actor, setting);
    });
  }

  const held = await holdTaskUnless(collaborators, id, whyNot, (task) => {
    signal.throwIfAborted();
    return meetings.run(id, (stopped) => meet({ task, stopped, open }));
  });
  if (held.kind === 'refused') throw Refusal.from(held.problem);
  return held.result;
}

/** The caller holds the task's lane. */
export function openConversation(
  { store, queue }: Pick<RecordCollaborators, 'store' | 'queue'>,
  id: TaskId,
  kind: 'pair' | 'chat',
  actor: Actor,
  setting: Setting,
): Conversation {
  return store.transaction(() => {
    const conversation = store.conversations.open({ task: id, kind, actor, setting });
    if (kind === 'pair') store.tasks.transition(id, 'pairing', { actor });
    // It waits behind the hold, and finds work to do only if the hold did not record the end.
    const payload = { conversation: conversation.id };
    queue.enqueue({ kind: 'conversation', task: id, lane: taskLane(id), payload, actor: SYSTEM });
    return conversation;
  });
}
