import type { submitMethods } from '../../../../shared/protocol/submit';
import { refreshRequest } from '../../../forge/follow/refresh';
import { summarize } from '../../../tasks/summary';
import type { AreaHandlers } from '../dispatcher';

type FollowMethods = Pick<typeof submitMethods, 'lazy/forge/refresh'>;

export const followHandlers: AreaHandlers<FollowMethods> = (services) => ({
  'lazy/forge/refresh': async (params, call) =>
    summarize(services.layout, await refreshRequest(services, params, call)),
});
