import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Call } from '../../../shared/call';
import { Refusal } from '../../../shared/refusal';
import type { Task } from '../../store/task-table';
import { maskAnswer } from './mask-answer';
import { remedyForModels } from './model-remedies';
import type { ToolKit } from './tool-kit';

/** How often the watchdog is told that the agent is only waiting, within each of its periods. */
const TOUCHES_PER_PERIOD = 4;
const LONGEST_TOUCH_MS = 30_000;

/**
 * Answers a tool that acts on a task, however long that takes. What a person would be told along
 * the way comes with the result, as `notices`.
 */
export function act(
  kit: ToolKit,
  extra: { signal: AbortSignal },
  work: (call: Call) => object | Promise<object>,
): Promise<CallToolResult> {
  return kit.answer(async () => {
    const call = kit.call(extra);
    const notices = new Set<string>();
    const progress: Call['progress'] = (event) => {
      if (event.kind === 'notice') notices.add(event.message);
      call.progress(event);
    };
    const alive = keepAlive(kit);
    try {
      const result = masked(kit, await work({ ...call, progress }));
      return notices.size === 0 ? result : { ...result, notices: [...notices] };
    } catch (error) {
      throw error instanceof Refusal ? remedyForModels(error) : error;
    } finally {
      clearInterval(alive);
    }
  });
}

/** Where a task stands after an action. */
export function standing({ code, goal, status, parent, target, waiting, problem }: Task): object {
  return {
    code,
    goal,
    status,
    parent,
    target,
    ...(waiting !== null && { waiting_for: waiting.reason }),
    ...(problem !== null && { problem: problem.message }),
  };
}

/** A result with a `code` is about that task, and may quote what a person typed into it. */
function masked({ services: { store, maskerOf } }: ToolKit, result: object): object {
  const task = 'code' in result ? store.tasks.withCode(String(result.code)) : null;
  return task === null ? result : maskAnswer(result, maskerOf(task.id));
}

function keepAlive({ services, turn }: ToolKit): NodeJS.Timeout | undefined {
  if (turn === null) return undefined;
  const period = services.configFile.read().config.agent.watchdog_output_timeout_ms || Infinity;
  return setInterval(() => turn.touch(), Math.min(period / TOUCHES_PER_PERIOD, LONGEST_TOUCH_MS));
}
