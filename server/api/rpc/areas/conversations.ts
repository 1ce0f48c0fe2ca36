import type { conversationMethods } from '../../../../shared/protocol/conversations';
import { clearRoom } from '../../../hands-on/builder/room';
import { importConversation, listImportable } from '../../../knowledge/conversations/import';
import {
  countGrown,
  listConversations,
  showConversation,
} from '../../../knowledge/conversations/read';
import { removeConversation } from '../../../knowledge/conversations/remove';
import type { AreaHandlers } from '../dispatcher';

export const conversationHandlers: AreaHandlers<typeof conversationMethods> = (services) => ({
  'lazy/conversations/list': (params) => listConversations(services.store, params),
  'lazy/conversations/get': (params) => showConversation(services.store, params),
  'lazy/conversations/grown': (params) => countGrown(services.store, params),
  'lazy/conversations/remove': (params) =>
    removeConversation({ ...services, clearRoom: (id) => clearRoom(services, id, 'all') }, params),
  'lazy/conversations/importable': (params, call) => listImportable(services, params, call),
  'lazy/conversations/import': (params, call) => importConversation(services, params, call),
});
