import type { Call } from '../../../shared/call';
import { forgeLane } from '../../../shared/jobs';
import { oneLine } from '../../../shared/plain-text';
import type { Params } from '../../../shared/protocol/methods';
import type { SubmitPlan } from '../../../shared/protocol/submit';
import { type Problem, Refusal } from '../../../shared/refusal';
import type { PullRequest } from '../../store/pull-request-table';
import type { Task } from '../../store/task-table';
import { findTask } from '../../tasks/find-task';
import { defaultTitle } from '../description/task-text';
import { refreshRequest } from '../follow/refresh';
import { planOpening, requireForge, requireSubmittable, type SubmitCollaborators } from './plan';
import { satisfies, tierOf, unconfirmed } from './tiers';

export interface Submitted {
  task: Task;
  outcome: 'opened' | 'updated';
  warnings: string[];
}

export async function previewSubmit(
  collaborators: SubmitCollaborators,
  name: string,
  signal: AbortSignal,
): Promise<{ task: Task; plan: SubmitPlan | null; problem: Problem | null }> {
  const { id } = findTask(collaborators.store, name);
  const task = (): Task => collaborators.store.tasks.get(id);
  try {
    const plan = await planSubmit(collaborators, name, signal);
    return { task: task(), plan, problem: null };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { task: task(), plan: null, problem: error.toProblem() };
  }
}

export async function planSubmit(
  collaborators: SubmitCollaborators,
  name: string,
  signal: AbortSignal,
): Promise<SubmitPlan> {
  const task = await requireSubmittable(collaborators, name);
  const connection = await requireForge(collaborators.forges, signal);
  const { forge } = connection;
  const title = defaultTitle(collaborators, task);
  const site = { forge: forge.kind, repository: forge.repository, title };
  if (task.pullRequest?.state === 'open') {
    const { branch, base: target, head } = task.pullRequest;
    const request = { branch, target, head: task.head ?? head };
    return { ...site, ...request, isProtected: null, tier: 'none', warnings: [] };
  }
  const { branch, target } = task;
  // First, since the API says why a forge cannot be used more clearly than git does.
  const isProtected = await forge.isProtected(target);
  const { head, warnings } = await planOpening(collaborators, connection, task, signal);
  return { ...site, branch, target, head, isProtected, tier: tierOf(isProtected), warnings };
}

/** Stores a submit, and follows it until the request is open. */
export async function submitTask(
  collaborators: SubmitCollaborators,
  params: Params<'lazy/forge/submit'>,
  call: Call,
): Promise<Submitted> {
  const { store, queue } = collaborators;
  const found = findTask(store, params.task);
  const given = oneLine(params.title ?? '');
  if (given !== '' && found.pullRequest?.state !== 'open') {
    store.submissions.update(found.id, { title: given });
  }
  const task = await requireSubmittable(collaborators, params.task);
  await requireForge(collaborators.forges, call.signal);
  if (task.pullRequest?.state === 'open') {
    return submitAgain(collaborators, task.pullRequest, params, call);
  }
  // What answers the stricter tier answers both, and the job makes every other check.
  if (!satisfies('typed', task, params)) {
    const plan = await planSubmit(collaborators, params.task, call.signal);
    if (!satisfies(plan.tier, task, params)) throw unconfirmed(task, plan, params);
  }

  const job = queue.enqueue({
    ...{ kind: 'submit', task: task.id, lane: forgeLane(task.id), actor: call.actor },
    payload: {
      title: given || defaultTitle(collaborators, task),
      isDraft: params.draft,
      target: task.target,
      after: task.pullRequest?.id ?? null,
    },
  });
  const result: Omit<Submitted, 'task'> = { outcome: 'updated', warnings: [] };
  await queue.follow(job, {
    signal: call.signal,
    progress: (event) => {
      if (event.kind === 'step' && event.step === 'open') result.outcome = 'opened';
      if (event.kind === 'notice') result.warnings.push(event.message);
      else call.progress(event);
    },
  });
  if (result.outcome === 'updated' && (given !== '' || params.draft))
    result.warnings.push(UNCHANGED);
  return { task: store.tasks.get(task.id), ...result };
}

const UNCHANGED = 'The request was open already, so its title and draft state are as they were.';

async function submitAgain(
  collaborators: SubmitCollaborators,
  before: PullRequest,
  params: Params<'lazy/forge/submit'>,
  call: Call,
): Promise<Submitted> {
  const { store, repository } = collaborators;
  if (before.problem?.code === 'branch_set_back' && before.pushedHead !== null) {
    // The problem may be older than the head, and whatever is marked as pushed can be overwritten.
    const isKnown = (await repository.resolve(before.head)) !== null;
    if (isKnown && (await repository.isAncestor(before.head, before.pushedHead))) {
      store.pullRequests.update(before.id, { pushedHead: before.head });
    }
  }
  call.progress({ kind: 'step', step: 'push', message: `Pushing ${before.branch}` });
  await refreshRequest(collaborators, { task: before.task }, call);

  const task = store.tasks.get(before.task);
  const { state, problem, head, pushedHead, url } = task.pullRequest ?? before;
  if (state === 'closed') return submitTask(collaborators, params, call);
  if (state === 'merged') {
    throw new Refusal('request_merged', `${url} has been merged.`, {
      next: 'There is nothing to do. To see where the task stands:',
      command: `lazy show ${task.code}`,
    });
  }
  const isPushed = head === task.head && pushedHead === task.head;
  if (problem !== null && !isPushed) throw Refusal.from(problem);
  const warnings = [
    ...(problem === null ? [] : [problem.message]),
    ...(params.title !== undefined || params.draft ? [UNCHANGED] : []),
    ...(pushedHead === task.head ? [] : [`${task.code} is changing, and is pushed once it rests.`]),
  ];
  return { task, outcome: 'updated', warnings };
}
