import type { syncMethods } from '../../../../shared/protocol/sync';
import { requestSync } from '../../../merge/sync/request-sync';
import { abortSync, continueSync } from '../../../merge/sync/settle-by-hand';
import { unfinishedMerge } from '../../../tasks/end-merge';
import { findTask } from '../../../tasks/find-task';
import { summarizeMerge } from '../../../tasks/pending-merge';
import { summarize } from '../../../tasks/summary';
import type { AreaHandlers } from '../dispatcher';

export const syncHandlers: AreaHandlers<typeof syncMethods> = (services) => ({
  'lazy/sync/run': async (params, call) => {
    const { task, ...result } = await requestSync(services, params, call);
    return { task: summarize(services.layout, task), ...result };
  },
  'lazy/sync/get': async (params) => {
    const merge = await unfinishedMerge(services, findTask(services.store, params.task));
    return { unfinished: merge && summarizeMerge(merge) };
  },
  'lazy/sync/continue': async (params, call) => {
    const { task, tip } = await continueSync(services, params, call);
    return { task: summarize(services.layout, task), tip };
  },
  'lazy/sync/abort': async (params, call) => {
    const { task, abortedMerge } = await abortSync(services, params, call);
    return { task: summarize(services.layout, task), abortedMerge };
  },
});
