import type { Call } from '../../../shared/call';
import type { CommitId } from '../../../shared/ids';
import { oneLine } from '../../../shared/plain-text';
import type { NewTaskParams } from '../../../shared/protocol/tasks';
import { Refusal } from '../../../shared/refusal';
import { type LinkedBranch, linkedName } from '../../../shared/task-origin';
import { OPEN } from '../../../shared/task-status';
import { listCommits } from '../../git/diff';
import type { Repository } from '../../git/repository';
import { chooseStartPoint } from '../../git/start-point';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { choosePlace } from '../../tasks/choose-place';
import { draftTask } from '../../tasks/draft';
import { seedBranchTask, type SeedCollaborators } from '../../tasks/seed-branch';
import { requireParentBranch } from '../../tasks/tree';
import { projectRemote } from '../sync/known-tip';

export const GOAL_CHARACTERS = 200;

export interface Linked {
  source: LinkedBranch;
  tip: CommitId;
  /** The remote's tip of the target, where that and not the local one says what the change is. */
  upstream?: CommitId;
  /** Runs in the transaction that stores the task. If it throws, no task is made. */
  alongside?: (task: Task) => void;
}

/** Makes a task of someone's branch. The task gets a branch of its own. */
export async function linkBranch(
  collaborators: SeedCollaborators,
  linked: Linked,
  params: NewTaskParams,
  call: Call,
): Promise<Task> {
  const { store, repository, configFile } = collaborators;
  const { progress, signal } = call;
  const { source, tip: head, upstream } = linked;
  const { parent, target } = await choosePlace(collaborators, configFile.require(), params);
  const name = linkedName(source);
  requireLinkable(store, source, { parent, target });

  const remote = parent === null ? await projectRemote(collaborators) : null;
  const start = await chooseStartPoint(repository, {
    target,
    remote,
    signal,
    opening: 'Comparing with',
  });
  const isByUpstream = upstream !== undefined && parent === null && upstream !== start.commit;
  if (start.notice !== null && !isByUpstream) progress({ kind: 'notice', message: start.notice });
  const base = await repository.mergeBase(isByUpstream ? upstream : start.commit, head);
  if (base === null) {
    throw new Refusal('unrelated_branch', `${name} has no history in common with ${target}.`, {
      next: 'Give the branch that it grew from as --parent. In a shallow clone, fetch more history first.',
    });
  }
  if (base === head) {
    progress({ kind: 'notice', message: `${name} has no commit that ${target} lacks.` });
  }

  const draft = await draftTask(collaborators, {
    ...params,
    goal: params.goal ?? (await goalOf(repository, source, base, head)),
    // A fork's branch often has the target's name, which says nothing.
    codeHint: source.branch === target && source.request ? undefined : source.branch,
    origin: { kind: 'link', ...source },
  });
  const alongside = (task: Task): void => {
    // Either may have changed during the fetches.
    linked.alongside?.(task);
    requireLinkable(store, source, task);
    store.requests.claim(call);
  };
  const baseSource = isByUpstream ? 'remote' : start.source;
  const seed = { head, base, baseSource, reason: `Linked to ${name}`, alongside };
  return seedBranchTask(collaborators, draft, seed, call);
}

/** `place` has an id once the new task is stored. */
function requireLinkable(
  store: Store,
  source: LinkedBranch,
  place: Pick<Task, 'parent' | 'target'> & Partial<Pick<Task, 'id'>>,
): void {
  const name = linkedName(source);
  const isLocal = source.remote === null;
  if (isLocal && source.branch === place.target) {
    throw new Refusal('branch_is_target', `${name} is the branch that the task would land on.`, {
      next: 'Name the branch that holds the work, or another target with --parent.',
    });
  }
  const owner = store.tasks.list(OPEN).find(({ id, branch, origin }) => {
    const isLinked = origin?.kind === 'link' && linkedName(origin) === name;
    return id !== place.id && (isLinked || (isLocal && branch === source.branch));
  });
  if (owner !== undefined) {
    throw new Refusal('branch_has_task', `${name} belongs to the task ${owner.code} already.`, {
      next: 'Use that task. A sync brings in the commits that a linked branch has gained.',
      command: `lazy show ${owner.code}`,
    });
  }
  const parent = place.parent === null ? null : store.tasks.withCode(place.parent);
  if (parent !== null) requireParentBranch(parent, { code: name });
}

/** A branch of one commit is described by that commit. */
async function goalOf(
  repository: Repository,
  { branch }: LinkedBranch,
  base: CommitId,
  head: CommitId,
): Promise<string> {
  const [newest, older] = await listCommits(repository, base, head, 2);
  const subject = older === undefined ? oneLine(newest?.subject ?? '') : '';
  return subject === '' || subject.length > GOAL_CHARACTERS ? `Merge ${branch}` : subject;
}
