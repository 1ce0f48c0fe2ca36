import type { deriveMethods } from '../../../../shared/protocol/derive';
import type { AreaHandlers } from '../dispatcher';

export const deriveHandlers: AreaHandlers<typeof deriveMethods> = () => ({});
