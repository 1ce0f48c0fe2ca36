import type { RepoPath } from './ids';

export const FILE_KINDS = ['text', 'binary', 'image', 'link', 'submodule'] as const;

export interface FileChange {
  path: RepoPath;
  /** Set for a rename only. */
  oldPath: RepoPath | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed' | 'type_changed';
  /** In lines. Both are null for a binary file. */
  additions: number | null;
  deletions: number | null;
  /** What the file is now, or was before it was deleted. */
  kind: (typeof FILE_KINDS)[number];
  /** Git's mode, such as `100644`. Null on the side where the file is absent, like its blob. */
  oldMode: string | null;
  newMode: string | null;
  /** For a submodule, the commit that it points to. */
  oldBlob: string | null;
  newBlob: string | null;
  /** The name's bytes, only when they are not UTF-8, so that `path` is an approximation. */
  pathBase64?: string;
}
