import type { draftMethods } from '../../../../shared/protocol/drafts';
import type { AreaHandlers } from '../dispatcher';

export const draftHandlers: AreaHandlers<typeof draftMethods> = () => ({});
