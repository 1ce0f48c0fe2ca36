import type { statsMethods } from '../../../../shared/protocol/stats';
import { tokenStats, turnStats } from '../../../usage/stats/tokens';
import type { AreaHandlers } from '../dispatcher';

export const statsHandlers: AreaHandlers<typeof statsMethods> = (services) => ({
  'lazy/stats/tokens': (params) => tokenStats(services.store, params),
  'lazy/stats/turns': (params) => turnStats(services.store, params),
});
