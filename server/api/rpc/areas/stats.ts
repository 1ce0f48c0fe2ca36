import type { statsMethods } from '../../../../shared/protocol/stats';
import { statsOverview } from '../../../usage/stats/overview';
import { toolStats } from '../../../usage/stats/tools';
import { tokenStats, turnStats } from '../../../usage/stats/tokens';
import type { AreaHandlers } from '../dispatcher';

export const statsHandlers: AreaHandlers<typeof statsMethods> = (services) => ({
  'lazy/stats/overview': (params) => statsOverview(services, params),
  'lazy/stats/tools': (params) => toolStats(services, params),
  'lazy/stats/tokens': (params) => tokenStats(services.store, params),
  'lazy/stats/turns': (params) => turnStats(services.store, params),
});
