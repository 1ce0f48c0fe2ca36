import type { searchMethods } from '../../../../shared/protocol/search';
import { search } from '../../../knowledge/search/search';
import type { AreaHandlers } from '../dispatcher';

export const searchHandlers: AreaHandlers<typeof searchMethods> = (services) => ({
  'lazy/search/query': (params, call) => search(services, params, call),
});
