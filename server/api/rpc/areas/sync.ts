import type { syncMethods } from '../../../../shared/protocol/sync';
import type { AreaHandlers } from '../dispatcher';

export const syncHandlers: AreaHandlers<typeof syncMethods> = () => ({});
