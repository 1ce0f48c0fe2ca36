import type { conversationMethods } from '../../../../shared/protocol/conversations';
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
  'lazy/conversations/remove': (params) => removeConversation(services, params),
  'lazy/conversations/importable': (params, call) => listImportable(services, params, call),
  'lazy/conversations/import': (params, call) => importConversation(services, params, call),
});
