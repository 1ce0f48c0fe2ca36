import type { CommitId } from '../../../shared/ids';
import { type Blame, descendantsOf } from '../../git/blame';
import type { Repository } from '../../git/repository';
import type { TurnRange } from '../../store/provenance-queries';
import type { Store } from '../../store/store';

/** A turn ends within this many commits of any that it made. */
const COMMITS_SEARCHED = 2000;
const CLOCK_SLACK_MS = 24 * 60 * 60_000;

export interface Tracer {
  store: Store;
  repository: Repository;
  signal: AbortSignal;
}

/** The recorded turn, of whichever task, that made a commit in the history of `head`. */
export async function findTurn(
  tracer: Tracer,
  { commit, committedAt }: Blame,
  head: CommitId,
): Promise<TurnRange | null> {
  const { store, repository, signal } = tracer;
  // This spares a walk over all the history that came before lazy did.
  if (committedAt < (store.provenance.beginning() ?? Infinity) - CLOCK_SLACK_MS) return null;
  const parents = await descendantsOf(repository, { commit, head }, COMMITS_SEARCHED, signal);
  for (const turn of store.provenance.turnsEndingAt([commit, ...parents.keys()])) {
    // Only first parents, since what a turn merged in is not its own.
    let at: CommitId | undefined = turn.after;
    while (at !== undefined && at !== commit && at !== turn.before) at = parents.get(at);
    if (at === commit && at !== turn.before && (await isOwn(tracer, turn, commit))) return turn;
  }
  return null;
}

/** A person who pulls or rebases in a task puts the target's commits among its first parents. */
async function isOwn(
  { store, repository }: Tracer,
  turn: TurnRange,
  commit: CommitId,
): Promise<boolean> {
  const task = store.tasks.get(turn.task);
  if (await isInAny(repository, commit, [turn.before, task.base])) return false;
  if (task.status === 'complete') return true;
  return !(await isInAny(repository, commit, [await repository.branchTip(task.target)]));
}

/** A head that git no longer has contains nothing. */
export async function isInAny(
  repository: Repository,
  commit: CommitId,
  heads: readonly (CommitId | null)[],
): Promise<boolean> {
  for (const head of new Set(heads)) {
    if (head === null || (await repository.resolve(head)) === null) continue;
    if (await repository.isAncestor(commit, head)) return true;
  }
  return false;
}
