import { Refusal } from '../../shared/refusal';
import { GitError } from './run-git';

/** Rethrows, as a refusal when a partial clone could not download what it lacks. */
export function explainMissingObjects(error: unknown): never {
  if (!(error instanceof GitError) || !error.stderr.includes('promisor remote')) throw error;
  throw new Refusal(
    'partial_clone_incomplete',
    `This is a partial clone, and git could not download files that it lacks: ${error.detail}.`,
    { next: 'Make sure that the remote can be reached without a prompt.', command: 'git fetch' },
  );
}
