import type { messageMethods } from '../../../../shared/protocol/messages';
import { getMessage, listMessages, markMessagesRead } from '../../../tasks/messages/inbox';
import type { AreaHandlers } from '../dispatcher';

export const messageHandlers: AreaHandlers<typeof messageMethods> = ({ store }) => ({
  'lazy/messages/list': (params, call) => listMessages(store, params, call.actor),
  'lazy/messages/get': ({ id }, call) => getMessage(store, id, call.actor),
  'lazy/messages/read': (params, call) => markMessagesRead(store, params, call.actor),
});
