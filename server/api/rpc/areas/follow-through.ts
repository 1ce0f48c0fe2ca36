import type { followThroughMethods } from '../../../../shared/protocol/follow-through';
import type { AreaHandlers } from '../dispatcher';

export const followThroughHandlers: AreaHandlers<typeof followThroughMethods> = () => ({});
