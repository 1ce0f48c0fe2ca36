import type { attemptMethods } from '../../../../shared/protocol/attempts';
import { compareAttempts } from '../../../merge/attempts/compare';
import { checkAgents, startAttempts } from '../../../merge/attempts/start-attempts';
import { summarize } from '../../../tasks/summary';
import type { AreaHandlers } from '../dispatcher';

export const attemptHandlers: AreaHandlers<typeof attemptMethods> = (services) => ({
  'lazy/attempts/check': ({ agents }, { actor }) => ({
    refusal: checkAgents(services, agents, actor),
  }),
  'lazy/attempts/start': async (params, call) => ({
    attempts: (await startAttempts(services, params, call)).map(({ task, refusal }) => ({
      task: summarize(services.layout, task),
      refusal,
    })),
  }),
  'lazy/attempts/compare': (params) => compareAttempts(services, params),
});
