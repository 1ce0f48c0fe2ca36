import type { raisedMethods } from '../../../../shared/protocol/raised';
import type { AreaHandlers } from '../dispatcher';

export const raisedHandlers: AreaHandlers<typeof raisedMethods> = () => ({});
