import type { CommitId } from '../../shared/ids';
import { counted } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import { ownBase } from '../git/diff';
import { publish } from '../git/publish';
import { buildSquash } from '../git/squash';
import type { ProjectLayout } from '../home/layout';
import type { JobRun } from '../jobs/queue';
import { requireNoStrayViolation } from '../review/protected/stray-violations';
import type { Accept } from '../store/accept-table';
import type { Task } from '../store/task-table';
import { parentOf } from '../tasks/tree';
import { FILES_NAMED } from '../tasks/uncommitted';
import { nothingToLand } from './gates';
import { mergeByHand } from './merge-by-hand';
import { targetGone } from './target-gone';
import { advanceTask, type TaskBranchCollaborators } from './task-branch';

/** How often the squash is built again because the target moved under it. */
const REBUILDS = 5;

export interface PublishCollaborators extends TaskBranchCollaborators {
  layout: ProjectLayout;
}

/** Returns the base against which the task's work was taken. */
export async function squashAndPublish(
  collaborators: PublishCollaborators,
  task: Task,
  { id, head, message }: Accept,
  { progress }: JobRun,
): Promise<CommitId> {
  const { store, repository, layout } = collaborators;
  const { target } = task;
  const parent = parentOf(store, task);
  if (task.base === null) throw Refusal.from(nothingToLand(task.code));

  for (let attempt = 0; attempt <= REBUILDS; attempt += 1) {
    progress({ kind: 'step', step: 'squash', message: 'Building the squash commit' });
    const [tip, base] = await Promise.all([
      repository.branchTip(target),
      ownBase(repository, { base: task.base, target, head }),
    ]);
    if (tip === null) throw targetGone(task);
    // A task that began on the remote's newer tip brings those commits along as they are.
    const catchesUp =
      task.baseSource === 'remote' && tip !== base && (await repository.isAncestor(tip, base));
    const squash = await buildSquash(repository, {
      base,
      head,
      onto: catchesUp ? base : tip,
      message,
    });
    if (squash.kind === 'empty') throw Refusal.from(nothingToLand(task.code));
    if (squash.kind === 'conflict') throw conflict(task, layout.worktree(task.code), squash.files);

    if (!catchesUp && tip !== base) {
      await requireNoStrayViolation(
        collaborators,
        task,
        { from: base, to: head },
        { from: tip, to: squash.commit },
      );
    }

    store.accepts.setSquash(id, tip, squash.commit);
    progress({ kind: 'step', step: 'publish', message: `Landing on ${target}` });
    const advance = { from: tip, to: squash.commit };
    const outcome = await (parent === null
      ? publish(repository, { ...advance, target })
      : advanceTask(collaborators, parent, advance, progress));
    if (outcome === 'published') return base;
  }
  throw new Refusal('target_busy', `${target} kept moving while ${task.code} was being landed.`, {
    next: 'Accept again when it is quieter.',
    command: `lazy accept ${task.code}`,
  });
}

function conflict(task: Task, worktree: string, files: string[]): Refusal {
  const message = `${task.code} conflicts with ${task.target} in ${counted(files.length, 'file')}.`;
  const { begin, finish } = mergeByHand(worktree, task.target);
  return new Refusal('merge_conflict', message, {
    next: `Read its diff, since git runs in the agent's files here. Then merge, resolve the conflicts, finish with "${finish}", and accept again.`,
    command: begin,
    files: files.slice(0, FILES_NAMED),
  });
}
