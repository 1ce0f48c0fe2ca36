import type { reportMethods } from '../../../../shared/protocol/reports';
import type { AreaHandlers } from '../dispatcher';

export const reportHandlers: AreaHandlers<typeof reportMethods> = () => ({});
