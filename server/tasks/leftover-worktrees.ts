import { taskLane } from '../../shared/jobs';
import type { Leftover } from '../../shared/protocol/setup';
import { Refusal } from '../../shared/refusal';
import { ENDED } from '../../shared/task-status';
import type { Repository } from '../git/repository';
import type { ProjectLayout } from '../home/layout';
import type { JobQueue } from '../jobs/queue';
import type { Environments } from '../runner/environments';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { keptRef } from '../workspace/kept-refs';
import { retireStrayFolder, type Stray, surveyFolders } from '../workspace/stray-folder';
import { cleanUp } from './cleanup';
import type { WorkspaceOf } from './current-head';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  layout: ProjectLayout;
  repository: Repository;
  environments: Environments;
  workspaceOf: WorkspaceOf;
}

const REASONS = {
  link: 'It is a link, which lazy neither follows nor removes.',
  repository: 'It may be a git repository of its own, whose history would be lost.',
  foreign_worktree: 'It is a worktree that lazy did not make. Use "git worktree remove".',
};
const KEEPING = 'Files that git does not ignore are kept under refs/lazy/.';

/** The folders among the project's worktrees that belong to no task that is under way. */
export async function listLeftoverWorktrees(collaborators: Collaborators): Promise<Leftover[]> {
  const folders = await surveyFolders(collaborators.repository, collaborators.layout.worktrees);
  return [...folders].flatMap(([name, stray]) => judge(collaborators, name, stray) ?? []);
}

/** Gives the ref under which its uncommitted files are kept, if it had any. */
export function removeLeftoverWorktree(
  collaborators: Collaborators,
  name: string,
): Promise<string | null> {
  const { store, queue, layout, repository } = collaborators;
  const namesake = store.tasks.withCode(name.toLowerCase());

  async function remove(): Promise<string | null> {
    const stray = (await surveyFolders(repository, layout.worktrees)).get(name);
    if (stray?.kind !== 'folder' || judge(collaborators, name, stray)?.staysBecause !== null) {
      throw new Refusal('worktree_in_use', 'It has just come into use.', {
        next: 'List the worktrees again.',
      });
    }
    if (namesake?.id !== stray.task || namesake.base === null) {
      const path = layout.worktree(name);
      return retireStrayFolder(repository, { path, task: stray.task, scratch: layout.folder });
    }
    // Its own clean-up never ran, and that leaves it ready to be reopened.
    await cleanUp(collaborators, namesake.id, () => undefined);
    const ref = keptRef({ task: namesake.id }, 'uncommitted');
    return (await repository.resolve(ref)) === null ? null : ref;
  }

  // The lane keeps a reopen from making the worktree again meanwhile.
  return namesake === null ? remove() : queue.hold(taskLane(namesake.id), remove);
}

function judge({ store, queue }: Collaborators, name: string, stray: Stray): Leftover | null {
  // Some file systems take two spellings for the same folder.
  const namesake = store.tasks.withCode(name.toLowerCase());
  const id = stray.kind === 'folder' ? stray.task : null;
  const registered = id === null ? [] : store.tasks.withIdPrefix(id, 1);
  const owners: Task[] = namesake === null ? registered : [namesake, ...registered];
  const open = owners.filter(({ status }) => !ENDED.includes(status));
  // A task has its base before it has a folder, so one without a base did not make this.
  if (open.some(({ status, base }) => status !== 'backlog' || base !== null)) return null;

  const state = open.length === 0 ? 'Its task has ended.' : 'Its task has not started.';
  const whose = owners.length === 0 ? 'No task has this name.' : state;
  const leftover = { id: name, name, detail: `${whose} ${KEEPING}`, bytes: null };
  const busy = owners.find((task) =>
    queue.has(task.id, 'accept', 'forge_accept', 'cleanup', 'follow_through'),
  );
  if (busy !== undefined) {
    const cause = busy.problem === null ? '' : ` ${busy.problem.message}`;
    return { ...leftover, staysBecause: `lazy is still cleaning up after its task.${cause}` };
  }
  return { ...leftover, staysBecause: stray.kind === 'folder' ? null : REASONS[stray.kind] };
}
