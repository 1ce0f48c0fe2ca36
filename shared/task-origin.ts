import type { BranchName } from './ids';

export const DERIVATIONS = ['clone', 'redo', 'rework', 'revert'] as const;
export type Derivation = (typeof DERIVATIONS)[number];

/** Someone's branch, which lazy writes only to fast-forward its request. `remote` is null for a local one. */
export interface LinkedBranch {
  branch: BranchName;
  remote: string | null;
  /** Set when it was linked with its pull request. A fork's branch is fetched as the remote's `forkRef`. */
  request?: { number: number; forkRef: string | null } | undefined;
}

/** What a task was made from: another task, by its code, or someone's branch. */
export type Origin = { kind: Derivation; task: string } | ({ kind: 'link' } & LinkedBranch);

export function linkedName({ branch, remote, request }: LinkedBranch): string {
  if (request?.forkRef) return `${branch} (#${request.number}, in a fork)`;
  return remote === null ? branch : `${remote}/${branch}`;
}
