export const TASK_STATUSES = [
  'backlog',
  'working',
  'blocked',
  'conflict',
  'submitted',
  'interrupted',
  'pairing',
  'merging',
  'zombie',
  'complete',
  'abandoned',
] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

/** In these it is a person's turn. */
export const RESTING: readonly TaskStatus[] = ['blocked', 'conflict', 'submitted'];
export const ENDED: readonly TaskStatus[] = ['complete', 'abandoned'];
export const OPEN = TASK_STATUSES.filter((status) => !ENDED.includes(status));

const FROM_REST: readonly TaskStatus[] = [
  'working',
  ...RESTING,
  'pairing',
  'merging',
  'zombie',
  'abandoned',
];

const TRANSITIONS: Record<TaskStatus, readonly TaskStatus[]> = {
  backlog: ['working', ...RESTING, 'abandoned'],
  working: [...RESTING, 'interrupted', 'backlog', 'abandoned'],
  blocked: FROM_REST,
  conflict: FROM_REST,
  submitted: FROM_REST,
  interrupted: FROM_REST,
  pairing: RESTING,
  merging: ['complete', ...RESTING, 'interrupted'],
  zombie: ['complete'],
  complete: [...RESTING, 'backlog'],
  // Its request can be merged before lazy has closed it.
  abandoned: [...RESTING, 'backlog', 'zombie'],
};

export function canBecome(from: TaskStatus, to: TaskStatus): boolean {
  return TRANSITIONS[from].includes(to);
}

interface Beginnings {
  turnCount: number;
  seedHead: string | null;
}

/**
 * Whether the task has a branch that is there to stay: a turn has launched on it, or it began with
 * work on it. Until then, a start that fails removes the branch again.
 */
export function hasBegun({ turnCount, seedHead }: Beginnings): boolean {
  return turnCount > 0 || seedHead !== null;
}

/** Where a task goes when lazy has nothing more to do for it. */
export function restingStatus(
  task: Beginnings & { undecidedFiles: number; pullRequest: { state: string } | null },
): TaskStatus {
  if (!hasBegun(task)) return 'backlog';
  if (task.undecidedFiles > 0) return 'conflict';
  return task.pullRequest?.state === 'open' ? 'submitted' : 'blocked';
}

export const WAITING_REASONS = [
  'retry',
  'usage_limit',
  'restart',
  'task',
  'slot',
  'budget',
  'subtasks',
] as const;

/** lazy will go on by itself. `until` is in milliseconds since the epoch. */
export interface Waiting {
  reason: (typeof WAITING_REASONS)[number];
  until: number | null;
  /** In the queue for a slot, from 1. */
  position?: number;
  /** The codes of the tasks that a running agent waits for. */
  on?: string[];
}

interface MayWait {
  waiting: { reason: string; until: unknown } | null;
}

/** Whether usage control keeps its turn from launching. */
export function isHeldBack({ waiting }: MayWait): boolean {
  return waiting !== null && ['slot', 'usage_limit', 'budget'].includes(waiting.reason);
}

/** The one wait that only a person can end. */
export function isOverOwnBudget({ waiting }: MayWait): boolean {
  return waiting?.reason === 'budget' && waiting.until === null;
}

/** Its agent is running, and is inside a call of `lazy_wait`. */
export function isAgentWaiting(task: {
  status: TaskStatus;
  waiting: { reason: string } | null;
}): boolean {
  return task.status === 'working' && task.waiting?.reason === 'task';
}

interface Standing {
  status: TaskStatus;
  waiting: object | null;
}

/** Whether the task will change without anyone doing anything. */
export function isActive({ status, waiting }: Standing): boolean {
  if (status === 'interrupted') return waiting !== null;
  return ['working', 'pairing', 'merging', 'zombie'].includes(status);
}

export function needsPerson({ status, waiting }: Standing): boolean {
  return RESTING.includes(status) || (status === 'interrupted' && waiting === null);
}

/** The same, less the subtasks that a working cluster will see to. It decides what a person is shown. */
export function awaitsPerson(task: Standing & { withCluster: boolean }): boolean {
  return needsPerson(task) && !task.withCluster;
}
