import type { Call } from '../../../shared/call';
import { Refusal } from '../../../shared/refusal';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { draftTask } from '../../tasks/draft';
import { findTaskTo } from '../../tasks/find-task';
import { type ReopenCollaborators, reopenTask } from '../../tasks/reopen';
import { seedBranchTask } from '../../tasks/seed-branch';
import { fill } from '../../turns/compose-prompt';
import type { RevertPlan } from './plan-revert';
import prompt from './revert-prompt.md?raw';

/** An open task whose change undoes the accept. One that a refused revert closed is used again. */
export async function makeRevertTask(
  collaborators: ReopenCollaborators,
  task: Task,
  plan: RevertPlan,
  call: Call,
): Promise<Task> {
  const { store } = collaborators;
  const { accept, squash, place, head } = plan;
  const earlier = store.reverts.latestOf(accept.id);
  const closed = earlier === null ? null : store.tasks.get(earlier.task);
  const isReusable =
    closed?.status === 'abandoned' &&
    closed.target === place.target &&
    store.accepts.lastLanded(closed.id) === null &&
    isUntouched(store, closed, accept.id);
  if (isReusable) return reopenTask(collaborators, { task: closed.code }, call);

  const draft = await draftTask(collaborators, {
    goal: `Revert "${task.goal}"`,
    prompt: fill(prompt, { code: task.code, goal: task.goal, commit: squash }),
    codeHint: `revert-${task.code}`,
    beside: { ...task, ...place },
    agentOf: task,
    origin: { kind: 'revert', task: task.code },
  });
  const alongside = ({ id }: Task): void => {
    findTaskTo(store, 'revert', task.code);
    if (store.reverts.latestOf(accept.id)?.task !== earlier?.task) throw underWay(task);
    store.reverts.save({ task: id, accept: accept.id, seed: head });
    store.moves.addFormerBase(id, squash);
    // It is accepted or synced next, so an automatic sync would only be in the way.
    store.syncs.setSeenTip(id, plan.tip);
  };
  const seed = { head, base: squash, reason: `Reverts ${task.code}`, alongside };
  return seedBranchTask(collaborators, draft, { ...seed, baseSource: 'local' }, call);
}

/** Whether the revert's change is still lazy's own exact inverse. */
export function isUntouched(store: Store, reverter: Task, accept: number): boolean {
  const revert = store.reverts.latestOf(accept);
  return revert !== null && store.syncs.followsCleanly(reverter, revert.seed);
}

function underWay({ code }: Task): Refusal {
  return new Refusal('revert_open', `Another command is reverting ${code}.`, {
    next: 'See how that ends.',
    command: `lazy show ${code}`,
  });
}
