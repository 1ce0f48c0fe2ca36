import type { forecastMethods } from '../../../../shared/protocol/forecast';
import { listForecast } from '../../../merge/forecast/forecast';
import type { AreaHandlers } from '../dispatcher';

export const forecastHandlers: AreaHandlers<typeof forecastMethods> = (services) => ({
  'lazy/forecast/list': (params, call) => listForecast(services, params, call),
});
