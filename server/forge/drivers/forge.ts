import type { CiCheck, ForgeKind, MergeHold, RequestState } from '../../../shared/forge';
import type { BranchName, CommitId, RepoPath } from '../../../shared/ids';

/**
 * One repository on a forge, for the length of one operation or job. A driver keeps no state and
 * never retries. Every list is whole, whatever its pages. Whatever goes wrong is a `ForgeFailure`.
 */
export interface Forge {
  readonly kind: ForgeKind;
  /** Its path on the forge, such as `owner/name`. */
  readonly repository: string;
  describe(): Promise<RepositoryFacts>;
  /** Whether the forge has a rule for the branch. Null when it does not say. */
  isProtected(branch: BranchName): Promise<boolean | null>;
  canWrite(author: Author): Promise<boolean>;

  /** The open request from a branch of this repository, and not from a fork's of the same name. */
  findRequest(branch: BranchName): Promise<ForgeRequest | null>;
  getRequest(number: number): Promise<ForgeRequest>;
  /** Gives the branch's open request instead, if the forge says that there is one. */
  openRequest(request: NewRequest): Promise<ForgeRequest>;
  updateRequest(number: number, changes: RequestChanges): Promise<ForgeRequest>;
  /** Squashes, and only if the request is still at `head`. */
  merge(number: number, squash: Squash): Promise<MergeOutcome>;

  /** What people and bots wrote, oldest first: no system note, and no review that is still a draft. */
  comments(number: number): Promise<ForgeComment[]>;
  /** The latest run of each check. A skipped one, or one that is allowed to fail, has passed. */
  checks(head: CommitId): Promise<ForgeCheck[]>;
  /** The end of the check's log, or else what the forge says about it. */
  checkLog(check: ForgeCheck): Promise<string | null>;
}

export interface RepositoryFacts {
  /** Anyone who can sign in may comment. */
  isPublic: boolean;
  defaultBranch: BranchName;
  /** Whose token it is. Null for a token of no user, such as an app's. */
  user: string | null;
  canPush: boolean;
}

export interface ForgeRequest {
  number: number;
  url: string;
  state: RequestState;
  isDraft: boolean;
  title: string;
  body: string;
  branch: BranchName;
  /** Its branch is in another repository. */
  isFromFork: boolean;
  /** The ref of this repository that holds its head, such as `refs/pull/7/head`. */
  headRef: string;
  head: CommitId;
  base: BranchName;
  /** The commit that put its work on `base`, once it is merged. */
  mergeCommit: CommitId | null;
  /** The login of whoever merged it, where the forge says. */
  mergedBy: string | null;
}

export interface NewRequest {
  branch: BranchName;
  base: BranchName;
  title: string;
  body: string;
  isDraft: boolean;
}

export interface RequestChanges {
  body?: string;
  base?: BranchName;
  state?: 'open' | 'closed';
}

export interface Squash {
  head: CommitId;
  subject: string;
  body: string;
}

export type MergeOutcome =
  /** By this call or before it. */
  | { kind: 'merged'; request: ForgeRequest }
  | { kind: 'held'; hold: MergeHold }
  | { kind: 'head_moved'; head: CommitId }
  /** The forge is still working out whether it can merge, or is merging. Ask again soon. */
  | { kind: 'busy' };

export interface Author {
  /** The forge's own id for the user. */
  id: string;
  login: string;
  isBot: boolean;
}

export interface ForgeComment {
  /** Unique in its request among all kinds of comment, and the same after an edit. */
  id: string;
  /** The same for a line comment and its replies. */
  thread: string;
  author: Author;
  /** Never blank. */
  body: string;
  url: string | null;
  createdAt: number;
  /** Set for the text of a review. */
  verdict: 'approved' | 'changes_requested' | 'commented' | null;
  /** Where it was written. `commit` is the request's head at the time, and `line` is null for a whole file. */
  place: { file: RepoPath; side: 'old' | 'new'; line: number | null; commit: CommitId } | null;
}

export interface ForgeCheck extends CiCheck {
  /** Differs from run to run. The driver finds the log by it. */
  id: string;
  summary: string | null;
}
