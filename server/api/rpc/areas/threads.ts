import type { threadMethods } from '../../../../shared/protocol/threads';
import type { AreaHandlers } from '../dispatcher';

export const threadHandlers: AreaHandlers<typeof threadMethods> = () => ({});
