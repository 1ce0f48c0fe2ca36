import { type Call, isModel } from '../../shared/call';
import { oneLine } from '../../shared/plain-text';
import type { Params } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import type { ConfigFile } from '../config/config-file';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { applyChoice } from './agent-choice';
import { findTaskTo } from './find-task';

/** An edit reaches the agent with its next turn. */
export function editTask(
  { store, configFile }: { store: Store; configFile: ConfigFile },
  params: Params<'lazy/tasks/edit'>,
  call: Call,
): Task {
  return store.transaction(() => {
    const task = findTaskTo(store, 'edit', params.task);
    if (isModel(call.actor)) requireSameBounds(task, params.type);
    const chosen = applyChoice(configFile.read().config, task, params);
    const before = store.prompts.latest(task.id);
    const goal = params.goal === undefined ? before.goal : oneLine(params.goal);
    const prompt = params.prompt ?? before.prompt;

    store.requests.claim(call);
    // A type's prompt travels with the instructions, so a new one makes them due again.
    const isRetyped = task.turnCount > 0 && (params.type ?? task.type) !== task.type;
    if (goal !== before.goal || prompt !== before.prompt || isRetyped) {
      store.prompts.add(task.id, { goal, prompt }, call.actor);
    }
    return store.tasks.update(task.id, {
      goal,
      type: params.type,
      reviewMode: params.review,
      ...chosen,
    });
  });
}

/** Another type would let through whatever a documentation task has changed beside the docs. */
function requireSameBounds({ code, type, base }: Task, wanted: Task['type'] = type): void {
  if (type !== 'document' || wanted === type || base === null) return;
  const message = `${code} has begun as a documentation task, so only a person can change its type.`;
  throw new Refusal('person_required', message, { next: 'Create a new task for the other work.' });
}
