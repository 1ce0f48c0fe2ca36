import type { forecastMethods } from '../../../../shared/protocol/forecast';
import type { AreaHandlers } from '../dispatcher';

export const forecastHandlers: AreaHandlers<typeof forecastMethods> = () => ({});
