import { taskName } from '../../../shared/protocol/method';
import { usageLimits } from '../../usage/limits/overview';
import type { RegisterTurnTools } from './tool-kit';

export const usageLimitTools: RegisterTurnTools = ({ server, answer, services, turn }) => {
  server.registerTool(
    'lazy_usage_limits',
    {
      description:
        "Gives the project's limits: task slots and their queue, each provider account's usage windows and pause, and the token budgets used and left. Null means not set or not known.",
      inputSchema: {
        task_id: taskName
          .optional()
          .describe("Whose token budget to give. This task's by default."),
      },
      annotations: { readOnlyHint: true },
    },
    ({ task_id: task = services.store.tasks.get(turn.task).code }) =>
      answer(() => usageLimits(services, { task })),
  );
};
