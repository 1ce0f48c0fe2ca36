import type { Call } from '../../../shared/call';
import type { BranchName } from '../../../shared/ids';
import { forgeMergeLane, type Lane, targetLane } from '../../../shared/jobs';
import type { ReportProgress } from '../../../shared/progress';
import type { QueueEntry } from '../../../shared/protocol/merge';
import { Refusal } from '../../../shared/refusal';
import { someNames } from '../../../shared/some-names';
import type { Repository } from '../../git/repository';
import type { JobQueue } from '../../jobs/queue';
import type { Accept } from '../../store/accept-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { acceptSubject } from '../../tasks/accept-subject';
import { findTask } from '../../tasks/find-task';
import { isUnconfirmed, statusWithout } from '../recovery/hand-back';

interface Queued {
  accept: Accept;
  task: Task;
  /** The codes of the tasks before it in its target's queue. */
  ahead: string[];
}

/** `target` is a branch, or a task that stands for its own. */
export async function listQueue(
  { store, repository }: { store: Store; repository: Repository },
  target?: string,
): Promise<QueueEntry[]> {
  const branch = target === undefined ? null : await findTarget(store, repository, target);
  return queued(store)
    .filter(({ task }) => branch === null || task.target === branch)
    .sort((a, b) => a.task.target.localeCompare(b.task.target))
    .map(({ accept, task, ahead }) => ({
      task: task.code,
      goal: task.goal,
      target: task.target,
      place: ahead.length + 1,
      stage: ahead.length > 0 ? 'waiting' : isBeingChecked(store, accept) ? 'checking' : 'landing',
      isRemovable: isRemovable(store, accept),
      acceptedBy: { kind: accept.actor.kind, name: accept.actor.name },
      queuedAt: new Date(accept.createdAt).toISOString(),
    }));
}

/** The codes of the tasks in a target's queue. */
export function queuedFor(store: Store, target: BranchName): string[] {
  return queued(store)
    .filter(({ task }) => task.target === target)
    .map(({ task }) => task.code);
}

/** Those of them that an accept would wait for. The forge's merges and lazy's own are two lines. */
export function queuedAhead(store: Store, target: BranchName, request: number | null): string[] {
  return queued(store)
    .filter(({ task, accept }) => lineOf(task.target, accept.request) === lineOf(target, request))
    .map(({ task }) => task.code);
}

/** Hands a task back as it was, and ends its check if one is running. */
export async function removeFromQueue(
  { store, queue }: { store: Store; queue: JobQueue },
  params: { task: string },
  call: Call,
): Promise<Task> {
  const { id, code } = findTask(store, params.task);
  const { wasBeingChecked, woundDown } = store.transaction(() => {
    const accept = store.accepts.pending().find(({ task }) => task === id);
    if (accept === undefined) {
      const message = `${code} is not in a merge queue: it is ${store.tasks.get(id).status}.`;
      throw new Refusal('not_queued', message, { next: 'See what is.', command: 'lazy queue' });
    }
    if (!isRemovable(store, accept)) {
      throw new Refusal('already_landing', `${code} is being landed, and may have landed.`, {
        next: `Wait for that to finish. "lazy revert ${code}" then takes it back.`,
        command: `lazy wait ${code}`,
      });
    }
    const wasBeingChecked = isBeingChecked(store, accept);
    store.requests.claim(call);
    store.accepts.settle(accept.id, 'refused');
    const by = { actor: call.actor, reason: 'Taken out of the merge queue' };
    const task = store.tasks.get(id);
    const problem = isUnconfirmed(task) ? null : undefined;
    store.tasks.transition(id, statusWithout(task, accept), by, { problem });
    store.messages.resolve(acceptSubject({ id }));
    return { wasBeingChecked, woundDown: queue.cancel(id, 'accept', 'forge_accept') };
  });
  // Any other run may be waiting for a lane, and ends by itself once it finds the accept settled.
  if (wasBeingChecked) {
    call.progress({ kind: 'step', step: 'stop', message: `Ending the check of ${code}` });
    await woundDown;
  }
  return store.tasks.get(id);
}

export function removedFromQueue(code: string): Refusal {
  return new Refusal('removed_from_queue', `${code} was taken out of the merge queue.`, {
    next: 'Nothing of it has landed. To queue it again:',
    command: `lazy accept ${code}`,
  });
}

/** Reports where the first unfinished one of some accepts stands, until it is told to stop. */
export function reportPlace(store: Store, accepts: number[], progress: ReportProgress): () => void {
  let last = '';
  const report = (): void => {
    const first = queued(store).find(({ accept }) => accepts.includes(accept.id));
    if (first === undefined || first.ahead.length === 0) return;
    const { task, ahead } = first;
    const message = `${task.code} is number ${ahead.length + 1} in the queue for ${task.target}, behind ${someNames(ahead)}`;
    if (message !== last) progress({ kind: 'step', step: 'queue', message });
    last = message;
  };
  report();
  return store.onChange((changes) => {
    if (changes.some(({ area }) => area === 'accept')) report();
  });
}

async function findTarget(store: Store, repository: Repository, name: string): Promise<BranchName> {
  const task = store.tasks.withCode(name);
  if (task !== null) return task.branch;
  const branch = name.replace(/^refs\/heads\//, '');
  const isKnown = queuedFor(store, branch).length > 0 || (await repository.branchTip(branch));
  if (isKnown) return branch;
  throw new Refusal('branch_not_found', `"${name}" is neither a task nor a branch.`, {
    next: 'Check the name, or see every queue.',
    command: 'lazy queue',
  });
}

function queued(store: Store): Queued[] {
  const lines = new Map<string, string[]>();
  return store.accepts.pending().map((accept) => {
    const task = store.tasks.get(accept.task);
    const line = lineOf(task.target, accept.request);
    const ahead = lines.get(line) ?? [];
    lines.set(line, [...ahead, task.code]);
    return { accept, task, ahead };
  });
}

function lineOf(target: BranchName, request: number | null): Lane {
  return request === null ? targetLane(target) : forgeMergeLane(target);
}

/** A squash is stored just before it is published, and a new check means that it did not land. */
function isRemovable(store: Store, accept: Accept): boolean {
  if (isBeingChecked(store, accept)) return true;
  if (accept.request === null || accept.attempts === 0) return accept.squash === null;
  // A forge may stay away for good, and a merge that it did make is still noticed.
  return accept.squash === null && isUnconfirmed(store.tasks.get(accept.task));
}

function isBeingChecked(store: Store, { task, id }: Accept): boolean {
  return store.checks.isRunning(task, id);
}
