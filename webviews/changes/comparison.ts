import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { AnchorSide } from '../../shared/anchor';
import type { DiffScope } from '../../shared/diff-document';
import type { FileChange } from '../../shared/file-change';
import type { Input } from '../../shared/protocol/methods';

/** What a diff on screen compares. */
export interface Comparison {
  task: string;
  from: string;
  to: string;
  /** Null for one commit, which is only read. */
  scope: DiffScope | null;
}

export const ComparisonContext = createContext<Comparison>({
  task: '',
  from: '',
  to: '',
  scope: null,
});

export function useComparison(): Comparison {
  return useContext(ComparisonContext);
}

/** The params that name one file of the comparison. */
export function fileParams(
  { task, from, to }: Comparison,
  { path, pathBase64 }: FileChange,
): Input<'lazy/diff/hunks'> {
  return { task, range: { from, to }, file: path, pathBase64 };
}

export function nameOnSide({ path, oldPath }: FileChange, side: AnchorSide): string {
  return side === 'old' ? (oldPath ?? path) : path;
}
