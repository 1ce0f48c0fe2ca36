import type { MemberId } from './ids';

/** Whose credentials are spent: a member's own, or with null the project's. */
export type Payer = MemberId | null;

/** From a view's `payer`. Outside a team there is nothing to say. */
export function paidBy(name: string | null | undefined): string | null {
  return name === undefined ? null : `paid by ${name ?? 'the project'}`;
}
