import type { BranchName, TaskId } from './ids';

/** A turn's earlier failures that count against it. Each class has a budget of its own. */
export type FailureCounts = Partial<Record<'provider' | 'usage_limit' | 'crash', number>>;

/** Every kind of work that outlives a request, with what its handler is given. */
export interface JobPayloads {
  /** Runs the agent on whatever the task's record says is due. */
  turn: { failures: FailureCounts };
  /** Has the agent answer one question. */
  ask: { message: number };
  /** Merges a task's target into its branch. */
  sync: { sync: number };
  accept: { accept: number };
  /** Removes an ended task's environment and worktree. */
  cleanup: Record<string, never>;
}
export type JobKind = keyof JobPayloads;

/** A lane runs one job at a time. Take a target's lane before a task's. */
export type Lane = `task:${string}` | `target:${string}`;

export const taskLane = (task: TaskId): Lane => `task:${task}`;
export const targetLane = (target: BranchName): Lane => `target:refs/heads/${target}`;
