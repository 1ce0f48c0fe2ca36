import { z } from 'zod';
import { taskName } from '../../../shared/protocol/method';
import { since } from '../../../shared/protocol/stats';
import { SINCE_FORMS } from '../../../shared/since';
import { tokenStats } from '../../usage/stats/tokens';
import { toolStats } from '../../usage/stats/tools';
import type { RegisterTurnTools } from './tool-kit';

/** The answer is itself paid for in tokens. */
const ROWS = 10;

export const statsTools: RegisterTurnTools = ({ server, answer, services, turn }) => {
  server.registerTool(
    'lazy_token_stats',
    {
      description:
        'Gives the tokens that turns have used, by model, agent and task, or the size of what each tool returned. A turn reports its usage when it ends. Null means not recorded, and a partial figure is a lower bound.',
      inputSchema: {
        view: z
          .enum(['task', 'tools', 'project'])
          .default('task')
          .describe("A task's tokens, a task's tools, or the whole project's tokens."),
        task: taskName.optional().describe("A task's code. Leave out for this task."),
        subtree: z.boolean().default(false).describe('Include every task nested under it.'),
        since: since.optional().describe(`Only from then on: ${SINCE_FORMS}.`),
      },
      annotations: { readOnlyHint: true },
    },
    ({ view, task = turn.task, subtree, since }) =>
      answer(() => {
        if (view === 'tools') return toolStats(services, { task, subtree, since });
        const scope = view === 'task' ? { task, subtree } : { subtree: false };
        return tokenStats(services.store, { ...scope, since, limit: ROWS });
      }),
  );
};
