import type { RepoPath } from './ids';

export interface FileChange {
  path: RepoPath;
  /** Set for a rename only. */
  oldPath: RepoPath | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed' | 'type_changed';
  /** In lines. Both are null for a binary file. */
  additions: number | null;
  deletions: number | null;
}
