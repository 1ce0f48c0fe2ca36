import type { CommitId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { type LinkedBranch, linkedName } from '../../../shared/task-origin';
import { isBranchName } from '../../git/branch-name';
import { fetchBranch, trackingRef } from '../../git/fetch-branch';
import { linkedRef } from '../../git/linked-ref';
import type { Repository } from '../../git/repository';
import type { Call } from '../../../shared/call';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { wasMovedFrom } from '../trees/left-behind';

/** A local branch wins. `REMOTE/NAME`, or a name that no local branch has, is fetched. */
export async function findLinkedBranch(
  repository: Repository,
  { name, defaultRemote }: { name: string; defaultRemote: string | null },
  { progress, signal }: Call,
): Promise<{ source: LinkedBranch; tip: CommitId }> {
  const local = name.replace(/^refs\/heads\//, '');
  const localTip = await repository.branchTip(local);
  if (localTip !== null) return { source: { branch: local, remote: null }, tip: localTip };

  const short = name.replace(/^(?:refs\/)?remotes\//, '');
  const remotes = (await repository.settings()).namesIn('remote');
  const named = remotes.find((each) => short.startsWith(`${each}/`));
  const branch = named === undefined ? name : short.slice(named.length + 1);
  const remote = named ?? (local === name ? defaultRemote : null);
  if (remote === null || !isBranchName(branch)) throw notFound(name, '');

  progress({ kind: 'step', step: 'fetch', message: `Fetching ${branch} from ${remote}` });
  const fetch = await fetchBranch(repository, { remote, branch, signal });
  if (fetch.kind === 'not_on_remote') throw notFound(name, `, here or on ${remote}`);
  const tip = await repository.resolve(trackingRef(remote, branch));
  if (fetch.kind === 'failed') {
    const failure = `${remote} could not be asked: ${fetch.reason}`;
    if (tip === null) throw notFound(name, ` here, and ${failure}`);
    progress({ kind: 'notice', message: `${failure}. Linking ${branch} as it was last fetched.` });
  }
  if (tip === null) throw notFound(name, '');
  return { source: { branch, remote }, tip };
}

/** For whoever accepts a task whose linked branch has moved on. It goes by the last fetch. */
export async function linkedBranchWarning(
  collaborators: { store: Store; repository: Repository },
  { id, code, origin, head }: Task,
): Promise<string | null> {
  const { repository } = collaborators;
  if (origin?.kind !== 'link' || head === null) return null;
  const tip = await repository.resolve(linkedRef(origin));
  if (tip === null || (await repository.isAncestor(tip, head))) return null;
  if (await wasMovedFrom(collaborators, { id }, tip)) return null;
  return `${linkedName(origin)} has commits that ${code} lacks. "lazy sync ${code}" brings them in.`;
}

function notFound(name: string, where: string): Refusal {
  return new Refusal('branch_not_found', `There is no branch ${JSON.stringify(name)}${where}.`, {
    next: 'Name a local branch, or one on a remote as REMOTE/BRANCH.',
    command: 'git branch --all',
  });
}
