import type { Call } from '../../../shared/call';
import type { CommitId, TaskId } from '../../../shared/ids';
import { taskLane } from '../../../shared/jobs';
import { counted, fileName } from '../../../shared/plain-text';
import type { Params } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { cleanCommitMessage } from '../../git/commit-message';
import type { JobQueue } from '../../jobs/queue';
import { cancelled } from '../../jobs/refusals';
import type { Task } from '../../store/task-table';
import { unfinishedMerge } from '../../tasks/end-merge';
import { findTaskTo } from '../../tasks/find-task';
import { noticeHandCommits } from '../../tasks/hand-commits';
import { recordManualTurn } from '../../tasks/manual-turn';
import { memberIdentity } from '../../tasks/member-identity';
import { pendingMergeProblem } from '../../tasks/pending-merge';
import { FILES_NAMED } from '../../tasks/uncommitted';
import type { CommitRequest, Committed } from '../../workspace/workspace';
import { type CatchUpCollaborators, catchUp } from './catch-up';
import { type HookCollaborators, throughHooks } from './hooks';
import { forPerson } from './remedies';

type Collaborators = HookCollaborators & CatchUpCollaborators & { queue: JobQueue };
type CommitParams = Params<'lazy/tasks/commit'>;

export interface CommittedEdits extends Committed {
  task: Task;
  turn: number;
}

/** Commits what a person has edited in a task's worktree, as a turn of theirs. */
export async function commitEdits(
  collaborators: Collaborators,
  params: CommitParams,
  call: Call,
): Promise<CommittedEdits> {
  const { store, queue, workspaceOf } = collaborators;
  const task = findTaskTo(store, 'commit', params.task);
  const lane = taskLane(task.id);
  if (!queue.isFree(lane)) {
    call.progress({ kind: 'step', step: 'wait', message: `Waiting until ${task.code} is free` });
  }
  try {
    return await queue.hold(lane, () => commitHeld(collaborators, task.id, params, call));
  } catch (error) {
    throw forPerson(error, task, workspaceOf(task).path, params);
  }
}

async function commitHeld(
  collaborators: Collaborators,
  id: TaskId,
  { message, files, skipHooks }: CommitParams,
  call: Call,
): Promise<CommittedEdits> {
  const { store, repository, environments, workspaceOf } = collaborators;
  await unfinishedMerge(collaborators, store.tasks.get(id));
  const task = requireFree(collaborators, id, call);
  // So that commits made with git are a turn of their own, and no part of this one.
  if (await noticeHandCommits(collaborators, id, await repository.branchTip(task.branch))) {
    await catchUp(collaborators, id);
  }

  const asked: CommitRequest = { message, files, author: memberIdentity(store, call.actor) };
  const request = skipHooks ? asked : await throughHooks(collaborators, task, asked, call);
  call.progress({ kind: 'step', step: 'commit', message: `Committing to ${task.branch}` });
  const made = await environments.whilePaused(id, async () => {
    // Hooks can run for minutes.
    requireFree(collaborators, id, call);
    const committed = await workspaceOf(task).commit(request);
    const turn = store.transaction(() => {
      store.requests.claim(call);
      const account = accountOf(request.message, committed.commit, committed.files);
      const move = { from: committed.parent, to: committed.commit };
      return recordManualTurn(store, id, { ...move, actor: call.actor, account });
    });
    return { ...committed, turn };
  });
  await catchUp(collaborators, id);
  return { ...made, task: store.tasks.get(id) };
}

function requireFree({ store }: Collaborators, id: TaskId, { signal }: Call): Task {
  if (signal.aborted) throw cancelled();
  const task = findTaskTo(store, 'commit', store.tasks.get(id).code);
  const problem = pendingMergeProblem(store, task);
  if (problem !== null) throw Refusal.from(problem);
  return task;
}

function accountOf(message: string, commit: CommitId, files: readonly string[]): string {
  const named = files.slice(0, FILES_NAMED).map((file) => `- \`${fileName(file)}\``);
  const more = files.length > named.length ? [`- … and ${files.length - named.length} more`] : [];
  const heading = `Committed ${counted(files.length, 'file')} as \`${commit.slice(0, 7)}\`:`;
  return [cleanCommitMessage(message), heading, '', ...named, ...more].join('\n');
}
