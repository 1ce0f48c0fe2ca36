import type { TaskId } from '../../../shared/ids';
import { survey } from '../../review/follow-up/follow-up-job';
import type { Environments } from '../../runner/environments';
import type { WorkspaceOf } from '../../tasks/current-head';
import { showHead } from '../../turns/git-view';

export type CatchUpCollaborators = Parameters<typeof survey>[0] & {
  environments: Environments;
  workspaceOf: WorkspaceOf;
};

/** Brings the review, and the git of a container that is up, to a head that a person has made. */
export async function catchUp(collaborators: CatchUpCollaborators, id: TaskId): Promise<void> {
  const { store, environments, workspaceOf, log } = collaborators;
  await survey(collaborators, id);
  const task = store.tasks.get(id);
  // The container's index holds an unfinished merge, which the next turn shows afresh.
  if (task.head === null || store.syncs.unfinishedMerge(id) !== null) return;
  try {
    const environment = environments.running(id);
    if (environment === null) return;
    const never = new AbortController().signal;
    await showHead({ environment, workspace: workspaceOf(task) }, task.head, never);
  } catch (error) {
    // The commit stands, and whoever next uses the container tries again.
    log.error(`The container of ${task.code} was not shown its new head`, error);
  }
}
