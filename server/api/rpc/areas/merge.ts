import type { mergeMethods } from '../../../../shared/protocol/merge';
import { acceptTask, listGates } from '../../../merge/accept';
import { summarize } from '../../../tasks/summary';
import type { AreaHandlers } from '../dispatcher';

export const mergeHandlers: AreaHandlers<typeof mergeMethods> = (services) => ({
  'lazy/merge/gates': (params) => listGates(services, params),
  'lazy/merge/accept': async (params, call) => {
    const { task, ...landed } = await acceptTask(services, params, call);
    return { task: summarize(services.layout, task), ...landed };
  },
});
