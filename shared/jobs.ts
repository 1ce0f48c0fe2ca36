import type { BranchName, TaskId } from './ids';

/** Every kind of work that outlives a request, with what its handler is given. */
export interface JobPayloads {
  /** Runs the agent on whatever the task's record says is due. */
  turn: Record<string, never>;
  accept: { accept: number };
  /** Removes an ended task's environment and worktree. */
  cleanup: Record<string, never>;
}
export type JobKind = keyof JobPayloads;

/** How often the queue reruns a handler that threw. */
export const RERUNS_AFTER_ERROR: Record<JobKind, number> = { turn: 0, accept: 3, cleanup: 50 };

/** A lane runs one job at a time. Take a target's lane before a task's. */
export type Lane = `task:${string}` | `target:${string}`;

export const taskLane = (task: TaskId): Lane => `task:${task}`;
export const targetLane = (target: BranchName): Lane => `target:refs/heads/${target}`;
