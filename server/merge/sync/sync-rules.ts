import { WORK_JOBS } from '../../../shared/jobs';
import { counted } from '../../../shared/plain-text';
import type { Problem } from '../../../shared/refusal';
import { isOccupied, whyNot } from '../../../shared/task-actions';
import { ENDED, hasBegun, isActive, RESTING } from '../../../shared/task-status';
import type { Config } from '../../config/schema';
import type { Store } from '../../store/store';
import { isAutomatic, type Sync } from '../../store/sync-table';
import type { Task } from '../../store/task-table';
import { openChildren, parentOf } from '../../tasks/tree';
import { beingMoved } from '../accept/tree-gates';

/** What an unwatched sync or accept can leave on a task, and a sync that succeeds puts right. */
const CURABLE = [
  ...['merge_conflict', 'dirty_worktree', 'worktree_mid_merge'],
  ...['target_busy', 'branch_not_found', 'move_unfinished', 'ahead_of_target'],
];

export function isCurable(problem: Problem | null): boolean {
  return problem === null || CURABLE.includes(problem.code);
}

/** Whether a sync can be made now, has to wait until its task is free, or cannot be made at all. */
export function timing(store: Store, sync: Sync): 'now' | 'later' | Problem {
  const task = store.tasks.get(sync.task);
  const isUnderWay = task.status === 'working' || task.status === 'interrupted';
  // A turn that was asked for after this sync only waits for it, so `working` is no obstacle.
  const isHeld = task.status === 'pairing' || isOccupied(task);
  const problem = isUnderWay || isHeld ? null : whyNot(task, 'sync');
  if (problem !== null) return problem;
  if (!hasBegun(task)) return notStarted(task);

  const isMidMerge = store.syncs.unfinishedMerge(task.id) !== null;
  const parent = parentOf(store, task);
  const isMoving = store.moves.isMoving(task.id) || (parent && ENDED.includes(parent.status));
  // A move that finds the task in its place brings nothing in, so an automatic sync outlasts it.
  if (isMoving && !isMidMerge) return isAutomatic(sync) ? 'later' : beingMoved(task);
  if (isHeld) return 'later';
  return isAutomatic(sync) && (isMidMerge || isBusy(store, task)) ? 'later' : 'now';
}

/** A task whose only job is the one that lets it rest has made room for its syncs. */
function isBusy(store: Store, task: Task): boolean {
  const jobs = store.jobs.all().filter((j) => j.task === task.id && WORK_JOBS.includes(j.kind));
  const hasMadeRoom = jobs.length > 0 && jobs.every(({ payload }) => 'rest' in payload);
  return isActive(task) && !hasMadeRoom;
}

export interface TurnFacts {
  settings: Pick<Config['daemon'], 'auto_sync' | 'max_auto_turns'>;
  task: Pick<Task, 'status' | 'stopReason' | 'problem'>;
  /** A subtask that a person may accept at any moment, which a turn of its parent would refuse. */
  readySubtask: string | null;
  automaticTurns: number;
}

export function turnFacts(store: Store, task: Task, settings: TurnFacts['settings']): TurnFacts {
  const ready = openChildren(store, task).find(
    ({ status }) => RESTING.includes(status) || status === 'merging',
  );
  const automaticTurns = store.syncs.automaticTurns(task.id);
  return { settings, task, readySubtask: ready?.code ?? null, automaticTurns };
}

/** Why lazy does not start a turn for a conflict by itself, or null when it does. */
export function whyNoTurn(facts: TurnFacts): { reason: string; isCapped: boolean } | null {
  const { settings, task, readySubtask, automaticTurns } = facts;
  const because = (reason: string, isCapped = false): ReturnType<typeof whyNoTurn> => ({
    reason,
    isCapped,
  });
  if (settings.auto_sync !== 'always') return because(`daemon.auto_sync is ${settings.auto_sync}`);
  if (task.stopReason !== null) return because('it was stopped');
  if (task.status === 'interrupted' || !isCurable(task.problem)) {
    return because('its last turn did not end well');
  }
  if (readySubtask !== null) return because(`its subtask ${readySubtask} is waiting to land`);
  if (automaticTurns < settings.max_auto_turns) return null;
  const allowed = counted(settings.max_auto_turns, 'such turn');
  return because(`daemon.max_auto_turns allows ${allowed} in a row`, true);
}

function notStarted({ code }: Task): Problem {
  return {
    code: 'not_started',
    message: `${code} has no branch yet, so there is nothing to sync.`,
    remedy: {
      next: "Its first turn starts from its target's newest commit.",
      command: `lazy resume ${code}`,
    },
  };
}
