import type { CommitId, RepoPath } from '../../shared/ids';
import { counted } from '../../shared/plain-text';
import type { Problem } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { whyNot } from '../../shared/task-actions';
import type { Task } from '../store/task-table';
import { FILES_NAMED } from '../tasks/uncommitted';
import { mergeByHand } from './merge-by-hand';

export interface GateFacts {
  task: Pick<Task, 'code' | 'status' | 'waiting' | 'target' | 'base' | 'head'>;
  /** The worktree, if a person has left a merge unfinished in it. */
  midMergeIn: string | null;
  uncommitted: readonly RepoPath[];
  /** Messages that the agent has not been given, unless the reviewer has waived them. */
  queuedFeedback: number;
  /** The head that the reviewer saw, or a prefix of it. */
  reviewedHead: CommitId | null;
}

/** Every reason for which an accept would be refused. */
export function failedGates(facts: GateFacts): Problem[] {
  const { task, midMergeIn, uncommitted, queuedFeedback, reviewedHead } = facts;
  const wrongStatus = whyNot(task, 'accept');
  if (wrongStatus !== null) return [wrongStatus];

  const problems: Problem[] = [];
  if (midMergeIn !== null) {
    problems.push({
      code: 'worktree_mid_merge',
      message: `A git merge is unfinished in the worktree of ${task.code}.`,
      remedy: {
        next: 'Resolve its conflicts, and commit it.',
        command: mergeByHand(midMergeIn, task.target).finish,
        files: uncommitted.slice(0, FILES_NAMED),
      },
    });
  } else if (uncommitted.length > 0) {
    problems.push(dirty(task.code, uncommitted));
  }
  if (task.head === null || task.head === task.base) problems.push(nothingToLand(task.code));
  if (queuedFeedback > 0) {
    problems.push({
      code: 'queued_comments',
      message: `${task.code} has ${counted(queuedFeedback, 'message')} that its agent has not seen.`,
      remedy: {
        next: 'Deliver what is queued, or accept with --allow-queued-comments.',
        command: `lazy resume ${task.code}`,
        action: { title: 'Deliver it', method: 'lazy/turns/resume', params: { task: task.code } },
      },
    });
  }
  if (reviewedHead !== null && !task.head?.startsWith(reviewedHead.toLowerCase())) {
    problems.push({
      code: 'head_moved',
      message: `${task.code} is at ${task.head?.slice(0, 12) ?? 'no commit'}, not at ${reviewedHead}.`,
      remedy: { next: 'Review it as it is now.', command: `lazy diff ${task.code}` },
    });
  }
  return problems;
}

export function nothingToLand(code: string): Problem {
  return {
    code: 'no_changes',
    message: `${code} has no committed change that its target lacks.`,
    remedy: {
      next: 'Send it feedback with "lazy unblock", or close it.',
      command: `lazy close ${code}`,
    },
  };
}

function dirty(code: string, files: readonly RepoPath[]): Problem {
  const message = 'Commit the uncommitted files that belong to this task, and delete the rest.';
  return {
    code: 'dirty_worktree',
    message: `${code} has ${counted(files.length, 'uncommitted file')}, which would not land.`,
    remedy: {
      next: 'Have the agent commit or delete them.',
      command: `lazy unblock ${code} -m ${shellQuote(message)}`,
      action: {
        title: 'Ask the agent to commit',
        method: 'lazy/turns/unblock',
        params: { task: code, message },
      },
      files: files.slice(0, FILES_NAMED),
    },
  };
}
