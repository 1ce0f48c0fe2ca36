import { taskName } from '../../../shared/protocol/method';
import { usageLimits } from '../../usage/limits/overview';
import { inParts, pageCursor } from './paging';
import type { RegisterTools } from './tool-kit';

export const usageLimitTools: RegisterTools = ({ server, answer, call, services, turn }) => {
  server.registerTool(
    'lazy_usage_limits',
    {
      description:
        "Gives the project's limits: task slots and their queue, each provider account's usage windows and pause, and the token budgets used and left. Null means not set or not known.",
      inputSchema: {
        task_id: taskName
          .optional()
          .describe(
            `Whose token budget to give.${turn === null ? '' : " This task's by default."}`,
          ),
        cursor: pageCursor,
      },
      annotations: { readOnlyHint: true },
    },
    ({ task_id: task = turn?.task, cursor }, extra) =>
      answer(() => inParts(usageLimits(services, { task }, call(extra).actor), cursor)),
  );
};
