import { SYSTEM } from '../../../shared/call';
import { forgeLane } from '../../../shared/jobs';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { ENDED } from '../../../shared/task-status';
import type { Repository } from '../../git/repository';
import type { JobQueue } from '../../jobs/queue';
import type { PullRequest } from '../../store/pull-request-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { isLanding, parentOf } from '../../tasks/tree';
import type { ForgeRequest } from '../drivers/forge';
import type { Look } from '../follow/look';
import { remoteTip } from '../push/remote-tip';
import { isLinked } from '../push/standing';
import { targetMissing } from './target-missing';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  repository: Repository;
}

/** Whether the request has followed the task's last move. A linked one keeps its author's target. */
export function isAimed(store: Store, task: Task, request: PullRequest): boolean {
  const aimedAt = store.submissions.get(task.id).target ?? request.base;
  return isLinked(task, request) || aimedAt === task.target;
}

/** Has an open request follow its task to a new target. It never undoes what a person chose on the forge. */
export async function retarget({ store, repository }: Collaborators, look: Look): Promise<void> {
  const { forge, remote, seen, signal } = look;
  const [task, request] = [look.task(), look.request()];
  const { target } = task;
  if (isLinked(task, request)) return;
  const aimedAt = store.submissions.get(task.id).target;
  if (seen.base === target && aimedAt === target) return;

  if (seen.base !== target) {
    if (aimedAt === target) {
      // A forge does this by itself when the parent merges, and the task is about to follow.
      if (await hasParentMerged(store, look, task)) return;
      throw retargetedOnForge(task, seen);
    }
    if ((await remoteTip(repository, { remote, branch: target, signal })) === null) {
      throw targetMissing(task, remote);
    }
    look.seen = await forge.updateRequest(request.number, { base: target });
  }
  store.transaction(() => {
    store.pullRequests.update(request.id, { base: target });
    store.submissions.update(task.id, { target });
  });
}

/**
 * A forge may close a request when the branch that it targets is deleted, and then refuses to
 * reopen it. Nobody meant that, so another is opened. Call it before the close is recorded.
 */
export async function replaceIfOrphaned(
  { store, queue, repository }: Collaborators,
  look: Look,
): Promise<void> {
  const { remote, seen, signal } = look;
  const [task, request] = [look.task(), look.request()];
  if (request.state !== 'open') return;
  if (seen.state !== 'closed' || ENDED.includes(task.status) || isLinked(task, request)) return;
  if (queue.has(task.id, 'submit')) return;
  if (seen.base === task.target && !(await hasParentMerged(store, look, task))) return;
  if ((await remoteTip(repository, { remote, branch: seen.base, signal })) !== null) return;

  const { title, body, isDraft, base } = seen;
  const payload = { title, isDraft, after: request.id, target: base, replaces: { body } };
  queue.enqueue({
    kind: 'submit',
    task: task.id,
    lane: forgeLane(task.id),
    payload,
    actor: SYSTEM,
  });
}

async function hasParentMerged(store: Store, { forge }: Look, task: Task): Promise<boolean> {
  const parent = parentOf(store, task);
  if (parent === null) return false;
  if (ENDED.includes(parent.status) || isLanding(parent)) return true;
  const { pullRequest } = parent;
  return pullRequest !== null && (await forge.getRequest(pullRequest.number)).state === 'merged';
}

function retargetedOnForge({ code, target }: Task, { base }: ForgeRequest): Refusal {
  const message = `The request of ${code} was changed to merge into ${base}, but the task targets ${target}.`;
  return new Refusal('retargeted_on_forge', message, {
    next: 'Move the task there too, or change the request back.',
    command: `lazy reparent ${code} --parent ${shellQuote(base)}`,
  });
}
