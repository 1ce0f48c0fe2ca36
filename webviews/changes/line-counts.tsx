import type { JSX } from 'preact';
import { lineCounts } from '../../shared/change-wording';
import type { FileChange } from '../../shared/file-change';

export type Counts = Pick<FileChange, 'additions' | 'deletions'>;

export function LineCounts({ of }: { of: readonly Counts[] }): JSX.Element {
  const [added, removed] = lineCounts(of).split(' ');
  return (
    <span class="line-counts">
      <span>{added}</span> <span>{removed}</span>
    </span>
  );
}
