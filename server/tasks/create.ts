import { randomBytes } from 'node:crypto';
import type { Call } from '../../shared/call';
import type { BranchName, TaskId } from '../../shared/ids';
import { oneLine } from '../../shared/plain-text';
import type { Params } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import { codeFrom, firstFreeCode, isTaskCode } from '../../shared/task-code';
import type { ConfigFile } from '../config/config-file';
import type { Config } from '../config/schema';
import { detectDefaultBranch, detectRemote } from '../git/detect';
import type { Repository } from '../git/repository';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { applyChoice } from './agent-choice';
import { requireRoomUnder } from './tree';

interface Collaborators {
  store: Store;
  configFile: ConfigFile;
  repository: Repository;
}

export async function createTask(
  { store, configFile, repository }: Collaborators,
  params: Params<'lazy/tasks/create'>,
  call: Call,
): Promise<Task> {
  const config = configFile.require();
  const { type, prompt } = params;
  const chosen = applyChoice(config, { type, agent: null, model: null, effort: null }, params);
  const prefix = config.git.default_branch_prefix;
  await repository.requireUsable();
  const parent = await findParent(store, repository, params.parent);
  const [target, branches] = await Promise.all([
    parent?.branch ?? chooseTarget(store, repository, config, params.parent),
    repository.branchesUnder(prefix),
  ]);

  return store.transaction(() => {
    if (parent !== null) requireRoomUnder(store, store.tasks.get(parent.id));
    const isTaken = (code: string): boolean =>
      store.tasks.withCode(code) !== null || branches.includes(`${prefix}/${code}`);
    const goal = oneLine(params.goal);
    const code = params.code ?? firstFreeCode(codeFrom(goal), isTaken);
    requireFreeCode(code, isTaken, store.tasks.withCode(code));

    store.requests.claim(call);
    const id = randomBytes(16).toString('hex') as TaskId;
    const branch = `${prefix}/${code}`;
    const task = store.tasks.insert(
      {
        id,
        code,
        goal,
        type,
        branch,
        target,
        parent: parent?.code ?? null,
        reviewMode: params.review ?? null,
        ...chosen,
      },
      call.actor,
    );
    store.prompts.add(id, { goal, prompt }, call.actor);
    return task;
  });
}

function requireFreeCode(
  code: string,
  isTaken: (code: string) => boolean,
  owner: Task | null,
): void {
  const remedy = {
    next: `Choose another code, such as ${firstFreeCode(codeFrom(code), isTaken)}.`,
  };
  if (!isTaskCode(code)) {
    const rule = '1 to 63 lower-case letters, digits and inner hyphens';
    throw new Refusal('invalid_code', `"${code}" is not a task code, which is ${rule}.`, remedy);
  }
  if (owner?.status === 'backlog') {
    throw new Refusal('code_taken', `The task ${code} is in the backlog already.`, {
      next: `${remedy.next} Or start that task.`,
      command: `lazy start ${code}`,
    });
  }
  if (isTaken(code)) {
    const message = `A task or a branch already has the code ${code}, and a code is never reused.`;
    throw new Refusal('code_taken', message, remedy);
  }
}

/** A task's code or branch wins over another branch, which wins over the start of a task's id. */
async function findParent(
  store: Store,
  repository: Repository,
  name: string | undefined,
): Promise<Task | null> {
  if (name === undefined) return null;
  const named = store.tasks.withCode(name.slice(name.lastIndexOf('/') + 1));
  if (named !== null && [named.code, named.branch].includes(name)) return named;
  const [match, ...others] = /^[0-9a-f]{4,}$/.test(name) ? store.tasks.withIdPrefix(name, 2) : [];
  if (match === undefined || others.length > 0) return null;
  return (await repository.branchTip(name)) === null ? match : null;
}

async function chooseTarget(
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

  const owner = store.tasks.withCode(target.slice(target.lastIndexOf('/') + 1));
  if (owner?.branch === target) {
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
