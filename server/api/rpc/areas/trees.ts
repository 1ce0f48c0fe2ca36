import type { treeMethods } from '../../../../shared/protocol/trees';
import { reopenTask } from '../../../tasks/reopen';
import { summarize } from '../../../tasks/summary';
import type { AreaHandlers } from '../dispatcher';

export const treeHandlers: AreaHandlers<typeof treeMethods> = (services) => ({
  'lazy/tasks/reopen': async (params, call) =>
    summarize(services.layout, await reopenTask(services, params, call)),
});
