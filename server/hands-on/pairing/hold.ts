import { type Actor, type Call, SYSTEM } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { taskLane } from '../../../shared/jobs';
import { Refusal } from '../../../shared/refusal';
import type { Conversation, Setting } from '../../store/conversation-table';
import type { Task } from '../../store/task-table';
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
export function withTaskHeld<T>(
  collaborators: HoldCollaborators,
  id: TaskId,
  meeting: Meeting,
  { actor, signal }: Pick<Call, 'actor' | 'signal'>,
  meet: (hold: Hold) => Promise<T>,
): Promise<T> {
  const { store, queue, meetings } = collaborators;
  const lane = taskLane(id);
  function freeTask(): Task {
    const task = store.tasks.get(id);
    const problem = whyNoMeeting(collaborators, task, meeting);
    if (problem !== null) throw Refusal.from(problem);
    return task;
  }

  function open(setting: Setting): Conversation {
    return store.transaction(() => {
      // Feedback may have been sent while the container started.
      freeTask();
      return openConversation(
        collaborators,
        id,
        meeting === 'chat' ? 'chat' : 'pair',
        actor,
        setting,
      );
    });
  }

  return new Promise((resolve, reject: (reason: Error) => void) => {
    // Another meeting may take the lane first, and keep it for hours.
    const stopListening = store.onChange((changes) => {
      if (!changes.some((change) => change.area === 'task' && change.task === id)) return;
      const problem = whyNoMeeting(collaborators, store.tasks.get(id), meeting);
      if (problem !== null) giveUp(Refusal.from(problem));
    });
    let hasGivenUp = false;
    function giveUp(refusal: Refusal): void {
      hasGivenUp = true;
      stopListening();
      reject(refusal);
    }
    queue
      .hold(lane, async () => {
        stopListening();
        if (hasGivenUp) return;
        signal.throwIfAborted();
        const task = freeTask();
        resolve(await meetings.run(id, (stopped) => meet({ task, stopped, open })));
      })
      .catch(reject);
  });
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
