import type { RepoPath } from './ids';

/** Only `text` is sure to have conflict markers in the file. */
export const CONFLICT_KINDS = ['text', 'binary', 'delete', 'rename', 'submodule', 'other'] as const;

export interface MergeConflict {
  path: RepoPath;
  kind: (typeof CONFLICT_KINDS)[number];
}
