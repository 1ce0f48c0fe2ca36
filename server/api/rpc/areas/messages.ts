import type { messageMethods } from '../../../../shared/protocol/messages';
import { getMessage, listMessages, markMessagesRead } from '../../../tasks/messages/inbox';
import type { AreaHandlers } from '../dispatcher';

export const messageHandlers: AreaHandlers<typeof messageMethods> = ({ store }) => ({
  'lazy/messages/list': (params) => listMessages(store, params),
  'lazy/messages/get': ({ id }) => getMessage(store, id),
  'lazy/messages/read': (params) => markMessagesRead(store, params),
});
