import type { Problem } from '../../shared/refusal';

const SIGNED_OUT_CODES = ['login_revoked', 'not_logged_in'];

/** Whether only a new login can bring the connection back. */
export function isSignedOut({ kind, problem }: { kind: string; problem?: Problem }): boolean {
  return kind === 'down' && SIGNED_OUT_CODES.includes(problem?.code ?? '');
}
