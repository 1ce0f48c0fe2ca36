import type { Call } from '../../../shared/call';
import type { RepoPath } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { nameSome } from '../../git/explain-output';
import { agentActor } from '../../review/agent-actor';
import { protectedFilesOf } from '../../review/protected/protected-files';
import type { Task } from '../../store/task-table';
import { withCurrentHead } from '../../tasks/current-head';
import { findTask } from '../../tasks/find-task';
import { parentOf } from '../../tasks/tree';
import { showHead } from '../../turns/git-view';
import type { LiveTurn } from '../../turns/live-turns';
import { acceptTask } from '../accept/accept';
import { notYourSubtask } from '../accept/tree-gates';

/** How often the watchdog is told that the agent is only waiting, within each of its periods. */
const TOUCHES_PER_PERIOD = 4;
const LONGEST_TOUCH_MS = 30_000;

export interface SubtaskAccept {
  task: string;
  reason: string | undefined;
  approveFiles: RepoPath[];
}

/** An accept by a running agent, of one of its task's own subtasks, into the worktree it is using. */
export async function acceptSubtask(
  collaborators: Parameters<typeof acceptTask>[0],
  turn: LiveTurn,
  request: SubtaskAccept,
): ReturnType<typeof acceptTask> {
  const { store, configFile } = collaborators;
  const child = findTask(store, request.task);
  if (parentOf(store, child)?.id !== turn.task) throw Refusal.from(notYourSubtask(child));

  const call: Call = {
    actor: { ...agentActor(store, turn), task: turn.task },
    progress: () => turn.touch(),
    signal: turn.signal,
    request: null,
  };
  const period = configFile.read().config.agent.watchdog_output_timeout_ms || Infinity;
  const interval = Math.min(period / TOUCHES_PER_PERIOD, LONGEST_TOUCH_MS);
  const alive = setInterval(() => turn.touch(), interval);
  try {
    const approveFiles = await leftToAgent(collaborators, child, request.approveFiles);
    const waived = { allowQueuedComments: false, allowReviewIssues: false };
    const params = { ...request, ...waived, approveFiles };
    const accepted = await acceptTask(collaborators, params, call);
    turn.output.note(`Accepted ${child.code} as ${accepted.commit.slice(0, 7)}`);
    const head = store.tasks.get(turn.task).head ?? accepted.commit;
    await showHead(turn.workplace, head, turn.signal);
    return accepted;
  } finally {
    clearInterval(alive);
  }
}

/** Those of `named` that are not decided already. An approval would overwrite a person's word. */
async function leftToAgent(
  collaborators: Parameters<typeof acceptTask>[0],
  child: Task,
  named: RepoPath[],
): Promise<RepoPath[]> {
  if (named.length === 0 || child.base === null) return named;
  const files = await protectedFilesOf(collaborators, await withCurrentHead(collaborators, child));
  const decisions = new Map(files.map(({ path, decision }) => [path, decision]));
  const rejected = named.filter((path) => decisions.get(path) === 'rejected');
  if (rejected.length === 0) return named.filter((path) => decisions.get(path) !== 'approved');
  const message = `A person has rejected what ${child.code} does to ${nameSome(rejected)}.`;
  throw new Refusal('protected_rejected', message, {
    next: 'Leave the subtask to that person, and say so in your reply.',
    files: rejected,
  });
}
