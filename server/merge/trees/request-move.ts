import type { Call } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { READING_JOBS } from '../../../shared/jobs';
import type { Params, Result } from '../../../shared/protocol/methods';
import { problemOf, Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import type { ConfigFile } from '../../config/config-file';
import type { Repository } from '../../git/repository';
import type { JobQueue } from '../../jobs/queue';
import type { Place } from '../../store/move-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { choosePlace } from '../../tasks/choose-place';
import { findTaskTo } from '../../tasks/find-task';
import { awaitMoves, enqueueMove } from '../../tasks/release-subtasks';
import {
  levelsOf,
  lineOf,
  openChildren,
  requireParentBranch,
  requireRoomUnder,
} from '../../tasks/tree';
import { beingMoved } from '../accept/tree-gates';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  configFile: ConfigFile;
  repository: Repository;
}

type Moved = Omit<Result<'lazy/tasks/reparent'>, 'task'> & { task: Task };

/** Stores a move, and follows the job that makes it. */
export async function requestMove(
  collaborators: Collaborators,
  params: Params<'lazy/tasks/reparent'>,
  call: Call,
): Promise<Moved> {
  const { store, queue } = collaborators;
  const { id } = findTaskTo(store, 'reparent', params.task);
  const place = await checkMove(collaborators, params);

  const { move, job } = store.transaction(() => {
    const task = findTaskTo(store, 'reparent', params.task);
    requireFitFor(store, task, place);
    store.requests.claim(call);
    const onConflict = params.resolve ? 'resolve' : 'refuse';
    return enqueueMove(collaborators, task, { place, onConflict }, call.actor);
  });
  if (queue.has(id, ...READING_JOBS)) {
    call.progress({ kind: 'step', step: 'wait', message: 'Waiting for an ask or a review to end' });
  }
  await queue.follow(job, call);

  const { state, plan } = store.moves.get(move);
  const subtasks = openChildren(store, store.tasks.get(id));
  const following = subtasks.filter((subtask) => store.moves.isMoving(subtask.id));
  await Promise.all([
    awaitMoves(collaborators, following, call),
    plan?.wantsSync ? followResolving(collaborators, id, call) : null,
  ]);
  return {
    task: store.tasks.get(id),
    outcome: state !== 'moved' ? 'unchanged' : plan?.wantsSync ? 'resolving' : 'moved',
    formerHead: plan !== null && plan.from !== plan.to ? plan.from : null,
  };
}

/** Where the task would go. It refuses a place that cannot take the task, and changes nothing. */
export async function checkMove(
  collaborators: Collaborators,
  params: Params<'lazy/tasks/reparent'>,
): Promise<Place> {
  const { store, configFile } = collaborators;
  const place = await choosePlace(collaborators, configFile.require(), { parent: params.parent });
  requireFitFor(store, findTaskTo(store, 'reparent', params.task), place);
  return place;
}

async function followResolving(
  { store, queue }: Collaborators,
  id: TaskId,
  call: Call,
): Promise<void> {
  const job = store.jobs.idsOf(id, 'sync').at(-1);
  if (job === undefined) return;
  await queue.follow(job, call).catch((error: unknown) => {
    const { code, target } = store.tasks.get(id);
    const problem = problemOf(error);
    const message = `${code} now lands on ${target}, and has yet to be synced with it. ${problem.message}`;
    throw Refusal.from({ ...problem, message });
  });
}

function requireFitFor(store: Store, task: Task, place: Place): void {
  if (store.moves.isMoving(task.id)) throw Refusal.from(beingMoved(task));
  const parent = place.parent === null ? null : store.tasks.withCode(place.parent);
  if (parent === null) return;

  const line = lineOf(store, parent);
  if (line.some(({ id }) => id === task.id)) throw cycle(task, parent);
  // Two moves that are each sound could otherwise close a circle between them.
  const moving = line.find(({ id }) => store.moves.isMoving(id));
  if (moving !== undefined) throw Refusal.from(beingMoved(moving));
  requireRoomUnder(store, parent, levelsOf(store, task));
  if (task.base !== null) requireParentBranch(parent, task);
}

function cycle(task: Task, parent: Task): Refusal {
  if (task.id === parent.id) {
    return new Refusal('parent_cycle', `${task.code} cannot be its own parent.`, {
      next: 'Name another task, or a branch.',
    });
  }
  return new Refusal('parent_cycle', `${parent.code} is below ${task.code} in its tree.`, {
    next: `Move ${parent.code} out from under it first.`,
    command: `lazy reparent ${parent.code} ${task.parent ?? shellQuote(task.target)}`,
  });
}
