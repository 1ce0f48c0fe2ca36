import type { CommitId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { explainOutput } from './explain-output';
import type { Repository } from './repository';
import { GitError } from './run-git';

/** Rethrows, as a refusal when a partial clone could not download what it lacks. */
export function explainMissingObjects(error: unknown): never {
  throw (error instanceof GitError && missingObjectsRefusal(error.stderr)) || error;
}

export function missingObjectsRefusal(output: string): Refusal | null {
  if (!output.includes('promisor remote')) return null;
  return new Refusal(
    'partial_clone_incomplete',
    `This is a partial clone, and git could not download files that it lacks: ${explainOutput(output)}.`,
    { next: 'Make sure that the remote can be reached without a prompt.', command: 'git fetch' },
  );
}

/** Fetches the files that differ between two commits, for a folder where git may not download. */
export async function downloadChange(
  repo: Repository,
  { from, to }: { from: CommitId; to: CommitId },
): Promise<void> {
  const settings = await repo.settings();
  const isPartial =
    settings.get('extensions.partialclone') !== undefined ||
    settings.namesIn('remote').some((name) => settings.isOn(`remote.${name}.promisor`));
  if (!isPartial) return;
  // Counting lines makes git ask for them all in one request.
  const args = ['diff-tree', '-r', '--shortstat', '--no-renames', from, to, '--'];
  await (await repo.git()).run(args).catch(explainMissingObjects);
}
