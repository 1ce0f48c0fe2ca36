import type { BranchName } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import type { Config } from '../config/schema';
import { detectDefaultBranch, detectRemote } from '../git/detect';
import type { Repository } from '../git/repository';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { taskOfBranch } from './find-task';
import { placeOf } from './tree';

/** Where a new task lands: on `parent`, else where `beside` does, else on the default branch. */
export async function choosePlace(
  { store, repository }: { store: Store; repository: Repository },
  config: Config,
  { parent: name, beside }: { parent?: string | undefined; beside?: Task | undefined },
): Promise<Pick<Task, 'parent' | 'target'>> {
  if (name === undefined && beside !== undefined) {
    const place = placeOf(store, beside);
    if (place.parent === null) await chooseTarget(store, repository, config, place.target);
    return place;
  }
  const parent = await findParent(store, repository, name);
  return parent === null
    ? { parent: null, target: await chooseTarget(store, repository, config, name) }
    : { parent: parent.code, target: parent.branch };
}

/** A task's code or branch wins over another branch, which wins over the start of a task's id. */
export async function findParent(
  store: Store,
  repository: Repository,
  name: string | undefined,
): Promise<Task | null> {
  if (name === undefined) return null;
  const named = store.tasks.withCode(name) ?? taskOfBranch(store, name);
  if (named !== null) return named;
  const [match, ...others] = /^[0-9a-f]{4,}$/.test(name) ? store.tasks.withIdPrefix(name, 2) : [];
  if (match === undefined || others.length > 0) return null;
  return (await repository.branchTip(name)) === null ? match : null;
}

export async function chooseTarget(
  store: Store,
  repository: Repository,
  config: Config,
  parent: string | undefined,
): Promise<BranchName> {
  const remote = config.remote.git_remote ?? (await detectRemote(repository));
  const target =
    parent?.replace(/^refs\/heads\//, '') ??
    config.git.default_branch ??
    (await detectDefaultBranch(repository, remote));

  const owner = taskOfBranch(store, target);
  if (owner !== null) {
    throw new Refusal('parent_is_task', `${target} is the branch of the task ${owner.code}.`, {
      next: `That branch is removed when its task ends. For a subtask, give ${owner.code} as the parent.`,
    });
  }
  if ((await repository.branchTip(target)) !== null) return target;
  if (remote !== null && (await repository.resolve(`refs/remotes/${remote}/${target}`)) !== null) {
    return target;
  }
  const wanted = target === parent ? 'task or branch' : 'branch';
  throw new Refusal('branch_not_found', `There is no ${wanted} ${target}.`, {
    next:
      parent === undefined
        ? 'Set git.default_branch in lazy.toml to a branch that exists.'
        : 'Name a task from "lazy list" or a branch that exists, or fetch the branch first.',
    command: 'git branch --all',
  });
}
