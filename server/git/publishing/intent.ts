import type { BranchName, CommitId } from '../../../shared/ids';

/** Move `target` from one commit to a descendant of it. */
export interface PublishIntent {
  target: BranchName;
  from: CommitId;
  to: CommitId;
}
