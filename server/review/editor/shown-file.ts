import type { AnchorSide } from '../../../shared/anchor';
import type { CommitId, RepoPath, TaskId } from '../../../shared/ids';

/** A task's file as an editor shows it. */
export type ShownFile = { task: TaskId; file: RepoPath } & (
  | {
      kind: 'diff';
      side: AnchorSide;
      /** The diff's last commit, whichever the side. */
      to: CommitId;
    }
  | {
      kind: 'worktree';
      /** Saved or not. Null if the editor has not sent it. */
      text: string | null;
    }
);
