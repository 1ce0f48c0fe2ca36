import { type Call, SYSTEM } from '../../../shared/call';
import { NEW_ROUND, taskLane } from '../../../shared/jobs';
import type { Params } from '../../../shared/protocol/methods';
import { type Problem, Refusal } from '../../../shared/refusal';
import type { Repository } from '../../git/repository';
import type { JobQueue } from '../../jobs/queue';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { reportUnstarted, waitFor } from '../../tasks/after';
import { applyChoiceOrParents } from '../../tasks/agent-choice';
import { awaitedMerges } from '../../tasks/awaited-merges';
import { createTask } from '../../tasks/create';
import { findTask, findTaskTo } from '../../tasks/find-task';
import { chargeTo } from '../../tasks/payer';
import { revertOf } from '../../tasks/reverted';
import { lineOf, parentOf, placeOf } from '../../tasks/tree';
import { requestTurn } from '../../turns/request-turn';
import { whyUnpaid } from '../../turns/turn-plan';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  repository: Repository;
}

/** What a task that is to build on another's work can do now. */
type Readiness =
  | { step: 'start' }
  | { step: 'wait'; task: Task }
  | { step: 'refuse'; problem: Problem };

/** Queues the first turn of each task that waits for `landed`. Repeatable; it awaits no launch. */
export async function startDependents(collaborators: Collaborators, landed: Task): Promise<void> {
  const { store, queue } = collaborators;
  for (const dependent of store.tasks.dependents(landed.code)) {
    const next = await readiness(collaborators, dependent, landed);
    store.transaction(() => {
      const task = store.tasks.get(dependent.id);
      // A person may have started, stopped or closed it meanwhile.
      if (task.afterTask !== landed.code) return;
      try {
        if (next.step === 'refuse') throw Refusal.from(next.problem);
        if (next.step === 'wait') return void waitFor(store, task, next.task);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return reportUnstarted(collaborators, task, error.toProblem());
      }
      const by = { actor: SYSTEM, reason: `${landed.code} has landed` };
      store.tasks.transition(task.id, 'working', by, { problem: null });
      queue.enqueue({
        kind: 'turn',
        task: task.id,
        lane: taskLane(task.id),
        payload: { errand: 'go_on', round: NEW_ROUND, failures: {} },
        actor: SYSTEM,
        onBehalfOf: store.prompts.latest(task.id).actor,
      });
    });
  }
}

/** Starts a task: now, or once the work of `after` is where it starts from. */
export async function startTask(
  collaborators: Collaborators & Parameters<typeof requestTurn>[0],
  params: Params<'lazy/turns/start'>,
  call: Call,
): Promise<Task> {
  const { store, configFile } = collaborators;
  if (params.after === undefined) return requestTurn(collaborators, 'start', params, call);
  const awaited = findTask(store, params.after);
  const next = await readiness(collaborators, findTaskTo(store, 'start', params.task), awaited);
  if (next.step === 'refuse') throw Refusal.from(next.problem);
  if (next.step === 'start') return requestTurn(collaborators, 'start', params, call);
  // Its follow-through may have looked for dependents by now.
  if (store.tasks.get(next.task.id).status === 'complete') {
    return startTask(collaborators, params, call);
  }

  return store.transaction(() => {
    const task = findTaskTo(store, 'start', params.task);
    const config = configFile.require();
    const chosen = applyChoiceOrParents(store, config, task, params);
    const unpaid = whyUnpaid(collaborators, { ...task, ...chosen }, call.actor);
    if (unpaid !== null) throw Refusal.from(unpaid);
    store.requests.claim(call);
    chargeTo(store, task.id, call.actor);
    store.tasks.update(task.id, { ...chosen, reviewMode: params.review });
    return waitFor(store, task, store.tasks.get(next.task.id));
  });
}

/** Creates a task. One that is to follow a task that has landed is started as well. */
export async function createAndFollow(
  collaborators: Parameters<typeof startTask>[0],
  params: Params<'lazy/tasks/create'>,
  call: Call,
): Promise<Task> {
  const task = await createTask(collaborators, params, call);
  const { after } = params;
  if (after === undefined) return task;
  try {
    const unpaid = whyUnpaid(collaborators, task, call.actor);
    if (unpaid !== null) throw Refusal.from(unpaid);
    if (task.afterTask !== null) return task;
    return await startTask(collaborators, { task: task.code, after }, call);
  } catch (error) {
    const { status } = collaborators.store.tasks.get(task.id);
    if (!(error instanceof Refusal) || status !== 'backlog') throw error;
    // The task stands, so the call has not failed.
    reportUnstarted(collaborators, task, error.toProblem());
    return collaborators.store.tasks.get(task.id);
  }
}

export async function readiness(
  collaborators: Collaborators,
  task: Task,
  { id }: Task,
): Promise<Readiness> {
  const { store, repository } = collaborators;
  const awaited = store.tasks.get(id);
  if (awaited.status !== 'complete') return { step: 'wait', task: awaited };
  if (revertOf(store, awaited) !== null) return { step: 'refuse', problem: reverted(awaited) };
  const { parent, target } = placeOf(store, task);
  const squash = store.accepts.lastLanded(id)?.squash ?? null;
  const onRemote = awaitedMerges(store, { target, base: null }).commits;
  if (squash !== null && onRemote.includes(squash)) return { step: 'start' };
  // A start is from this tip, or from one on the remote that contains it.
  const tip = await repository.branchTip(target);
  if (squash === null || (tip !== null && (await repository.isAncestor(squash, tip)))) {
    return { step: 'start' };
  }
  // A subtask's work goes on up with its parent.
  const carrier = parentOf(store, awaited);
  const isBelowCarrier = lineOf(store, task).some((above) => above.id === carrier?.id);
  if (carrier !== null && (carrier.status === 'complete' || !isBelowCarrier)) {
    return readiness(collaborators, task, carrier);
  }
  return { step: 'refuse', problem: elsewhere(task.code, { parent, target }, awaited) };
}

function elsewhere(
  code: string,
  { parent, target }: Pick<Task, 'parent' | 'target'>,
  awaited: Task,
): Problem {
  return {
    code: 'after_elsewhere',
    message: `${awaited.code} has landed on ${awaited.target}, but ${code} would start from ${target}, which lacks that work.`,
    remedy:
      parent === null
        ? {
            next: `Bring the work into ${target}, then start ${code}.`,
            command: `lazy start ${code}`,
          }
        : {
            next: `Sync ${parent}, then run "lazy start ${code}".`,
            command: `lazy sync ${parent}`,
          },
  };
}

function reverted({ code }: Task): Problem {
  return {
    code: 'after_reverted',
    message: `${code} has been reverted, so its work is not there to build on.`,
    remedy: { next: 'Reopen it, and wait for it again.', command: `lazy reopen ${code}` },
  };
}
