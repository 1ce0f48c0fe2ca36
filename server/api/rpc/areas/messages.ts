import type { messageMethods } from '../../../../shared/protocol/messages';
import { listMessages, markMessagesRead } from '../../../tasks/messages/inbox';
import type { AreaHandlers } from '../dispatcher';

export const messageHandlers: AreaHandlers<typeof messageMethods> = ({ store }) => ({
  'lazy/messages/list': (params) => listMessages(store, params),
  'lazy/messages/read': (params) => markMessagesRead(store, params),
});
