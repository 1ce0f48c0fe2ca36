import type { CommitId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import type { JobQueue } from '../../jobs/queue';
import { wasMovedFrom } from '../../merge/trees/left-behind';
import type { PatternCollaborators } from '../../review/patterns/maintained';
import type { PullRequest } from '../../store/pull-request-table';
import type { Task } from '../../store/task-table';
import { withCurrentHead } from '../../tasks/current-head';
import type { Look } from '../follow/look';
import { isAimed } from '../stack/retarget';
import { isApprovedHead } from './approved-head';
import { branchDeleted, forcePushed, fromFork, notFastForward, setBack } from './push-problems';
import { forkTip, remoteTip } from './remote-tip';
import { isOwnTip, sendHead } from './send-head';
import { isAtRest, isLinked } from './standing';
import { takeIn } from './take-in';

export type PushCollaborators = PatternCollaborators & { queue: JobQueue };

/** How often it starts over because one of the two branches moved meanwhile. */
const ROUNDS = 4;

/** Brings a resting task's branch and its request's into step, and overwrites nobody's commits. */
export async function pushChanges(collaborators: PushCollaborators, look: Look): Promise<void> {
  for (let round = 1; round <= ROUNDS; round += 1) {
    try {
      if ((await pushOnce(collaborators, look)) === 'done') return;
    } catch (error) {
      const isStale = error instanceof Refusal && error.code === 'push_stale';
      if (!isStale || round === ROUNDS) throw error;
    }
  }
}

async function pushOnce(collaborators: PushCollaborators, look: Look): Promise<'done' | 'again'> {
  const { store, repository } = collaborators;
  const { seen, remote, signal } = look;
  const request = look.request();
  const task = await withCurrentHead(collaborators, look.task());
  const { head } = task;
  const { branch, pushedHead } = request;
  if (request.state !== 'open' || head === null || !isSettled(collaborators, task)) return 'done';
  // A branch that was moved would show its new target's work as its own.
  if (!isAimed(store, task, request)) return 'done';
  if (head === pushedHead && head === seen.head) return 'done';

  const tip = seen.isFromFork
    ? await forkTip(repository, look)
    : await remoteTip(repository, { remote, branch, signal });
  if (tip === null) throw branchDeleted(task, request);
  if (tip !== head) {
    const standing = await standingOf(collaborators, task, request, { head, tip });
    if (standing === 'ahead') {
      const hasRun = await takeIn(collaborators, task, { remote, branch, tip, head, signal });
      return hasRun ? 'again' : 'done';
    }
    if (standing === 'rewritten') throw forcePushed(task, request, remote, tip);
    if (standing === 'set_back') throw setBack(task, request, tip);
    if (seen.isFromFork) throw fromFork(task);
    if (isLinked(task, request) && !(await repository.isAncestor(tip, head))) {
      throw notFastForward(task, request);
    }
    if (!(await isApprovedHead(collaborators, task, { head, remote }))) return 'again';
    // `sendHead` forgets the last commit that was sent, which this may be.
    store.pullRequests.update(request.id, { pushedHead: tip });
    await sendHead(collaborators, task, { remote, branch, commit: head, lease: tip, signal });
  }
  store.transaction(() => {
    store.pullRequests.update(request.id, { head, pushedHead: head });
    store.submissions.update(task.id, { sentHead: null });
  });
  look.seen = { ...seen, head };
  return 'done';
}

function isSettled({ store }: PushCollaborators, task: Task): boolean {
  const isChanging = store.moves.isMoving(task.id) || store.syncs.unfinishedMerge(task.id) !== null;
  return isAtRest(task) && !isChanging;
}

/** What has become of the forge's branch since lazy last had to do with it. */
async function standingOf(
  collaborators: PushCollaborators,
  task: Task,
  { pushedHead }: PullRequest,
  { head, tip }: { head: CommitId; tip: CommitId },
): Promise<'known' | 'ahead' | 'set_back' | 'rewritten'> {
  const { store, repository } = collaborators;
  if (isOwnTip(store, task, tip)) return 'known';
  // After an amend nothing keeps the old head, and git may have collected it.
  const last = pushedHead && (await repository.resolve(pushedHead));
  if (last !== null && (await repository.isAncestor(tip, last))) {
    return (await repository.isAncestor(last, head)) ? 'set_back' : 'known';
  }
  if ((await repository.isAncestor(tip, head)) || (await wasMovedFrom(collaborators, task, tip))) {
    return 'known';
  }
  const isAhead =
    pushedHead === null || (last !== null && (await repository.isAncestor(last, tip)));
  return isAhead ? 'ahead' : 'rewritten';
}
