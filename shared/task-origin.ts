import type { BranchName } from './ids';

export const DERIVATIONS = ['clone', 'redo', 'rework', 'revert'] as const;
export type Derivation = (typeof DERIVATIONS)[number];

/** A branch that lazy reads and never writes. `remote` is null for a local one. */
export interface LinkedBranch {
  branch: BranchName;
  remote: string | null;
}

/** What a task was made from: another task, by its code, or someone's branch. */
export type Origin = { kind: Derivation; task: string } | ({ kind: 'link' } & LinkedBranch);

export function linkedName({ branch, remote }: LinkedBranch): string {
  return remote === null ? branch : `${remote}/${branch}`;
}
