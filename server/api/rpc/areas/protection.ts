import type { protectionMethods } from '../../../../shared/protocol/protection';
import type { AreaHandlers } from '../dispatcher';

export const protectionHandlers: AreaHandlers<typeof protectionMethods> = () => ({});
