import type { treeMethods } from '../../../../shared/protocol/trees';
import { requestMove } from '../../../merge/trees/request-move';
import { revertTask } from '../../../merge/trees/revert';
import { reopenTask } from '../../../tasks/reopen';
import { summarize } from '../../../tasks/summary';
import type { AreaHandlers } from '../dispatcher';

export const treeHandlers: AreaHandlers<typeof treeMethods> = (services) => ({
  'lazy/tasks/reopen': async (params, call) =>
    summarize(services.layout, await reopenTask(services, params, call)),
  'lazy/tasks/reparent': async (params, call) => {
    const { task, ...moved } = await requestMove(services, params, call);
    return { task: summarize(services.layout, task), ...moved };
  },
  'lazy/tasks/revert': async (params, call) => {
    const { task, revert, ...landed } = await revertTask(services, params, call);
    const { layout } = services;
    return { task: summarize(layout, task), revert: summarize(layout, revert), ...landed };
  },
});
