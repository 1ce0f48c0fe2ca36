import type { FileChange } from './file-change';
import type { RepoPath } from './ids';
import type { ReportGroup } from './protocol/reports';

export const OTHER_CHANGES = 'other-changes';

export interface Part extends Omit<ReportGroup, 'items'> {
  changes: FileChange[];
}

/**
 * The groups in the agent's order, then whatever none of them names. A group takes a file by its
 * path, its path before a rename, or a folder above it, and two groups may share a file.
 */
export function divideChange(
  groups: readonly ReportGroup[],
  changes: readonly FileChange[],
): Part[] {
  const parts: Part[] = [];
  const partsNaming = new Map<RepoPath, Set<Part>>();
  for (const { items, ...heading } of groups) {
    const part: Part = { ...heading, changes: [] };
    parts.push(part);
    for (const path of pathsIn(items)) {
      partsNaming.set(path, (partsNaming.get(path) ?? new Set<Part>()).add(part));
    }
  }

  const unnamed: FileChange[] = [];
  for (const change of changes) {
    const owners = new Set(namesOf(change).flatMap((name) => [...(partsNaming.get(name) ?? [])]));
    for (const part of owners) part.changes.push(change);
    if (owners.size === 0) unnamed.push(change);
  }
  if (unnamed.length === 0) return parts;
  const summary = `The walkthrough does not name ${unnamed.length} of ${changes.length} changed files.`;
  const other = { id: OTHER_CHANGES, title: 'Other changes', summary, changes: unnamed };
  return [...parts, { ...other, tier: 'other' }];
}

/** The paths that the groups name and that match nothing in the change. */
export function strayPaths(
  groups: readonly ReportGroup[],
  changes: readonly FileChange[],
): RepoPath[] {
  const known = new Set(changes.flatMap(namesOf));
  const named = new Set(groups.flatMap(({ items }) => pathsIn(items)));
  return [...named].filter((path) => !known.has(path));
}

function pathsIn(items: ReportGroup['items']): RepoPath[] {
  return items.flatMap((item) => (item.kind === 'prose' ? [] : [pathNamed(item)]));
}

export function pathNamed({ file }: { file: string }): RepoPath {
  return file.replace(/^\.\//, '').replace(/\/$/, '');
}

/** Each name by which a group may take the file. */
export function namesOf({ path, oldPath }: FileChange): RepoPath[] {
  const names = oldPath === null ? [] : [oldPath];
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    names.push(path.slice(0, end));
  }
  return names;
}
