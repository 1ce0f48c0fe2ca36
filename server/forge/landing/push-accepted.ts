import { Refusal } from '../../../shared/refusal';
import type { Repository } from '../../git/repository';
import { wasMovedFrom } from '../../merge/trees/left-behind';
import type { Accept } from '../../store/accept-table';
import type { PullRequest } from '../../store/pull-request-table';
import type { Task } from '../../store/task-table';
import type { ForgeRequest } from '../drivers/forge';
import { isApprovedHead, requireApprovedBase } from '../push/approved-head';
import type { PushCollaborators } from '../push/push-changes';
import { branchDeleted, fromFork, notFastForward, setBack } from '../push/push-problems';
import { remoteTip } from '../push/remote-tip';
import { isOwnTip, sendHead } from '../push/send-head';
import { isLinked } from '../push/standing';

interface Pushing {
  task: Task;
  accept: Accept;
  seen: ForgeRequest;
  remote: string;
  signal: AbortSignal;
}

/** Brings the request to the accepted head, unless someone else has moved it. */
export async function pushAccepted(
  collaborators: PushCollaborators,
  id: PullRequest['id'],
  { task, accept: { head }, seen, remote, signal }: Pushing,
): Promise<void> {
  const { store, repository } = collaborators;
  if (seen.head === head) return;
  const { branch } = store.pullRequests.get(id);
  if (seen.isFromFork) {
    const isBehind = await contains(repository, head, seen.head);
    throw isBehind ? fromFork(task) : headMoved(task, branch);
  }
  const tipNow = (): Promise<string | null> => remoteTip(repository, { remote, branch, signal });
  const tip = await tipNow();
  const request = store.pullRequests.get(id);
  if (tip === null) throw branchDeleted(task, request);

  if (tip !== head) {
    const isOwn = isOwnTip(store, store.tasks.get(task.id), tip);
    const isBehind = await contains(repository, head, tip);
    if (!isOwn && !isBehind && !(await wasMovedFrom(collaborators, task, tip))) {
      throw headMoved(task, branch);
    }
    const last = request.pushedHead;
    if (!isOwn && isBehind && last !== null && (await contains(repository, last, tip))) {
      throw setBack(task, request, tip);
    }
    if (!isBehind && isLinked(task, request)) throw notFastForward(task, request);
    // The gates have seen the task's own files, but not what it has of its parent's.
    if (!(await isApprovedHead(collaborators, task, { head, remote }))) {
      await requireApprovedBase(collaborators, task, remote);
    }
    await sendHead(collaborators, task, { remote, branch, commit: head, lease: tip, signal }).catch(
      async (error: unknown) => {
        // The job that follows the request may have been pushing the same commit.
        const after = await tipNow();
        if (after !== head) throw after === tip ? error : headMoved(task, branch);
      },
    );
  }
  store.pullRequests.update(id, { head, pushedHead: head });
}

export function headMoved({ code }: Task, branch: string): Refusal {
  const message = `Someone else has changed ${branch} on the forge, so it is not what was reviewed of ${code}.`;
  return new Refusal('request_head_moved', message, {
    next: 'Take their commits in, review them, and accept again.',
    command: `lazy sync ${code}`,
    action: { title: 'Take them in', method: 'lazy/sync/run', params: { task: code } },
  });
}

async function contains(repository: Repository, head: string, commit: string): Promise<boolean> {
  const known = await Promise.all([head, commit].map((each) => repository.resolve(each)));
  return !known.includes(null) && repository.isAncestor(commit, head);
}
