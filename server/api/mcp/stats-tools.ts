import { z } from 'zod';
import { taskName } from '../../../shared/protocol/method';
import { since } from '../../../shared/protocol/stats';
import { SINCE_FORMS } from '../../../shared/since';
import { tokenStats } from '../../usage/stats/tokens';
import { toolStats } from '../../usage/stats/tools';
import { taskToRead } from './scope';
import type { RegisterTools } from './tool-kit';

/** The answer is itself paid for in tokens. */
const ROWS = 10;

export const statsTools: RegisterTools = (kit) => {
  const { server, answer, services, turn } = kit;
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
        task_id: taskName
          .optional()
          .describe(`A task's code. Leave out for ${turn === null ? 'the project' : 'this task'}.`),
        task: taskName.optional().describe('The same as task_id.'),
        subtree: z.boolean().default(false).describe('Include every task nested under it.'),
        since: since.optional().describe(`Only from then on: ${SINCE_FORMS}.`),
      },
      annotations: { readOnlyHint: true },
    },
    ({ view, task: alias, task_id: name = alias, subtree, since }) =>
      answer(() => {
        const own = (): string => taskToRead(kit, name).code;
        if (view === 'tools') return toolStats(services, { task: own(), subtree, since });
        const isProject = view === 'project' || (turn === null && name === undefined);
        const scope = isProject ? { subtree: false } : { task: own(), subtree };
        return tokenStats(services.store, { ...scope, since, limit: ROWS });
      }),
  );
};
