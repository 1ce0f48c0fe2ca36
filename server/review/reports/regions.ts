import type { RepoPath } from '../../../shared/ids';
import type { Region } from '../../../shared/protocol/reports';
import { Refusal } from '../../../shared/refusal';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { changeListOf } from '../diff/change-list';
import { divideChange, OTHER_CHANGES } from '../../../shared/divide-change';
import { type OwnedPart, subtaskParts } from './subtask-parts';

const FILES_SHOWN = 100;

export type RegionCollaborators = Parameters<typeof changeListOf>[0] & { store: Store };

export async function regionsOf(collaborators: RegionCollaborators, task: Task): Promise<Region[]> {
  return (await partsOf(collaborators, task)).map(({ changes, ...heading }) => ({
    ...heading,
    fileCount: changes.length,
    files: changes.slice(0, FILES_SHOWN).map(({ path }) => path),
    additions: changes.reduce((sum, { additions }) => sum + (additions ?? 0), 0),
    deletions: changes.reduce((sum, { deletions }) => sum + (deletions ?? 0), 0),
  }));
}

/** The changed files of one region, by the paths that they have now. */
export async function regionFiles(
  collaborators: RegionCollaborators,
  task: Task,
  regionId: string,
): Promise<RepoPath[]> {
  const part = (await partsOf(collaborators, task)).find(({ id }) => id === regionId);
  if (part !== undefined) return part.changes.map(({ path }) => path);
  if (regionId === OTHER_CHANGES) return [];
  throw new Refusal('region_not_found', `${task.code} has no region "${regionId}".`, {
    next: 'Look up its id in the list of regions.',
    command: `lazy regions ${task.code}`,
  });
}

async function partsOf(collaborators: RegionCollaborators, task: Task): Promise<OwnedPart[]> {
  const changes = await changeListOf(collaborators, task);
  const groups = collaborators.store.reports.latest(task.id)?.groups ?? [];
  const bySubtask = groups.length === 0 ? await subtaskParts(collaborators, task, changes) : null;
  return bySubtask ?? divideChange(groups, changes).map((part) => ({ ...part, owner: null }));
}
