import type { CiCheck } from '../../../shared/forge';
import type { RepoPath } from '../../../shared/ids';
import { counted, oneLine } from '../../../shared/plain-text';
import type { Problem, RemedyAction } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { whyNot } from '../../../shared/task-actions';
import type { Task } from '../../store/task-table';
import { askToCommit, FILES_NAMED } from '../../tasks/uncommitted';
import { mergeByHand } from '../sync/merge-by-hand';
import { ciProblem, protectedOnForge } from './forge-gates';

/** What the reviewer has waived or approved with this accept is already left out. */
export interface GateFacts {
  task: Pick<Task, 'code' | 'status' | 'waiting' | 'target' | 'base' | 'head'>;
  /** Without lazy.toml there is no knowing which files are protected. */
  hasConfig: boolean;
  /** With an error in lazy.toml, there is no knowing whether a check is asked for. */
  configError: Problem | null;
  /** The task, or its parent, if an ask or a review is running on it. */
  beingRead: string | null;
  /** What the task's parent or subtasks have against it. */
  tree: readonly Problem[];
  /** Set if a sync has left the task in the middle of a merge. */
  pendingMerge: Problem | null;
  /** The worktree, if a person has left a merge unfinished in it. */
  midMergeIn: string | null;
  uncommitted: readonly RepoPath[];
  blockingItems: readonly { id: number | string; content: string }[];
  undecidedFiles: readonly RepoPath[];
  rejectedFiles: readonly RepoPath[];
  /** Then a decision need not be the reader's own. */
  isTeam?: boolean;
  /** What a task of type `document` changes besides docs. */
  beyondDocs: readonly RepoPath[];
  /** Of a review that holds the accept, and that the agent has not worked on. */
  findings: readonly { file: RepoPath }[];
  /** Comments and feedback that the agent has not been given. */
  queued: { comments: number; feedback: number };
  /** The forge's, at the head of a task with an open request. */
  checks: readonly CiCheck[];
  /** The task has no open request, and the forge protects its target. */
  needsRequest: boolean;
  /** The head that the reviewer named, if the task has moved on from it. */
  staleHead: string | null;
}

/** Every reason for which an accept would be refused, each with its remedy. */
export function failedGates(facts: GateFacts): Problem[] {
  const { task, midMergeIn, uncommitted, undecidedFiles, rejectedFiles, findings } = facts;
  const { code } = task;
  const wrongStatus = whyNot(task, 'accept');
  const problems = [facts.pendingMerge, wrongStatus].filter((problem) => problem !== null);
  // A running turn is one reason among several. In any other wrong status the rest mean nothing.
  if (wrongStatus !== null && task.status !== 'working' && task.status !== 'interrupted')
    return problems;

  if (!facts.hasConfig) {
    const message = 'The project has no lazy.toml, so lazy cannot tell which files are protected.';
    problems.push({
      code: 'not_initialized',
      message,
      remedy: { next: 'Put it back, or write a new one.', command: 'lazy init' },
    });
  }
  if (facts.configError !== null) problems.push(facts.configError);
  if (wrongStatus === null && facts.beingRead !== null) {
    problems.push({
      code: 'reader_running',
      message: `An ask or a review is under way on ${facts.beingRead}.`,
      remedy: {
        next: `Follow it with "lazy threads ${facts.beingRead}" or "lazy review ${facts.beingRead} --list", or end it.`,
        command: `lazy stop ${facts.beingRead}`,
      },
    });
  }
  problems.push(...facts.tree);
  if (facts.pendingMerge === null) {
    if (midMergeIn !== null) problems.push(midMerge(task, midMergeIn, uncommitted));
    else if (uncommitted.length > 0) problems.push(dirty(code, uncommitted));
  }
  // While work is under way or uncommitted, the advice to close the task would be bad advice.
  const mayYetCommit = wrongStatus !== null || uncommitted.length > 0;
  if (!mayYetCommit && (task.head === null || task.head === task.base))
    problems.push(nothingToLand(code));
  problems.push(...facts.blockingItems.map((item) => blockingItem(code, item)));
  if (undecidedFiles.length > 0) problems.push(undecided(code, undecidedFiles));
  if (rejectedFiles.length > 0) {
    const message = `${code} still changes ${counted(rejectedFiles.length, 'protected file')} that ${facts.isTeam ? 'a reviewer' : 'you'} rejected.`;
    const next = 'With its next turn lazy restores them, and has the agent make the rest fit.';
    problems.push(sendBack(code, 'protected_rejected', message, next, rejectedFiles));
  }
  if (facts.beyondDocs.length > 0) problems.push(notOnlyDocs(code, facts.beyondDocs));
  if (findings.length > 0) {
    const message = `A review of ${code} has ${counted(findings.length, 'finding')} that the agent has not worked on.`;
    const next = `Read them with "lazy review ${code} --list". Send them to the agent, or accept with --allow-review-issues.`;
    const files = [...new Set(findings.map(({ file }) => file))];
    problems.push(
      orElse(
        sendBack(code, 'review_issues', message, next, files),
        { title: 'Read the findings', method: 'lazy/reviews/list', params: { task: code } },
        acceptAnyway(code, 'allowReviewIssues'),
      ),
    );
  }
  const { comments, feedback } = facts.queued;
  if (comments + feedback > 0) {
    const kinds = [
      ...(comments > 0 ? [counted(comments, 'comment')] : []),
      ...(feedback > 0 ? [counted(feedback, 'feedback message')] : []),
    ];
    const message = `${code} has ${kinds.join(' and ')} that its agent has not seen.`;
    const next = 'Deliver what is queued, or accept with --allow-queued-comments.';
    problems.push(
      orElse(
        sendBack(code, 'queued_comments', message, next, []),
        acceptAnyway(code, 'allowQueuedComments'),
      ),
    );
  }
  if (facts.staleHead !== null) problems.push(headMoved(task, facts.staleHead));
  const ci = ciProblem(code, facts.checks);
  if (ci !== null) problems.push(ci);
  if (facts.needsRequest) problems.push(protectedOnForge(code, task.target));
  return problems;
}

export function nothingToLand(code: string): Problem {
  return {
    code: 'no_changes',
    message: `${code} has no committed change that its target lacks.`,
    remedy: {
      next: 'Send it feedback with "lazy unblock", or close it.',
      command: `lazy close ${code}`,
      action: { title: 'Send feedback', method: 'lazy/turns/unblock', params: { task: code } },
      alternatives: [{ title: 'Close it', method: 'lazy/tasks/close', params: { task: code } }],
    },
  };
}

export function dirty(code: string, files: readonly RepoPath[]): Problem {
  return {
    code: 'dirty_worktree',
    message: `${code} has ${counted(files.length, 'uncommitted file')}, which would not land.`,
    remedy: {
      next: `Have the agent commit or delete them. If they are your own edits, run "lazy commit ${code}".`,
      ...askToCommit(code, files),
    },
  };
}

export function midMerge(
  task: Pick<Task, 'code' | 'target'>,
  worktree: string,
  files: readonly RepoPath[],
): Problem {
  return {
    code: 'worktree_mid_merge',
    message: `A git merge is unfinished in the worktree of ${task.code}.`,
    remedy: {
      next: 'Resolve its conflicts, and commit it.',
      command: mergeByHand(worktree, task.target).finish,
      files: files.slice(0, FILES_NAMED),
    },
  };
}

function blockingItem(code: string, { id, content }: GateFacts['blockingItems'][number]): Problem {
  return {
    code: 'blocking_item',
    message: `The agent raised a blocking item (${id}): ${oneLine(content.slice(0, 200))}`,
    remedy: {
      next: 'Respond to it, promote it or dismiss it.',
      command: `lazy raised ${code}`,
      action: { title: 'Decide it', method: 'lazy/raised/get', params: { id: String(id) } },
    },
  };
}

function undecided(code: string, files: readonly RepoPath[]): Problem {
  return {
    code: 'protected_undecided',
    message: `${code} changes ${counted(files.length, 'protected file')} that nobody has decided on.`,
    remedy: {
      next: 'Approve or reject each, or name each in accept with --approve-file.',
      command: `lazy protected ${code}`,
      files: files.slice(0, FILES_NAMED),
    },
  };
}

function notOnlyDocs(task: string, files: readonly RepoPath[]): Problem {
  const message = 'Put every file that is not documentation back as it was, and commit that.';
  return {
    code: 'not_only_docs',
    message: `${task} is of type document, but changes ${counted(files.length, 'file')} outside permissions.docs.`,
    remedy: {
      next: `Have the agent undo that, or keep it with "lazy edit ${task} --type task".`,
      command: `lazy unblock ${task} -m ${shellQuote(message)}`,
      action: {
        title: 'Ask the agent to undo it',
        method: 'lazy/turns/unblock',
        params: { task, message },
      },
      files: files.slice(0, FILES_NAMED),
    },
  };
}

/** For what any unblock puts right, since it carries all that is waiting. */
function sendBack(
  task: string,
  code: string,
  message: string,
  next: string,
  files: readonly RepoPath[],
): Problem {
  const params = { task, message: 'See to the above.' };
  const action = { title: 'Send it to the agent', method: 'lazy/turns/unblock', params };
  const command = `lazy unblock ${task} -m ${shellQuote(params.message)}`;
  const named = files.length > 0 && { files: files.slice(0, FILES_NAMED) };
  return { code, message, remedy: { next, command, action, ...named } };
}

function orElse(problem: Problem, ...alternatives: RemedyAction[]): Problem {
  return { ...problem, remedy: { ...problem.remedy, alternatives } };
}

function acceptAnyway(
  task: string,
  waiver: 'allowReviewIssues' | 'allowQueuedComments',
): RemedyAction {
  return { title: 'Accept anyway', method: 'lazy/merge/accept', params: { task, [waiver]: true } };
}

function headMoved({ code, head }: GateFacts['task'], seen: string): Problem {
  // A range takes whole ids, and a person may have typed only the start of one.
  const range = seen.length === head?.length && { range: { from: seen, to: head } };
  return {
    code: 'head_moved',
    message: `${code} is at ${head?.slice(0, 12) ?? 'no commit'}, not at ${seen.slice(0, 12)}.`,
    remedy: {
      next: 'Review it as it is now.',
      command: `lazy diff ${code}`,
      action: {
        title: 'Show what is new',
        method: 'lazy/diff/files',
        params: { task: code, ...range },
      },
    },
  };
}
