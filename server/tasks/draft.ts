import { randomBytes } from 'node:crypto';
import type { Actor, Call } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { oneLine } from '../../shared/plain-text';
import type { NewTaskParams } from '../../shared/protocol/tasks';
import { Refusal } from '../../shared/refusal';
import { codeFrom, firstFreeCode, isTaskCode } from '../../shared/task-code';
import type { Origin } from '../../shared/task-origin';
import { tagsFrom } from '../../shared/task-tag';
import type { ConfigFile } from '../config/config-file';
import type { Repository } from '../git/repository';
import type { Store } from '../store/store';
import type { NewTask, Task } from '../store/task-table';
import { applyChoiceOrParents } from './agent-choice';
import { choosePlace } from './choose-place';
import { requireRoomUnder } from './tree';

export interface DraftCollaborators {
  store: Store;
  configFile: ConfigFile;
  repository: Repository;
}

export interface TaskWish extends NewTaskParams {
  goal: string;
  /** Without a `code`, one is made from this and numbered if it is taken. By default, the goal. */
  codeHint?: string;
  /** Without a `parent`, the task lands where this one does. */
  beside?: Task;
  /** Its agent, model and effort hold wherever the wish names none. */
  agentOf?: Task;
  origin?: Origin;
}

/** A task that has passed its checks and is not stored yet. */
export interface TaskDraft extends Omit<NewTask, 'code' | 'branch' | 'parent'> {
  parent: string | null;
  /** Call it in the transaction that goes with the new task. It checks again what may have changed. */
  insert(actor: Actor): Task;
}

const NO_CHOICE = { agent: null, model: null, effort: null };

/** Does all the looking up that a new task needs, so that storing it can be part of a transaction. */
export async function draftTask(
  { store, configFile, repository }: DraftCollaborators,
  wish: TaskWish,
): Promise<TaskDraft> {
  const config = configFile.require();
  const { type = 'task', prompt = '', origin } = wish;
  const tags = tagsFrom(wish.tags ?? []);
  const prefix = config.git.default_branch_prefix;
  await repository.requireUsable();
  const [place, branches] = await Promise.all([
    choosePlace({ store, repository }, config, wish),
    repository.branchesUnder(prefix),
  ]);
  const unchosen = { ...(wish.agentOf ?? NO_CHOICE), type, parent: place.parent };
  const chosen = applyChoiceOrParents(store, config, unchosen, wish);
  const id = randomBytes(16).toString('hex') as TaskId;
  const goal = oneLine(wish.goal);
  const fields = { id, goal, type, origin, reviewMode: wish.review, ...place, ...chosen };

  const isTaken = (code: string): boolean =>
    store.tasks.withCode(code) !== null || branches.includes(`${prefix}/${code}`);
  const checkedCode = (): string => {
    const parent = place.parent === null ? null : store.tasks.withCode(place.parent);
    if (parent !== null) requireRoomUnder(store, parent);
    const hint = wish.codeHint ?? '';
    const code =
      wish.code ?? firstFreeCode(isTaskCode(hint) ? hint : codeFrom(hint || goal), isTaken);
    requireFreeCode(code, isTaken, store.tasks.withCode(code));
    return code;
  };
  checkedCode();

  const insert = (actor: Actor): Task => {
    const code = checkedCode();
    store.tasks.insert({ ...fields, code, branch: `${prefix}/${code}` }, actor);
    store.prompts.add(id, { goal, prompt }, actor);
    store.tags.add(id, tags);
    return store.tasks.get(id);
  };
  return { ...fields, insert };
}

export function storeDraft(store: Store, draft: TaskDraft, call: Call): Task {
  return store.transaction(() => {
    store.requests.claim(call);
    return draft.insert(call.actor);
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
