import type { FileChange } from '../../../../shared/file-change';
import { counted } from '../../../../shared/plain-text';
import type { ChangeSize } from './levels';

/** A binary file counts as a file with no lines. */
export function sizeOf(changes: readonly FileChange[]): ChangeSize {
  const lines = changes.reduce(
    (sum, { additions, deletions }) => sum + (additions ?? 0) + (deletions ?? 0),
    0,
  );
  return { files: changes.length, lines };
}

export function describeSize({ files, lines }: ChangeSize): string {
  return `${counted(lines, 'changed line')} in ${counted(files, 'file')}`;
}
