import type { syncMethods } from '../../../../shared/protocol/sync';
import { requestSync } from '../../../merge/request-sync';
import { summarize } from '../../../tasks/summary';
import type { AreaHandlers } from '../dispatcher';

export const syncHandlers: AreaHandlers<typeof syncMethods> = (services) => ({
  'lazy/sync/run': async (params, call) => {
    const { task, ...result } = await requestSync(services, params, call);
    return { task: summarize(services.layout, task), ...result };
  },
});
