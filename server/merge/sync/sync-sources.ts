import { Refusal } from '../../../shared/refusal';
import { linkedName, type LinkedBranch } from '../../../shared/task-origin';
import { fetchLinked, linkedRef } from '../../git/linked-ref';
import { chooseStartPoint } from '../../git/start-point';
import type { JobRun } from '../../jobs/queue';
import type { Store } from '../../store/store';
import { isAutomatic, type Sync, type TargetTip } from '../../store/sync-table';
import type { Task } from '../../store/task-table';
import { awaitedMerges } from '../../tasks/awaited-merges';
import { hasWorkLeftBehind, wasMovedFrom } from '../trees/left-behind';
import { targetGone } from '../target-gone';
import { knownTip, projectRemote, type TipCollaborators } from './known-tip';

type Run = Pick<JobRun, 'progress' | 'signal'>;

/** The commit that a sync is to merge. Null if the task has no such branch to take in. */
export async function findIncoming(
  collaborators: TipCollaborators & { store: Store },
  task: Task,
  sync: Sync,
  run: Run,
): Promise<TargetTip | null> {
  if (sync.request.source === 'target') {
    if (sync.request.tip !== undefined) return sync.request.tip;
    // An automatic sync follows a move that has been seen, so it never waits for the network.
    const tip = isAutomatic(sync)
      ? await knownTip(collaborators, task)
      : await fetchTarget(collaborators, task, run);
    if (tip === null) throw targetGone(task);
    return tip;
  }
  const tip = sync.request.tip ?? (await copyOfBranch(collaborators, task, sync, run));
  if (tip === null || (await wasMovedFrom(collaborators, task, tip.commit))) return null;
  if (!(await hasWorkLeftBehind(collaborators, task, tip.commit))) return tip;
  const message = `${tip.name} is built on work that ${task.code} was moved off, so it is not merged. Rebase it onto ${task.target}, then sync again.`;
  run.progress({ kind: 'notice', message });
  return null;
}

async function copyOfBranch(
  collaborators: TipCollaborators,
  task: Task,
  sync: Sync,
  run: Run,
): Promise<TargetTip | null> {
  if (sync.request.source === 'link') {
    if (task.origin?.kind !== 'link') return null;
    const tip = await branchTip(collaborators, task.origin, run);
    if (tip === 'absent') {
      run.progress({ kind: 'notice', message: `${linkedName(task.origin)} no longer exists.` });
    }
    return tip === 'absent' ? null : tip;
  }
  const remote = await projectRemote(collaborators);
  const tip = remote && (await branchTip(collaborators, { branch: task.branch, remote }, run));
  return typeof tip === 'string' ? null : tip;
}

/** Null when the remote cannot be reached. */
async function branchTip(
  { repository }: TipCollaborators,
  source: LinkedBranch,
  { progress, signal }: Run,
): Promise<TargetTip | 'absent' | null> {
  const { branch, remote } = source;
  const name = linkedName(source);
  if (remote === null) {
    const commit = await repository.branchTip(branch);
    return commit === null ? 'absent' : { commit, name, source: 'local' };
  }
  progress({ kind: 'step', step: 'fetch', message: `Fetching ${branch} from ${remote}` });
  const fetch = await fetchLinked(repository, { ...source, remote }, signal);
  if (fetch.kind === 'failed') {
    const message = `Could not fetch ${branch} from ${remote}: ${fetch.reason}. Going on without it.`;
    progress({ kind: 'notice', message });
    return null;
  }
  const commit = fetch.kind === 'fetched' && (await repository.resolve(linkedRef(source)));
  return commit ? { commit, name, source: 'remote' } : 'absent';
}

/** The tip that the task would start from now. A parent's branch is only ever taken from here. */
async function fetchTarget(
  collaborators: TipCollaborators & { store: Store },
  task: Task,
  { progress, signal }: Run,
): Promise<TargetTip | null> {
  const { target } = task;
  const remote = task.parent === null ? await projectRemote(collaborators) : null;
  if (remote !== null) {
    progress({ kind: 'step', step: 'fetch', message: `Fetching ${target} from ${remote}` });
  }
  try {
    const awaited = awaitedMerges(collaborators.store, task);
    const request = { target, remote, signal, awaited, opening: 'Using' };
    const { commit, source, notice } = await chooseStartPoint(collaborators.repository, request);
    if (notice !== null) progress({ kind: 'notice', message: notice });
    const name = linkedName({ branch: target, remote: source === 'remote' ? remote : null });
    return { commit, name, source };
  } catch (error) {
    if (error instanceof Refusal && error.code === 'unknown_target') return null;
    throw error;
  }
}
