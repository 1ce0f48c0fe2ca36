import type { messageMethods } from '../../../../shared/protocol/messages';
import type { AreaHandlers } from '../dispatcher';

export const messageHandlers: AreaHandlers<typeof messageMethods> = () => ({});
