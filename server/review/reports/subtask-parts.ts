import { divideChange, OTHER_CHANGES, type Part } from '../../../shared/divide-change';
import type { FileChange } from '../../../shared/file-change';
import type { ReportGroup } from '../../../shared/protocol/reports';
import type { Task } from '../../store/task-table';
import { changesIn, type DiffCollaborators } from '../diff/change-list';

export interface OwnedPart extends Part {
  owner: string | null;
}

/** A part for each accepted subtask whose files are in the change, then the rest. Null if there is none. */
export async function subtaskParts(
  collaborators: DiffCollaborators,
  parent: Task,
  changes: readonly FileChange[],
): Promise<OwnedPart[] | null> {
  const groups: ReportGroup[] = [];
  const owners = new Map<string, string>();
  for (const subtask of collaborators.store.tasks.children(parent.code)) {
    if (subtask.status !== 'complete') continue;
    const { code, goal: title } = subtask;
    const id = code === OTHER_CHANGES ? subtask.id : code;
    const items = await landedFiles(collaborators, subtask);
    groups.push({ id, title, summary: '', tier: 'core', items });
    owners.set(id, code);
  }

  const parts = divideChange(groups, changes).filter((part) => part.changes.length > 0);
  if (!parts.some(({ id }) => owners.has(id))) return null;
  return parts.map((part) => {
    const owner = owners.get(part.id) ?? null;
    const rest = `No accepted subtask accounts for ${part.changes.length} of ${changes.length} changed files.`;
    return { ...part, owner, summary: owner === null ? rest : part.summary };
  });
}

async function landedFiles(
  { store, repository }: DiffCollaborators,
  subtask: Task,
): Promise<ReportGroup['items']> {
  const items: ReportGroup['items'] = [];
  for (const { targetBefore: from, squash: to } of store.accepts.landed(subtask.id)) {
    if (from === null || to === null) continue;
    // A commit can be gone once the parent's branch was rewritten. Its files then count as other changes.
    const changes = await changesIn(repository, { from, to }).catch(() => []);
    for (const { path, oldPath } of changes) {
      items.push({ kind: 'file', file: path });
      if (oldPath !== null) items.push({ kind: 'file', file: oldPath });
    }
  }
  return items;
}
