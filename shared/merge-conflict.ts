import type { FileChange } from './file-change';
import type { RepoPath } from './ids';

/** Only `text` is sure to have conflict markers in the file. */
export const CONFLICT_KINDS = ['text', 'binary', 'delete', 'rename', 'submodule', 'other'] as const;

export interface MergeConflict {
  path: RepoPath;
  kind: (typeof CONFLICT_KINDS)[number];
  /** What each side did to the file, in words. Null if it has nothing at this path. */
  ours: string | null;
  theirs: string | null;
}

/** Tells what is in dispute at each path, from each side's changes since the merge's base. */
export function explainConflicts(
  paths: readonly RepoPath[],
  changes: Record<'ours' | 'theirs', readonly FileChange[]>,
): MergeConflict[] {
  const [ours, theirs] = [byPath(changes.ours), byPath(changes.theirs)];
  return paths.map((path) => {
    const origin = ours.get(path)?.oldPath ?? theirs.get(path)?.oldPath ?? path;
    const [mine, other] = [ours, theirs].map((side) => side.get(path) ?? side.get(origin));
    return { path, kind: kindOf(mine, other), ours: deed(mine), theirs: deed(other) };
  });
}

function byPath(changes: readonly FileChange[]): Map<RepoPath, FileChange> {
  return new Map([
    ...changes.flatMap((change) => (change.oldPath ? [[change.oldPath, change] as const] : [])),
    ...changes.map((change) => [change.path, change] as const),
  ]);
}

function kindOf(ours?: FileChange, theirs?: FileChange): MergeConflict['kind'] {
  if (ours === undefined || theirs === undefined) return 'other';
  const either = (test: (change: FileChange) => boolean): boolean => test(ours) || test(theirs);
  if (either(({ status }) => status === 'deleted')) return 'delete';
  const isRenamedApart = ours.oldPath !== null && theirs.oldPath !== null;
  if (isRenamedApart && ours.path !== theirs.path) return 'rename';
  if (either(({ kind }) => kind === 'submodule')) return 'submodule';
  if (either(({ additions }) => additions === null)) return 'binary';
  return either(({ kind }) => kind === 'link') ? 'other' : 'text';
}

function deed(change: FileChange | undefined): string | null {
  if (change === undefined) return null;
  const { status, oldPath, path } = change;
  if (status === 'renamed') return `renamed ${JSON.stringify(oldPath)} to ${JSON.stringify(path)}`;
  return status === 'type_changed' ? 'changed its type' : `${status} it`;
}
