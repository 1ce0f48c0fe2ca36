import type { CommitId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { publish } from '../../git/publish';
import type { JobRun } from '../../jobs/queue';
import type { Accept } from '../../store/accept-table';
import type { Task } from '../../store/task-table';
import { pendingMergeProblem } from '../../tasks/pending-merge';
import { parentOf } from '../../tasks/tree';
import type { CheckCollaborators } from '../check/check-room';
import { requireCheckPasses } from '../check/run-check';
import { removedFromQueue } from './merge-queue';
import { planSquash } from './plan-squash';
import { advanceTask, type TaskBranchCollaborators } from '../task-branch';

/** How often the squash is built and checked again because the target moved under it. */
const REBUILDS = 5;

export type PublishCollaborators = TaskBranchCollaborators & CheckCollaborators;

/** Returns the base against which the task's work was taken. */
export async function squashAndPublish(
  collaborators: PublishCollaborators,
  task: Task,
  accept: Accept,
  { progress, signal }: JobRun,
): Promise<CommitId> {
  const { store, repository, configFile } = collaborators;
  const { code, target } = task;
  const parent = parentOf(store, task);
  // A sync of the parent may have met a conflict while this accept waited for the parent's lane.
  const unfinished = parent === null ? null : pendingMergeProblem(store, parent);
  if (unfinished !== null) throw Refusal.from(unfinished);
  const requireQueued = (): void => {
    if (store.accepts.get(accept.id).state !== 'pending') throw removedFromQueue(code);
  };

  for (let attempt = 0; attempt <= REBUILDS; attempt += 1) {
    if (attempt > 0) {
      progress({ kind: 'notice', message: `${target} has moved, so ${code} is merged again.` });
    }
    progress({ kind: 'step', step: 'squash', message: `Building the squash commit of ${code}` });
    const { tip, base, commit } = await planSquash(collaborators, task, accept);
    requireQueued();
    // A slip in lazy.toml must not switch the check off.
    const config = configFile.require();
    await requireCheckPasses(collaborators, accept, { task, commit, config, progress, signal });

    // With nothing awaited between them: once the squash is stored, nobody can take the task out.
    requireQueued();
    store.accepts.setSquash(accept.id, tip, commit);
    progress({ kind: 'step', step: 'publish', message: `Landing ${code} on ${target}` });
    const advance = { from: tip, to: commit };
    const outcome = await (parent === null
      ? publish(repository, { ...advance, target })
      : advanceTask(collaborators, parent, advance, progress));
    if (outcome === 'published') return base;
  }
  throw new Refusal('target_busy', `${target} kept moving while ${code} was being landed.`, {
    next: 'Accept again when it is quieter.',
    command: `lazy accept ${code}`,
  });
}
