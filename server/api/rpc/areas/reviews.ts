import type { reviewMethods } from '../../../../shared/protocol/reviews';
import type { AreaHandlers } from '../dispatcher';

export const reviewHandlers: AreaHandlers<typeof reviewMethods> = () => ({});
