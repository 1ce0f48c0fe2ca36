import type { FileChange } from '../../../shared/file-change';
import { ENDED } from '../../../shared/task-status';
import { changedFiles } from '../../git/diff';
import type { Repository } from '../../git/repository';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { changeRange, type ChangeRange } from '../../tasks/change-range';
import { withCurrentHead, type WorkspaceOf } from '../../tasks/current-head';
import { RecentValues } from '../../../shared/recent-values';

export interface DiffCollaborators {
  store: Store;
  repository: Repository;
  workspaceOf: WorkspaceOf;
}

interface Memory {
  ranges: RecentValues<ChangeRange | null>;
  lists: RecentValues<FileChange[]>;
}

const RANGES_KEPT = 1000;
/** About 30 MB. */
const FILES_KEPT = 60_000;

/** Every key is made of object ids, so nothing here goes stale and nothing is invalidated. */
const memories = new WeakMap<Repository, Memory>();

/** Has the whole branch's list ready for whoever looks next. */
export async function prepareChangeList(
  collaborators: DiffCollaborators,
  task: Task,
): Promise<void> {
  await changeListOf(collaborators, task);
}

/** The whole branch as it is now. The list is shared: do not change it. */
export async function changeListOf(
  collaborators: DiffCollaborators,
  task: Task,
): Promise<FileChange[]> {
  const range = await branchRange(collaborators, task);
  return range === null ? [] : changesIn(collaborators.repository, range);
}

export function changesIn(repository: Repository, range: ChangeRange): Promise<FileChange[]> {
  const { from, to } = range;
  return memoryOf(repository).lists.get(`${from} ${to}`, () => changedFiles(repository, from, to));
}

/** Null before the task has a branch. While neither branch moves, this only reads their tips. */
export async function branchRange(
  collaborators: DiffCollaborators,
  { id, branch, target }: Task,
): Promise<ChangeRange | null> {
  const { store, repository } = collaborators;
  const [head, tip] = await Promise.all([branch, target].map((name) => repository.branchTip(name)));
  const task = store.tasks.get(id);
  if (head !== task.head || ENDED.includes(task.status)) {
    return changeRange(repository, await withCurrentHead(collaborators, task));
  }
  const key = [task.base, task.head, tip].join(' ');
  return memoryOf(repository).ranges.get(key, () => changeRange(repository, task));
}

function memoryOf(repository: Repository): Memory {
  const memory = memories.get(repository) ?? {
    ranges: new RecentValues<ChangeRange | null>(RANGES_KEPT, () => 1),
    lists: new RecentValues<FileChange[]>(FILES_KEPT, (files) => files.length + 1),
  };
  memories.set(repository, memory);
  return memory;
}
