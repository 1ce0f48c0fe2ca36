import type { Call } from '../../shared/call';
import type { CommitId } from '../../shared/ids';
import { targetLane } from '../../shared/jobs';
import { counted } from '../../shared/plain-text';
import type { Params } from '../../shared/protocol/methods';
import { type Problem, Refusal } from '../../shared/refusal';
import type { Repository } from '../git/repository';
import type { JobQueue } from '../jobs/queue';
import { decideProtected } from '../review/protected/decide';
import { restoredFilesOf } from '../review/protected/protected-files';
import type { Task } from '../store/task-table';
import { findTask, findTaskTo } from '../tasks/find-task';
import { type GateCollaborators, gatherGateFacts } from './gate-facts';
import { failedGates, type GateFacts, nothingToLand } from './gates';
import { squashMessage } from './squash-message';

type Collaborators = GateCollaborators &
  Parameters<typeof decideProtected>[0] & { queue: JobQueue; repository: Repository };

/** What an accept with these params would be refused for. It changes nothing. */
export async function listGates(
  collaborators: GateCollaborators,
  params: Params<'lazy/merge/gates'>,
): Promise<Problem[]> {
  const task = findTask(collaborators.store, params.task);
  return failedGates((await gatherGateFacts(collaborators, task, params))());
}

/** Checks the gates, stores the intent, and follows the job that lands it. */
export async function acceptTask(
  collaborators: Collaborators,
  params: Params<'lazy/merge/accept'>,
  call: Call,
): Promise<{ task: Task; commit: CommitId; pending: Problem[] }> {
  const { store, queue, repository } = collaborators;
  const found = findTaskTo(store, 'accept', params.task);
  call.progress({ kind: 'step', step: 'gates', message: `Checking ${found.code}` });
  const [factsNow] = await Promise.all([
    gatherGateFacts(collaborators, found, params),
    repository.identity(),
  ]);
  if (params.approveFiles.length > 0) {
    // Only once nothing else is in the way, since a refusal changes nothing.
    requireOpen(factsNow());
    await decideProtected(
      collaborators,
      store.tasks.get(found.id),
      params.approveFiles,
      'approved',
      call.actor,
    );
  }

  const { accept, job } = store.transaction(() => {
    const head = requireOpen(factsNow());
    const task = store.tasks.get(found.id);
    store.requests.claim(call);
    const { actor } = call;
    store.tasks.transition(task.id, 'merging', { actor });
    const accept = store.accepts.insert({
      task: task.id,
      head,
      fromStatus: task.status,
      reason: params.reason ?? null,
      message: squashMessage(task, params),
      actor,
    });
    const lane = targetLane(task.target);
    const job = queue.enqueue({ kind: 'accept', task: task.id, lane, payload: { accept }, actor });
    return { accept, job };
  });
  const restored = restoredFilesOf(store, found.id).length;
  if (restored > 0) {
    const message = `The work includes lazy's restore of ${counted(restored, 'protected file')}.`;
    call.progress({ kind: 'notice', message });
  }
  await queue.follow(job, call);
  await queue.firstRunOf(found.id, 'cleanup', call);

  const task = store.tasks.get(found.id);
  const commit = store.accepts.get(accept).squash;
  if (commit === null) throw new Error(`${task.code} was accepted without a commit.`);
  return { task, commit, pending: task.problem === null ? [] : [task.problem] };
}

/** Returns the head that may land. */
function requireOpen(facts: GateFacts): CommitId {
  const { code, head } = facts.task;
  const [first, ...others] = failedGates(facts);
  if (first === undefined && head !== null) return head;
  const { remedy, ...problem } = first ?? nothingToLand(code);
  const more =
    others.length === 0 ? '' : ` More is in the way: see "lazy accept ${code} --dry-run".`;
  throw Refusal.from({ ...problem, remedy: { ...remedy, next: remedy.next + more } });
}
