import type { clusterMethods } from '../../../../shared/protocol/clusters';
import { deferTask, undeferTask } from '../../../tasks/clusters/defer';
import { listClusters } from '../../../tasks/clusters/list';
import { summarize } from '../../../tasks/summary';
import type { AreaHandlers } from '../dispatcher';

export const clusterHandlers: AreaHandlers<typeof clusterMethods> = ({ store, layout }) => ({
  'lazy/clusters/list': (params) => listClusters({ store, layout }, params),
  'lazy/tasks/defer': (params, call) => summarize(layout, deferTask(store, params, call)),
  'lazy/tasks/undefer': (params, call) => summarize(layout, undeferTask(store, params, call)),
});
