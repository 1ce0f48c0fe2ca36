import type { CommitId, RepoPath } from './ids';

/** `old` is the task's base, and `new` its head. */
export const ANCHOR_SIDES = ['old', 'new'] as const;
export type AnchorSide = (typeof ANCHOR_SIDES)[number];

export const ANCHOR_STATES = ['exact', 'moved', 'outdated'] as const;
export type AnchorState = (typeof ANCHOR_STATES)[number];

/** Where something was said. It never changes. Lines count from 1, and `endLine` is included. */
export interface LineAnchor {
  /** The file's path in `commit`. */
  file: RepoPath;
  side: AnchorSide;
  line: number;
  endLine: number;
  commit: CommitId;
  /** The lines, joined by `\n`. */
  snippet: string;
  /** Set when it was written on the old side of a diff that does not start at the task's base. */
  wasOldSide?: boolean | undefined;
}

/** Where an anchor's lines are now, on the same side. */
export interface AnchorPosition {
  state: AnchorState;
  file: RepoPath;
  /** Null when outdated. */
  line: number | null;
  endLine: number | null;
  /** What stands in place of outdated lines: empty if nothing does, null if the file is gone. */
  replacement: string | null;
  /** The line at which that ends, or after which the lines were. */
  near?: number;
}
