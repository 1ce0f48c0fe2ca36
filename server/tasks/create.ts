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
  const [target, branches] = await Promise.all([
    chooseTarget(store, repository, config, params.parent),
    repository.branchesUnder(prefix),
  ]);

  return store.transaction(() => {
    const isTaken = (code: string): boolean =>
      store.tasks.withCode(code) !== null || branches.includes(`${prefix}/${code}`);
    const goal = oneLine(params.goal);
    const code = params.code ?? firstFreeCode(codeFrom(goal), isTaken);
    requireFreeCode(code, isTaken, store.tasks.withCode(code));

    store.requests.claim(call);
    const id = randomBytes(16).toString('hex') as TaskId;
    const branch = `${prefix}/${code}`;
    const task = store.tasks.insert(
      { id, code, goal, type, branch, target, ...chosen },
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

async function chooseTarget(
  store: Store,
  repository: Repository,
  config: Config,
  parent: string | undefined,
): Promise<BranchName> {
  if (parent !== undefined && store.tasks.withCode(parent) !== null) {
    throw new Refusal(
      'parent_is_task',
      `${parent} is a task, and a task can only target a branch.`,
      {
        next: `Name a branch. If one is called ${parent} too, write it as refs/heads/${parent}.`,
      },
    );
  }
  const remote = config.remote.git_remote ?? (await detectRemote(repository));
  const target =
    parent?.replace(/^refs\/heads\//, '') ??
    config.git.default_branch ??
    (await detectDefaultBranch(repository, remote));

  const owner = store.tasks.withCode(target.slice(target.lastIndexOf('/') + 1));
  if (owner?.branch === target) {
    throw new Refusal('parent_is_task', `${target} is the branch of the task ${owner.code}.`, {
      next: 'Name a branch of your own, since that one is removed when its task ends.',
    });
  }
  if ((await repository.branchTip(target)) !== null) return target;
  if (remote !== null && (await repository.resolve(`refs/remotes/${remote}/${target}`)) !== null) {
    return target;
  }
  throw new Refusal('branch_not_found', `The repository has no branch ${target}.`, {
    next:
      parent === undefined
        ? 'Set git.default_branch in lazy.toml to a branch that exists.'
        : 'Name a branch that exists, or fetch it first.',
    command: 'git branch --all',
  });
}
