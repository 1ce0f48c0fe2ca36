export type TaskId = string & { readonly brand: 'TaskId' };
export type MemberId = string & { readonly brand: 'MemberId' };
export type ProjectId = string & { readonly brand: 'ProjectId' };

/** A full git object id. */
export type CommitId = string;
/** A branch's short name, such as `main` or `lazy/fix-login`. */
export type BranchName = string;
/** A path from the repository's root, with forward slashes. */
export type RepoPath = string;
