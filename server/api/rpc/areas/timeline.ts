import type { timelineMethods } from '../../../../shared/protocol/timeline';
import type { AreaHandlers } from '../dispatcher';

export const timelineHandlers: AreaHandlers<typeof timelineMethods> = () => ({});
