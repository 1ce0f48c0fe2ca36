import { type Call, isPerson } from '../../shared/call';
import type { Errand } from '../../shared/jobs';
import { Refusal } from '../../shared/refusal';
import { ENDED } from '../../shared/task-status';
import type { ReviewMode } from '../../shared/turn';
import type { ConfigFile } from '../config/config-file';
import type { JobQueue } from '../jobs/queue';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { type AgentChoice, applyChoice, applyChoiceOrParents } from '../tasks/agent-choice';
import { requireTurnLeft } from '../tasks/clusters/turn-caps';
import { findTask, findTaskTo } from '../tasks/find-task';
import { chargeTo, payerFor } from '../tasks/payer';
import { isOnlySyncing } from '../tasks/pending-merge';
import type { Admission } from '../usage/limits/admission';
import { type AgentJob, heldJobOf } from '../usage/limits/agent-jobs';
import type { Payers } from '../usage/payers/payers';
import { enqueueTurn } from './enqueue-turn';
import { planTurn } from './turn-plan';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  admission: Admission;
  configFile: ConfigFile;
  payers: Payers;
}

type Action = 'start' | 'unblock' | 'resume';

/** Start, unblock and resume: each queues a turn, and answers once it has launched or is waiting. */
export async function requestTurn(
  collaborators: Collaborators,
  action: Action,
  params: AgentChoice & { task: string; message?: string },
  call: Call,
): Promise<Task> {
  const { store, configFile } = collaborators;
  const task = findTask(store, params.task);
  const errand = errandOf(store, task, action);
  // A sync that nobody asked for gives way: this turn is told of the merge, and finishes it.
  const ready = (): Task =>
    action !== 'start' && isOnlySyncing(store, task)
      ? store.tasks.get(task.id)
      : findTaskTo(store, action, task.code);
  // Before the feedback is kept, or it would ride the turn that a person asks for next.
  if (!ENDED.includes(task.status)) requireTurnLeft(collaborators, task, errand, call.actor);
  const hasAgent = task.status !== 'backlog' && !ENDED.includes(task.status);
  if (params.message === undefined || !hasAgent) {
    return queueTurn(collaborators, ready(), { action, errand }, params, call);
  }

  store.feedback.queue(task.id, params.message, call.actor);
  try {
    // The choice is kept with the words, so that the turn that carries them honours it.
    store.tasks.update(task.id, applyChoice(configFile.read().config, task, params));
    return await queueTurn(collaborators, ready(), { action, errand }, params, call);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const kept = `Your feedback is saved, and goes with the next turn ("lazy resume ${task.code}").`;
    throw new Refusal(error.code, error.message, {
      ...error.remedy,
      next: `${error.remedy.next} ${kept}`,
    });
  }
}

function errandOf(store: Store, task: Task, action: Action): Errand {
  if (action === 'unblock') return 'unblock';
  const hasOnlyMerge =
    store.syncs.unfinishedMerge(task.id) !== null &&
    store.feedback.queued(task.id).length === 0 &&
    !isOnlySyncing(store, task);
  return hasOnlyMerge ? 'sync' : 'go_on';
}

async function queueTurn(
  collaborators: Collaborators,
  task: Task,
  { action, errand }: { action: Action; errand: Errand },
  choice: AgentChoice & { review?: ReviewMode | undefined },
  call: Call,
): Promise<Task> {
  const { store, queue, admission, configFile } = collaborators;
  const config = configFile.require();
  // The parent may have had no agent yet when the task was made.
  const chosen = applyChoiceOrParents(store, config, task, choice);
  const payer = payerFor(store, task.id, call.actor);
  planTurn(collaborators, { ...task, ...chosen }, payer);
  for (const message of configFile.read().warnings) call.progress({ kind: 'notice', message });

  const { actor } = call;
  const isTry = action === 'resume' || task.problem?.code === 'usage_limit';
  const ignoresPause =
    (isTry && isPerson(actor) && admission.isPaused({ ...task, ...chosen }, payer)) || undefined;
  const held = action === 'resume' ? heldJobOf(store, task) : null;
  const job = store.transaction(() => {
    store.requests.claim(call);
    const fields = { ...chosen, reviewMode: choice.review };
    // A reminder or a review would go without the feedback that a refused unblock has left.
    const hasFeedback = store.feedback.queued(task.id).length > 0;
    if (held === null || 'hasLaunched' in held.payload || hasFeedback) {
      return enqueueTurn(collaborators, task, errand, { actor }, fields, { ignoresPause });
    }
    store.tasks.update(task.id, fields);
    chargeTo(store, task.id, actor);
    return tryAgain(queue, held, ignoresPause);
  });
  if (queue.has(task.id, 'ask') || (held === null && queue.has(task.id, 'review'))) {
    call.progress({
      kind: 'step',
      step: 'queue',
      message: 'Waiting for the agent to answer first',
    });
  }
  await queue.follow(job, call);
  return store.tasks.get(task.id);
}

/** What has yet to launch keeps its errand: a nudge or a review is not replaced by more work. */
function tryAgain(queue: JobQueue, { id, payload }: AgentJob, ignoresPause?: boolean): number {
  const amended = payload.round && { ...payload, round: { ...payload.round, ignoresPause } };
  queue.reschedule(id, { notBefore: 0, waitingFor: null, payload: amended ?? payload });
  return id;
}
