import type { Call } from '../../shared/call';
import { taskLane } from '../../shared/jobs';
import { Refusal } from '../../shared/refusal';
import type { ConfigFile } from '../config/config-file';
import type { JobQueue } from '../jobs/queue';
import type { Credentials } from '../proxy/credentials';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { type AgentChoice, applyChoice } from '../tasks/agent-choice';
import { findTaskTo } from '../tasks/find-task';
import { planTurn } from './turn-plan';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  configFile: ConfigFile;
  credentials: Credentials;
}

/** Start, unblock and resume: each queues a turn, and answers once its agent has launched. */
export async function requestTurn(
  collaborators: Collaborators,
  action: 'start' | 'unblock' | 'resume',
  params: AgentChoice & { task: string; message?: string },
  call: Call,
): Promise<Task> {
  const { store } = collaborators;
  const task = findTaskTo(store, action, params.task);
  if (params.message === undefined) return queueTurn(collaborators, task, params, call);

  store.feedback.queue(task.id, params.message, call.actor);
  try {
    return await queueTurn(collaborators, task, params, call);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const kept = `Your feedback is saved, and goes with the next turn ("lazy resume ${task.code}").`;
    throw new Refusal(error.code, error.message, {
      ...error.remedy,
      next: `${error.remedy.next} ${kept}`,
    });
  }
}

async function queueTurn(
  collaborators: Collaborators,
  task: Task,
  choice: AgentChoice,
  call: Call,
): Promise<Task> {
  const { store, queue, configFile } = collaborators;
  const chosen = applyChoice(configFile.require(), task, choice);
  planTurn(collaborators, { ...task, ...chosen });
  for (const message of configFile.read().warnings) call.progress({ kind: 'notice', message });

  const { actor } = call;
  const job = store.transaction(() => {
    store.requests.claim(call);
    // This turn takes the place of one that is waiting. None is running, so nothing winds down.
    void queue.cancel(task.id, 'turn');
    const fields = { ...chosen, problem: null, stopReason: null };
    store.tasks.transition(task.id, 'working', { actor }, fields);
    return queue.enqueue({
      kind: 'turn',
      task: task.id,
      lane: taskLane(task.id),
      payload: {},
      actor,
    });
  });
  await queue.follow(job, call.progress);
  return store.tasks.get(task.id);
}
