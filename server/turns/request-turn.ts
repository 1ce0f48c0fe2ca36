import type { Call } from '../../shared/call';
import { type Errand, NEW_ROUND, taskLane } from '../../shared/jobs';
import { Refusal } from '../../shared/refusal';
import { ENDED } from '../../shared/task-status';
import type { ReviewMode } from '../../shared/turn';
import type { ConfigFile } from '../config/config-file';
import type { JobQueue } from '../jobs/queue';
import type { Credentials } from '../proxy/credentials';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { type AgentChoice, applyChoice } from '../tasks/agent-choice';
import { findTask, findTaskTo } from '../tasks/find-task';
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
  const { store, configFile } = collaborators;
  const task = findTask(store, params.task);
  const errand = action === 'unblock' ? 'unblock' : 'go_on';
  const hasAgent = task.status !== 'backlog' && !ENDED.includes(task.status);
  if (params.message === undefined || !hasAgent) {
    return queueTurn(collaborators, findTaskTo(store, action, task.code), errand, params, call);
  }

  store.feedback.queue(task.id, params.message, call.actor);
  try {
    // The choice is kept with the words, so that the turn that carries them honours it.
    store.tasks.update(task.id, applyChoice(configFile.read().config, task, params));
    return await queueTurn(
      collaborators,
      findTaskTo(store, action, task.code),
      errand,
      params,
      call,
    );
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
  errand: Errand,
  choice: AgentChoice & { review?: ReviewMode | undefined },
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
    // A stop that ended a turn has its reason on that turn. One between turns has it only here.
    const lastTurn = store.turns.lastWriting(task.id);
    const stoppedFor =
      task.stopReason && lastTurn?.outcome !== 'stopped' ? task.stopReason : undefined;
    const fields = { ...chosen, reviewMode: choice.review, problem: null, stopReason: null };
    store.tasks.transition(task.id, 'working', { actor }, fields);
    return queue.enqueue({
      kind: 'turn',
      task: task.id,
      lane: taskLane(task.id),
      payload: { errand, round: NEW_ROUND, failures: {}, stoppedFor },
      actor,
    });
  });
  if (queue.has(task.id, 'ask', 'review')) {
    call.progress({
      kind: 'step',
      step: 'queue',
      message: 'Waiting for the agent to answer first',
    });
  }
  await queue.follow(job, call);
  return store.tasks.get(task.id);
}
