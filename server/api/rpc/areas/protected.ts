import type { protectedMethods } from '../../../../shared/protocol/protected';
import type { AreaHandlers } from '../dispatcher';

export const protectedHandlers: AreaHandlers<typeof protectedMethods> = () => ({});
