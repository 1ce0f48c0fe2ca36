import { type Actor, SYSTEM } from '../../../shared/call';
import { STEP_NAMES, type StepName, waitsFor } from '../../../shared/follow-through';
import { type Lane, taskLane } from '../../../shared/jobs';
import { OPEN } from '../../../shared/task-status';
import type { ConfigFile } from '../../config/config-file';
import { pushesOnAccept } from '../../config/schema';
import type { JobQueue } from '../../jobs/queue';
import type { Accept } from '../../store/accept-table';
import type { Step } from '../../store/step-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { declareWinner } from '../../tasks/rivals';

export interface PlanCollaborators {
  store: Store;
  queue: JobQueue;
  configFile: ConfigFile;
}

/** Call it in the transaction that records the landing. */
export function planFollowThrough(
  collaborators: PlanCollaborators,
  task: Task,
  accept: Accept,
): void {
  const { store, configFile } = collaborators;
  const { id, code, target, parent } = task;
  // First, since it hands the winner the tasks that waited for the others.
  const losers = declareWinner(store, task);
  const hasSubtasks = store.tasks.children(code).length > 0;
  // A merge by hand that lazy only noticed may be a trial, and is its maker's to publish.
  const wasAskedFor = accept.actor.kind !== 'system';
  const isOnForge = accept.request !== null;
  const mayPush = parent === null && wasAskedFor && !isOnForge;
  const applies: Partial<Record<StepName, boolean>> = {
    update_target: isOnForge && parent === null,
    update_parent: isOnForge && parent !== null,
    reparent: hasSubtasks,
    close_attempts: losers.length > 0,
    push: mayPush && pushesOnAccept(configFile.read().config.remote),
    notify_parent: parent !== null,
    start_dependents: store.tasks.dependents(code).length > 0,
    sync_siblings: hasSubtasks || store.tasks.list(OPEN).some((other) => other.target === target),
  };
  for (const name of STEP_NAMES.filter((step) => applies[step] ?? true)) {
    store.steps.insert({ accept: accept.id, name, task: id, target, parent });
  }
  releaseSteps(collaborators, accept.id, accept.actor);
}

/** Gives a job to each step that no longer waits for another. */
export function releaseSteps(
  { store, queue }: Pick<PlanCollaborators, 'store' | 'queue'>,
  accept: number,
  onBehalfOf: Actor,
): void {
  const steps = store.steps.ofAccept(accept);
  const unfinished = steps.map(({ name }) => name);
  for (const step of steps) {
    if (step.job !== null || waitsFor(step.name, unfinished).length > 0) continue;
    const job = queue.enqueue({
      kind: 'follow_through',
      task: step.task,
      lane: laneOf(step),
      payload: { accept },
      actor: SYSTEM,
      onBehalfOf,
    });
    store.steps.setJob(step, job);
  }
}

/** None is the target's lane, so the next accept never waits for follow-through. */
function laneOf({ name, task, target }: Step): Lane {
  // A reopen holds the task's lane, and undoes what these two assume.
  if (name === 'reparent' || name === 'cleanup') return taskLane(task);
  if (name === 'update_target') return `update:${target}`;
  // A slow remote holds up only other pushes.
  return name === 'push' ? `push:${target}` : `follow:${task}`;
}
