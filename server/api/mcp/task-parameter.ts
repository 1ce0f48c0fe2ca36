import { taskName } from '../../../shared/protocol/method';
import type { ToolKit } from './tool-kit';

/** The schema of a `task_id` that a task's agent may leave out, and a builder may not. */
export function taskParameter({
  turn,
}: Pick<ToolKit, 'turn'>): typeof taskName | ReturnType<typeof taskName.optional> {
  return turn === null
    ? taskName.describe("The task's code or id.")
    : taskName.optional().describe("A task's code or id. Leave out for your own.");
}
