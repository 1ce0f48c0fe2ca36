import type { followThroughMethods } from '../../../../shared/protocol/follow-through';
import { listPending, retryPending } from '../../../merge/follow-through/pending';
import type { AreaHandlers } from '../dispatcher';

export const followThroughHandlers: AreaHandlers<typeof followThroughMethods> = (services) => ({
  'lazy/followThrough/list': (params) => listPending(services.store, params),
  'lazy/followThrough/retry': (params, call) => retryPending(services, params, call),
});
