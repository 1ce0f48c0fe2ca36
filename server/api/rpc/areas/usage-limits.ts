import type { usageLimitMethods } from '../../../../shared/protocol/usage-limits';
import { usageLimits } from '../../../usage/limits/overview';
import type { AreaHandlers } from '../dispatcher';

export const usageLimitHandlers: AreaHandlers<typeof usageLimitMethods> = (services) => ({
  'lazy/usage/limits': (params, { actor }) => usageLimits(services, params, actor),
});
