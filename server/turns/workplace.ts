import type { CommitId } from '../../shared/ids';
import type { ReportProgress } from '../../shared/progress';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { hasBegun } from '../../shared/task-status';
import type { Config } from '../config/schema';
import { detectRemote } from '../git/detect';
import type { Repository } from '../git/repository';
import { chooseStartPoint } from '../git/start-point';
import type { ProjectLayout } from '../home/layout';
import type { Environments } from '../runner/environments';
import type { PreparedRunner, Runner } from '../runner/runner';
import type { ContestStart } from '../store/attempt-table';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import type { WorkspaceOf } from '../tasks/current-head';
import { agreeOnStart, sharedStart } from '../tasks/rivals';
import { awaitedMerges } from '../tasks/awaited-merges';
import { parentOf, requireParentBranch } from '../tasks/tree';
import type { Workspace } from '../workspace/workspace';
import { showHead } from './git-view';
import { attachmentsOf, launchSpec } from './launch-spec';
import type { PlaceContext, Workplace } from './turn-context';

export interface WorkplaceCollaborators {
  store: Store;
  repository: Repository;
  layout: ProjectLayout;
  environments: Environments;
  workspaceOf: WorkspaceOf;
  runnerFor: (config: Config) => Runner;
  /** The supervisor's bundle. */
  supervisor: string;
}

/** Makes whatever of the branch, the worktree and the environment is not there. */
export async function openWorkplace(
  collaborators: WorkplaceCollaborators,
  context: PlaceContext,
  prepared?: PreparedRunner,
): Promise<Workplace> {
  const { store, environments, workspaceOf, runnerFor } = collaborators;
  const { task, progress, signal } = context;
  const { config } = context.plan;
  const workspace = workspaceOf(task);

  const [runner, startPoint] = await both(
    prepared ? Promise.resolve(prepared) : runnerFor(config).prepare(progress, signal),
    task.base === null ? chooseBase(collaborators, context) : Promise.resolve(null),
  );
  signal.throwIfAborted();

  const { filled } = await ensureWorktree(collaborators, task, config, progress);

  if (config.runner.type !== 'host') store.facts.set('engine_in_use', config.runner.type);
  // The files are checked out while the container starts: nothing runs in it until both are done.
  const acquired = environments.acquire({
    task: task.id,
    runner,
    network: config.runner.network,
    idleTimeoutMs: config.docker.idle_timeout * 1000,
    async spec() {
      // A mount can come from those files, or stand among them.
      if (config.mounts.length > 0) await filled;
      return launchSpec(collaborators, context, {
        purpose: 'agent',
        worktree: workspace.path,
        gitMounts: () => workspace.gitMounts(),
        hideFromGit: (path) => workspace.hideFromGit(path),
      });
    },
    signal,
  });
  try {
    const [{ environment, release }, head] = await both(
      acquired,
      filled.then(() => startPoint ?? requireHead(workspace, task.branch)),
    );
    await showHead({ environment, workspace }, head, signal);
    const attachments = attachmentsOf(collaborators.layout, task.id, environment);
    return {
      workspace,
      environment,
      attachments,
      runnerFingerprint: runner.fingerprint,
      head,
      release,
    };
  } catch (error) {
    // When the start itself failed, that is the error on its way to the caller.
    (await acquired.catch(() => null))?.release();
    throw error;
  }
}

/** Makes the task's worktree if it is not there. `filled` resolves once it has its files. */
export async function ensureWorktree(
  { store, environments, workspaceOf }: WorkplaceCollaborators,
  task: Task,
  { worktree: { include } }: Config,
  progress: ReportProgress,
): Promise<{ filled: Promise<void> }> {
  const workspace = workspaceOf(task);
  if (await workspace.exists()) return { filled: Promise.resolve() };
  progress({ kind: 'step', step: 'worktree', message: `Preparing a worktree on ${task.branch}` });
  // A running container would still have the old folder mounted.
  await environments.destroy(task.id);
  const now = store.tasks.update(task.id, { setupFingerprint: null });
  return workspace.create({ startPoint: hasBegun(now) ? null : now.base, include, progress });
}

async function chooseBase(
  { store, repository, workspaceOf }: WorkplaceCollaborators,
  { task: { id }, plan, progress, signal }: PlaceContext,
): Promise<CommitId> {
  // Read again, since a task that has not started moves up when its parent ends.
  const task = store.tasks.get(id);
  const parent = parentOf(store, task);
  if (parent !== null) requireParentBranch(parent, task);
  const workspace = workspaceOf(task);
  const [remote, existing, isOccupied] = await Promise.all([
    parent === null ? (plan.config.remote.git_remote ?? detectRemote(repository)) : null,
    repository.branchTip(task.branch),
    workspace.exists(),
    repository.identity(),
  ]);
  if (existing !== null) {
    throw new Refusal(
      'branch_exists',
      `The branch ${task.branch} exists, and lazy did not make it.`,
      {
        next: 'Rename that branch, then start the task again.',
        command: `git branch -m ${shellQuote(task.branch)} ${shellQuote(`old-${task.code}`)}`,
      },
    );
  }
  // Before the base is stored, since from then on the folder counts as the task's own to discard.
  if (isOccupied) {
    throw new Refusal(
      'worktree_exists',
      `${workspace.path} has files of work that lazy has no record of, as after a restore.`,
      {
        next: 'Have lazy keep them under refs/lazy/ and remove the folder, then start the task again.',
        command: 'lazy doctor --clean-worktrees',
        files: [workspace.path],
      },
    );
  }
  const { target } = task;
  const choose = async (): Promise<ContestStart> => {
    if (remote !== null) {
      progress({ kind: 'step', step: 'fetch', message: `Fetching ${target} from ${remote}` });
    }
    const request = { target, remote, signal, awaited: awaitedMerges(store, task) };
    const { notice, ...start } = await chooseStartPoint(repository, request);
    if (notice !== null) progress({ kind: 'notice', message: notice });
    return { ...start, target };
  };
  const shared = sharedStart(store, task);
  const found = shared ?? (await choose());
  // Stored before the branch is made, so that after a crash the branch is known to be lazy's.
  return store.transaction(() => {
    const { commit, source } = agreeOnStart(store, task, found);
    // The target may have moved on since another attempt started.
    const behind = shared === null && commit === found.commit ? 0 : null;
    store.tasks.update(task.id, { base: commit, baseSource: source, head: commit, behind });
    store.syncs.setSeenTip(task.id, commit);
    return commit;
  });
}

async function requireHead(workspace: Workspace, branch: string): Promise<CommitId> {
  const head = await workspace.head();
  if (head !== null) return head;
  throw new Refusal('branch_not_found', `The task's branch ${branch} is gone.`, {
    next: 'Make it again at the head that "lazy show" gives, then resume the task.',
  });
}

/** Like `Promise.all`, but nothing is still running when it rejects, so that undoing is safe. */
async function both<A, B>(a: Promise<A>, b: Promise<B>): Promise<[A, B]> {
  await Promise.allSettled([a, b]);
  return [await a, await b];
}
