import type { whyMethods } from '../../../../shared/protocol/why';
import { findTask } from '../../../tasks/find-task';
import type { AreaHandlers } from '../dispatcher';

export const whyHandlers: AreaHandlers<typeof whyMethods> = (services) => ({
  'lazy/why/line': async (params, call) => {
    const task = params.task === undefined ? null : findTask(services.store, params.task);
    const { why } = await import('../../../knowledge/why/why');
    return why(services, { ...params, task }, call);
  },
});
