import type { Call } from '../../shared/call';
import type { CommitId } from '../../shared/ids';
import { taskLane } from '../../shared/jobs';
import { problemOf } from '../../shared/refusal';
import type { JobQueue } from '../jobs/queue';
import type { Task } from '../store/task-table';
import { keepSeedHead } from '../workspace/seed-head';
import type { WorkspaceOf } from './current-head';
import type { DraftCollaborators, TaskDraft } from './draft';

export interface SeedCollaborators extends DraftCollaborators {
  queue: JobQueue;
  workspaceOf: WorkspaceOf;
}

export interface BranchSeed {
  head: CommitId;
  /** The last commit of the target that `head` contains. */
  base: CommitId;
  baseSource: 'local' | 'remote';
  /** For the task's history. */
  reason: string;
  /** Runs in the transaction that stores the task. If it throws, no task is made. */
  alongside?: (task: Task) => void;
}

/** Makes a task that has work on its branch and rests, ready for review, without having had a turn. */
export async function seedBranchTask(
  collaborators: SeedCollaborators,
  draft: TaskDraft,
  { head, base, baseSource, reason, alongside }: BranchSeed,
  call: Call,
): Promise<Task> {
  const { store, queue, repository } = collaborators;
  const { id } = draft;
  const { actor } = call;
  const lane = taskLane(id);
  // First, so that a crash cannot leave a task on record whose work nothing holds.
  await keepSeedHead(repository, id, head);
  await queue.hold(lane, async () => {
    const task = store.transaction(() => {
      draft.insert(actor);
      const fields = { head, base, baseSource, seedHead: head };
      const seeded = store.tasks.transition(id, 'blocked', { actor, reason }, fields);
      // Finds the protected files, which decide how the task rests.
      queue.enqueue({ kind: 'survey', task: id, lane, payload: {}, actor });
      alongside?.(seeded);
      return seeded;
    });
    await prepareWorktree(collaborators, task, call);
  });
  await queue.firstRunOf(id, 'survey', call);
  return store.tasks.get(id);
}

async function prepareWorktree(
  { store, configFile, workspaceOf }: SeedCollaborators,
  task: Task,
  { progress }: Call,
): Promise<void> {
  progress({ kind: 'step', step: 'worktree', message: `Preparing a worktree on ${task.branch}` });
  const { include } = configFile.read().config.worktree;
  try {
    const { filled } = await workspaceOf(task).create({ startPoint: null, include, progress });
    await filled;
  } catch (error) {
    // The task can be reviewed without one, and its next turn tries again.
    store.tasks.update(task.id, { problem: problemOf(error) });
  }
}
