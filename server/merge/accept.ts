import type { Call } from '../../shared/call';
import type { CommitId, RepoPath, TaskId } from '../../shared/ids';
import { targetLane } from '../../shared/jobs';
import type { Params, Result } from '../../shared/protocol/methods';
import { type Problem, Refusal } from '../../shared/refusal';
import type { Repository } from '../git/repository';
import type { JobQueue } from '../jobs/queue';
import { decideProtected } from '../review/protected/decide';
import { protectedFilesOf } from '../review/protected/protected-files';
import type { Task } from '../store/task-table';
import { findTask, findTaskTo } from '../tasks/find-task';
import { type GateCollaborators, gatherGateFacts } from './gate-facts';
import { failedGates, type GateFacts, nothingToLand } from './gates';
import { squashMessage } from './squash-message';
import { acceptWarnings } from './warnings';

type Collaborators = GateCollaborators &
  Parameters<typeof decideProtected>[0] & { queue: JobQueue; repository: Repository };

interface Accepted {
  task: Task;
  commit: CommitId;
  pending: Problem[];
}

/** What an accept with these params would be refused for. It changes nothing. */
export async function listGates(
  collaborators: GateCollaborators,
  params: Params<'lazy/merge/gates'>,
): Promise<Result<'lazy/merge/gates'>> {
  const task = findTask(collaborators.store, params.task);
  const facts = (await gatherGateFacts(collaborators, task, params))();
  return { gates: failedGates(facts), warnings: acceptWarnings(collaborators.store, task) };
}

/** Checks the gates, stores the intent, and follows the job that lands it. */
export async function acceptTask(
  collaborators: Collaborators,
  params: Params<'lazy/merge/accept'>,
  call: Call,
): Promise<Accepted> {
  const { store, repository } = collaborators;
  const found = findTaskTo(store, 'accept', params.task);
  call.progress({ kind: 'step', step: 'gates', message: `Checking ${found.code}` });
  const [factsNow] = await Promise.all([
    gatherGateFacts(collaborators, found, params),
    repository.identity(),
  ]);
  // Before any approval is recorded, since a refusal changes nothing.
  const head = requireOpen(factsNow());
  for (const message of acceptWarnings(store, found)) call.progress({ kind: 'notice', message });
  const takeBack = await approveFiles(collaborators, found.id, head, params.approveFiles, call);
  try {
    return await landTask(collaborators, found, factsNow, params, call);
  } catch (error) {
    if (!['merging', 'complete'].includes(store.tasks.get(found.id).status)) await takeBack();
    throw error;
  }
}

/** Returns the way to put the earlier decisions back. */
async function approveFiles(
  collaborators: Collaborators,
  id: TaskId,
  head: CommitId,
  files: RepoPath[],
  { actor }: Call,
): Promise<() => Promise<void>> {
  if (files.length === 0) return () => Promise.resolve();
  const task = (): Task => collaborators.store.tasks.get(id);
  const before = (await protectedFilesOf(collaborators, task())).filter(({ path }) =>
    files.includes(path),
  );
  await decideProtected(collaborators, task(), files, 'approved', actor, { head });
  return async () => {
    for (const decision of [null, 'rejected'] as const) {
      const paths = before.filter((file) => file.decision === decision).map(({ path }) => path);
      if (paths.length > 0) await decideProtected(collaborators, task(), paths, decision, actor);
    }
  };
}

async function landTask(
  { store, queue }: Collaborators,
  found: Task,
  factsNow: () => GateFacts,
  params: Params<'lazy/merge/accept'>,
  call: Call,
): Promise<Accepted> {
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
