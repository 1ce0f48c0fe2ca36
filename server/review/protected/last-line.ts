import type { FileChange } from '../../../shared/file-change';
import { LIMITS } from '../../../shared/limits';
import type { Repository } from '../../git/repository';
import { GitError } from '../../git/run-git';

/**
 * Whether the one line that git counts as deleted has only gained its line break, which is what
 * appending does to a file that ended without one.
 */
export async function onlyEndsLastLine(
  repository: Repository,
  { kind, status, additions, deletions, oldMode, newMode, oldBlob, newBlob }: FileChange,
): Promise<boolean> {
  const isCandidate = kind === 'text' && status === 'modified' && oldMode === newMode;
  if (!isCandidate || deletions !== 1 || (additions ?? 0) < 2) return false;
  const before = await textOf(repository, oldBlob);
  if (before === null || before.endsWith('\n')) return false;
  const after = await textOf(repository, newBlob);
  if (after === null) return false;

  const wanted = before.split('\n');
  let found = 0;
  for (const line of after.split('\n')) {
    const isLast = found === wanted.length - 1;
    if (line === wanted[found] || (isLast && line === `${wanted[found] ?? ''}\r`)) found += 1;
  }
  return found === wanted.length;
}

async function textOf(repository: Repository, blob: string | null): Promise<string | null> {
  if (blob === null) return null;
  const git = await repository.git();
  try {
    const { stdout } = await git.run(['cat-file', 'blob', blob], { maxBytes: LIMITS.text });
    return stdout.toString('latin1');
  } catch (error) {
    // A file too large to compare stays a violation, for a person to judge.
    if (error instanceof GitError && error.reason === 'too_much_output') return null;
    throw error;
  }
}
