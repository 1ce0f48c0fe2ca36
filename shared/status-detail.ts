import { counted, oneLine } from './plain-text';
import type { TaskSummary } from './protocol/tasks';
import { needsPerson } from './task-status';
import { clockTime } from './time-text';

/** For the problems that are not a turn's failure. */
const PROBLEM_WORDS: Record<string, string> = {
  cleanup_failed: 'clean-up pending',
  merge_unfinished: 'mid-merge',
  worktree_mid_merge: 'mid-merge',
  merge_conflict: 'needs a sync',
  move_unfinished: 'move unfinished',
  branch_not_found: 'branch missing',
  target_busy: 'target busy',
  dirty_worktree: 'uncommitted files',
  agent_turns_spent: 'out of turns',
};

/** A word on how a task's status came about, or on what it waits for. */
export function statusDetail(task: TaskSummary): string | null {
  const { waiting, after, problem, stopped, final, status, origin } = task;
  if (task.heldBy) return `held by ${oneLine(task.heldBy.name)}`;
  if (after !== null) return `after ${after}`;
  if (waiting !== null) {
    const until = waiting.until === null ? 'now' : clockTime(waiting.until);
    if (waiting.reason === 'subtasks') return 'waiting for its subtasks';
    if (waiting.reason === 'task') return `waiting for ${waitedFor(waiting.on ?? [])}`;
    if (waiting.reason === 'usage_limit') return `usage limit until ${until}`;
    if (waiting.reason === 'slot') return `#${waiting.position ?? 1} in line for a slot`;
    if (waiting.reason === 'budget') {
      return waiting.until === null ? 'token budget spent' : 'daily budget spent until midnight';
    }
    return waiting.reason === 'restart' ? 'resuming' : `retry at ${until}`;
  }
  if (task.deferred) return 'deferred';
  if (task.withCluster && needsPerson(task)) return 'with its cluster';
  if (problem !== null && status === 'backlog') return 'did not start';
  if (problem !== null) return PROBLEM_WORDS[problem.code] ?? 'failed';
  if (stopped !== null) return 'stopped';
  if (status !== 'blocked') return null;
  if (final !== null) return 'done';
  return origin?.kind === 'link' ? 'linked' : null;
}

function waitedFor(codes: string[]): string {
  return codes.length === 1 ? codes.join() : counted(codes.length, 'task');
}
