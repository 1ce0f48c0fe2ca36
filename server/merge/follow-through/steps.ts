import { SYSTEM } from '../../../shared/call';
import type { StepName } from '../../../shared/follow-through';
import type { CommitId } from '../../../shared/ids';
import { oneLine } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { pushesOnAccept } from '../../config/schema';
import { tagAccept } from '../../git/accept-tag';
import { detectRemote } from '../../git/detect';
import { pushBranch } from '../../git/push';
import type { JobRun } from '../../jobs/queue';
import type { Accept } from '../../store/accept-table';
import type { Step } from '../../store/step-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { cleanUp } from '../../tasks/cleanup';
import { fill } from '../../turns/compose-prompt';
import { closeLosers } from '../attempts/close-losers';
import { targetMoved } from '../sync/auto-sync';
import { startDependents } from './start-dependents';
import { refreshReview, type TaskBranchCollaborators } from '../task-branch';
import { reparentChildren } from '../trees/reparent-children';
import type { PlanCollaborators } from './plan';
import { updateParent } from './update-parent';
import { updateTarget } from './update-target';
import subtaskLanded from './subtask-landed.md?raw';

export type StepCollaborators = PlanCollaborators &
  TaskBranchCollaborators &
  Parameters<typeof reparentChildren>[0] &
  Parameters<typeof closeLosers>[0] &
  Parameters<typeof startDependents>[0] &
  Parameters<typeof targetMoved>[0];

export interface Landed {
  task: Task;
  accept: Accept;
  commit: CommitId;
  step: Step;
}

interface StepWork {
  /** Has to be repeatable. */
  perform(collaborators: StepCollaborators, landed: Landed, run: JobRun): Promise<void>;
  /** Runs in the transaction that finishes the step, and so exactly once. */
  record?(store: Store, landed: Landed): void;
}

export const STEPS: Record<StepName, StepWork> = {
  update_target: {
    perform: (collaborators, { step, commit }) => updateTarget(collaborators, step.target, commit),
  },
  update_parent: {
    async perform(collaborators, { step, commit }, run) {
      const parent = parentAtLanding(collaborators.store, step);
      if (parent !== null) await updateParent(collaborators, parent, commit, run);
    },
  },
  reparent: {
    async perform(collaborators, landed, { progress }) {
      if (isReopened(collaborators.store, landed)) return;
      await reparentChildren(collaborators, landed.task, landed.accept, progress);
    },
  },
  close_attempts: {
    perform: (collaborators, { task }, run) => closeLosers(collaborators, task, run),
  },
  push: { perform: push },
  tag: { perform: ({ repository }, { task, commit }) => tagAccept(repository, task.code, commit) },
  notify_parent: {
    async perform(collaborators, { step }) {
      const parent = parentAtLanding(collaborators.store, step);
      if (parent !== null) await refreshReview(collaborators, parent.id);
    },
    record(store, { task, commit, step }) {
      const parent = parentAtLanding(store, step);
      const facts = { code: task.code, goal: oneLine(task.goal), commit: commit.slice(0, 7) };
      if (parent !== null) store.notes.add(parent.id, fill(subtaskLanded, facts).trim(), SYSTEM);
    },
  },
  start_dependents: { perform: (collaborators, { task }) => startDependents(collaborators, task) },
  sync_siblings: { perform: (collaborators, { step }) => targetMoved(collaborators, step.target) },
  cleanup: {
    async perform(collaborators, landed) {
      if (isReopened(collaborators.store, landed)) return;
      await cleanUp(collaborators, landed.task.id, () => undefined);
    },
  },
};

/** Since this accept, whatever has become of the task after that. */
function isReopened(store: Store, { task, accept }: Landed): boolean {
  return task.status !== 'complete' || store.accepts.lastLanded(task.id)?.id !== accept.id;
}

function parentAtLanding(store: Store, { parent }: Step): Task | null {
  return parent === null ? null : store.tasks.withCode(parent);
}

async function push(
  { configFile, repository }: StepCollaborators,
  { step }: Landed,
  { signal }: JobRun,
): Promise<void> {
  const settings = configFile.require().remote;
  // Turning the setting off is the way out of a push that can never work.
  if (!pushesOnAccept(settings)) return;
  const remote = settings.git_remote ?? (await detectRemote(repository));
  if (remote === null) {
    throw new Refusal('no_remote', `There is no remote to push ${step.target} to.`, {
      next: 'Add one with "git remote add", or turn pushing off.',
      command: 'lazy config set remote.push_on_accept false',
    });
  }
  await pushBranch(repository, { remote, branch: step.target, signal });
}
