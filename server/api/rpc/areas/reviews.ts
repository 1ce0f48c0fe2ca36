import type { reviewMethods } from '../../../../shared/protocol/reviews';
import { listReviews, requestReview } from '../../../review/agent-reviews/reviews';
import type { AreaHandlers } from '../dispatcher';

export const reviewHandlers: AreaHandlers<typeof reviewMethods> = (services) => ({
  'lazy/reviews/run': (params, call) => requestReview(services, params, call),
  'lazy/reviews/list': (params) => listReviews(services, params),
});
