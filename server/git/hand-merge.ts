import type { CommitId } from '../../shared/ids';
import type { Repository } from './repository';

/** The merge that brought `head` onto the line of `tip`, or `head` itself after a fast-forward. */
export async function arrivalOf(
  repo: Repository,
  head: CommitId,
  tip: CommitId,
): Promise<CommitId> {
  const git = await repo.git();
  const [line, descendants] = await Promise.all([
    git.text(['rev-list', '--first-parent', '--parents', '--reverse', `${head}..${tip}`]),
    git.text(['rev-list', '--ancestry-path', `${head}..${tip}`]),
  ]);
  const containsHead = new Set(descendants.split('\n'));
  for (const entry of line.split('\n')) {
    const [commit = '', firstParent] = entry.split(' ');
    if (commit !== '' && containsHead.has(commit)) return firstParent === head ? head : commit;
  }
  return head;
}

export async function haveSameFiles(repo: Repository, a: CommitId, b: CommitId): Promise<boolean> {
  const git = await repo.git();
  const [first, second] = (await git.text(['rev-parse', `${a}^{tree}`, `${b}^{tree}`])).split('\n');
  return first === second;
}

export async function commitsBetween(
  repo: Repository,
  base: CommitId,
  head: CommitId,
): Promise<Set<CommitId>> {
  return new Set((await (await repo.git()).text(['rev-list', `${base}..${head}`])).split('\n'));
}
