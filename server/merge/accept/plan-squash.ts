import type { CommitId, RepoPath } from '../../../shared/ids';
import { counted } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import type { ConfigFile } from '../../config/config-file';
import { ownBase } from '../../git/diff';
import { makeCommit } from '../../git/make-commit';
import { mergeOnBase } from '../../git/merge-trees';
import { toRepoPath } from '../../git/raw-path';
import type { Repository } from '../../git/repository';
import { buildSquash } from '../../git/squash';
import { commitChanges } from '../../git/tree-changes';
import { changesIn } from '../../review/diff/change-list';
import { requireNoStrayViolation } from '../../review/protected/stray-violations';
import type { Accept } from '../../store/accept-table';
import type { Task } from '../../store/task-table';
import type { ChangeRange } from '../../tasks/change-range';
import { memberIdentity } from '../../tasks/member-identity';
import { FILES_NAMED } from '../../tasks/uncommitted';
import { nothingToLand } from './gates';
import { syncRemedy } from '../sync/merge-by-hand';
import { targetGone } from '../target-gone';

type Collaborators = Parameters<typeof requireNoStrayViolation>[0] & {
  repository: Repository;
  configFile: ConfigFile;
};
type Work = Pick<Accept, 'head' | 'message' | 'actor'>;

/** A commit that is to take the place of the target's `tip`. */
export interface SquashPlan {
  tip: CommitId;
  /** The commit against which the task's work was taken. */
  base: CommitId;
  onto: CommitId;
  commit: CommitId;
}

/** The squash that was last begun ahead of its job. */
const headStarts = new WeakMap<Repository, { key: string; plan: Promise<SquashPlan | null> }>();

/**
 * Begins the squash while the gates are still being gathered, for `planSquash` to pick up. It only
 * writes unreachable objects, so nothing has changed if the accept is refused. Returns the way
 * to drop it, so that a later accept does not land a commit that was made long before.
 */
export function beginSquash(collaborators: Collaborators, task: Task, work: Work): () => void {
  const { repository } = collaborators;
  const attempt = async (): Promise<SquashPlan | null> => {
    // Signing can ask for a touch of a key, which must wait until the gates are open.
    if ((await repository.settings()).isOn('commit.gpgsign')) return null;
    return vetted(collaborators, task, work, await build(collaborators, task, work));
  };
  // The job builds it again, and reports what is wrong.
  const begun = { key: keyOf(task, work), plan: attempt().catch(() => null) };
  headStarts.set(repository, begun);
  return () => {
    if (headStarts.get(repository) === begun) headStarts.delete(repository);
  };
}

/** Builds the squash on the target as it is now, or refuses. No ref or checkout is touched. */
export async function planSquash(
  collaborators: Collaborators,
  task: Task,
  work: Work,
): Promise<SquashPlan> {
  const { repository } = collaborators;
  const plan =
    (await takeHeadStart(repository, task, work)) ?? (await build(collaborators, task, work));
  return vetted(collaborators, task, work, plan);
}

/** What a forge would make of the work on its own `tip`, to be checked and never published. */
export async function planTrialSquash(
  collaborators: Collaborators,
  task: Task,
  work: Work,
  tip: CommitId,
): Promise<SquashPlan> {
  const { repository } = collaborators;
  const base = (await repository.mergeBase(tip, work.head)) ?? tip;
  const merged = await mergeOnBase(repository, { base, ours: tip, theirs: work.head });
  if (!merged.isClean) throw conflict(task, merged.conflicts);
  if (merged.tree === merged.oursTree) throw Refusal.from(nothingToLand(task.code));
  const { message } = work;
  const commit = await makeCommit(repository, { files: merged.tree, parents: [tip], message });
  return vetted(collaborators, task, work, { tip, base, onto: tip, commit });
}

async function takeHeadStart(
  repository: Repository,
  task: Task,
  work: Work,
): Promise<SquashPlan | null> {
  const begun = headStarts.get(repository);
  if (begun?.key !== keyOf(task, work)) return null;
  headStarts.delete(repository);
  const plan = await begun.plan;
  return plan?.tip === (await repository.branchTip(task.target)) ? plan : null;
}

function keyOf({ id, base, baseSource, target }: Task, { head, message }: Work): string {
  return JSON.stringify([id, base, baseSource, target, head, message]);
}

async function build(
  { store, repository }: Collaborators,
  task: Task,
  { head, message, actor }: Work,
): Promise<SquashPlan> {
  const { target } = task;
  if (task.base === null) throw Refusal.from(nothingToLand(task.code));
  const [tip, base] = await Promise.all([
    repository.branchTip(target),
    ownBase(repository, { base: task.base, target, head }),
  ]);
  if (tip === null) throw targetGone(task);
  const onto = await landingPlace(repository, task, { tip, base });
  const author = memberIdentity(store, actor);
  const squash = await buildSquash(repository, { base, head, onto, message, author });
  if (squash.kind === 'empty') throw Refusal.from(nothingToLand(task.code));
  if (squash.kind === 'conflict') throw conflict(task, squash.files);
  return { tip, base, onto, commit: squash.commit };
}

/** The squash's parent. A task that began on the remote's newer tip brings those commits along. */
export async function landingPlace(
  repository: Repository,
  { baseSource }: Pick<Task, 'baseSource'>,
  { tip, base }: Pick<SquashPlan, 'tip' | 'base'>,
): Promise<CommitId> {
  const catchesUp =
    baseSource === 'remote' && tip !== base && (await repository.isAncestor(tip, base));
  return catchesUp ? base : tip;
}

async function vetted(
  collaborators: Collaborators,
  task: Task,
  { head }: Work,
  plan: SquashPlan,
): Promise<SquashPlan> {
  const { base, onto, commit } = plan;
  if (onto === base) return plan;
  const [reviewed, landing] = [
    { from: base, to: head },
    { from: onto, to: commit },
  ];
  if (!(await keepsToItsFiles(collaborators.repository, reviewed, landing))) {
    await requireNoStrayViolation(collaborators, task, reviewed, landing);
  }
  return plan;
}

/** The usual case, told from two lists that the gates and the publish need anyway. */
async function keepsToItsFiles(
  repository: Repository,
  reviewed: ChangeRange,
  { from, to }: ChangeRange,
): Promise<boolean> {
  const [own, merged] = await Promise.all([
    changesIn(repository, reviewed),
    commitChanges(repository, from, to),
  ]);
  const mayRename = ['A', 'D'].every((letter) => merged.some(({ status }) => status === letter));
  const paths = new Set(own.filter(({ oldPath }) => oldPath === null).map(({ path }) => path));
  return !mayRename && merged.every(({ path }) => paths.has(toRepoPath(path)));
}

function conflict(task: Task, files: RepoPath[]): Refusal {
  const message = `${task.code} conflicts with ${task.target} in ${counted(files.length, 'file')}.`;
  return new Refusal('merge_conflict', message, {
    ...syncRemedy(task),
    files: files.slice(0, FILES_NAMED),
  });
}
