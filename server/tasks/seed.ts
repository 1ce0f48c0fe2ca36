import { randomBytes } from 'node:crypto';
import type { Actor } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { oneLine } from '../../shared/plain-text';
import { codeFrom, firstFreeCode, isTaskCode } from '../../shared/task-code';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { placeOf, requireRoomUnder } from './tree';

export interface Seed {
  relation: 'subtask' | 'peer';
  goal: string;
  /** A wish: it is made valid, and numbered if it is taken. */
  code?: string | undefined;
  prompt: string;
}

/** Adds a backlog task that grew out of another, with that one's agent, model and effort. */
export function seedTask(store: Store, origin: Task, seed: Seed, actor: Actor): Task {
  return store.transaction(() => {
    const isSubtask = seed.relation === 'subtask';
    if (isSubtask) requireRoomUnder(store, origin);
    const goal = oneLine(seed.goal);
    const wish =
      seed.code !== undefined && isTaskCode(seed.code) ? seed.code : codeFrom(seed.code ?? goal);
    const code = firstFreeCode(wish, (name) => store.tasks.withCode(name) !== null);
    const { agent, model, effort } = origin;
    const task = store.tasks.insert(
      {
        id: randomBytes(16).toString('hex') as TaskId,
        ...{ code, goal, agent, model, effort },
        type: 'task',
        branch: origin.branch.slice(0, -origin.code.length) + code,
        ...(isSubtask ? { parent: origin.code, target: origin.branch } : placeOf(store, origin)),
      },
      actor,
    );
    store.prompts.add(task.id, { goal, prompt: seed.prompt }, actor);
    return task;
  });
}
