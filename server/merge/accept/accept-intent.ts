import type { Actor, Call } from '../../../shared/call';
import type { CommitId, RepoPath, TaskId } from '../../../shared/ids';
import { forgeMergeLane, targetLane } from '../../../shared/jobs';
import type { Params } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { decideProtected } from '../../review/protected/decide';
import { protectedFilesOf } from '../../review/protected/protected-files';
import type { Task } from '../../store/task-table';
import { acceptSubject } from '../../tasks/accept-subject';
import { memberIdentity } from '../../tasks/member-identity';
import { requireUnaccepted } from './accepted-already';
import { requestToMerge } from './forge-gates';
import { type GateCollaborators, gatherGateFacts } from './gate-facts';
import { failedGates, type GateFacts, nothingToLand } from './gates';
import { squashMessage } from './squash-message';
import { acceptWarnings } from './warnings';

export type IntentCollaborators = GateCollaborators & Parameters<typeof decideProtected>[0];
type AcceptParams = Params<'lazy/merge/accept'>;

/** A task whose gates were open a moment ago. */
export interface Cleared {
  task: Task;
  head: CommitId;
  factsNow: () => GateFacts;
}

/** An accept that is stored, and the job that lands it. */
export interface Intent {
  accept: number;
  job: number;
}

/** Refuses unless every gate is open. It changes nothing. */
export async function clearGates(
  collaborators: IntentCollaborators,
  task: Task,
  params: AcceptParams,
  { actor, progress }: Call,
): Promise<Cleared> {
  progress({ kind: 'step', step: 'gates', message: `Checking the gates of ${task.code}` });
  const [{ factsNow, warnings: ofForge }, warnings] = await Promise.all([
    gatherGateFacts(collaborators, task, params, actor, 'accept'),
    acceptWarnings(collaborators, task),
    collaborators.repository.identity(),
  ]);
  requireUnaccepted(collaborators.store, task);
  const head = requireOpen(factsNow());
  for (const message of [...warnings, ...ofForge]) progress({ kind: 'notice', message });
  return { task, head, factsNow };
}

/** Looks at the gates once more, and queues the accept. A refusal comes before any write. */
export function storeIntent(
  { store, queue, configFile }: IntentCollaborators,
  cleared: Cleared,
  params: AcceptParams,
  call: Call,
): Intent {
  return store.transaction(() => {
    requireUnaccepted(store, cleared.task);
    const head = requireOpen(cleared.factsNow());
    const task = store.tasks.get(cleared.task.id);
    // The passphrase, if one was needed, was asked for the target as it was.
    if (task.target !== cleared.task.target) throw retargeted(task);
    const { actor } = call;
    const template = configFile.require().git.commit_template;
    const message = squashMessage(task, params, template, memberIdentity(store, actor));
    store.requests.claim(call);
    store.tasks.transition(task.id, 'merging', { actor });
    // While a message about the last accept stands, none can be filed about this one.
    store.messages.resolve(acceptSubject(task));
    const request = requestToMerge(configFile, task)?.id ?? null;
    if (request !== null) store.pullRequests.update(request, { hold: null });
    const accept = store.accepts.insert({
      task: task.id,
      head,
      fromStatus: task.status,
      reason: params.reason ?? null,
      message,
      actor,
      request,
    });
    const kind = request === null ? 'accept' : 'forge_accept';
    const lane = request === null ? targetLane(task.target) : forgeMergeLane(task.target);
    const job = queue.enqueue({ kind, task: task.id, lane, payload: { accept }, actor });
    return { accept, job };
  });
}

/** Returns the way to put the earlier decisions back. */
export async function approveFiles(
  collaborators: IntentCollaborators,
  id: TaskId,
  head: CommitId,
  files: RepoPath[],
  actor: Actor,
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

export function retargeted({ code, target }: Task): Refusal {
  return new Refusal('target_changed', `${code} has just been moved onto ${target}.`, {
    next: 'Accept it again if it is to land there.',
    command: `lazy accept ${code}`,
  });
}
