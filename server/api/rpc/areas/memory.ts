import type { memoryMethods } from '../../../../shared/protocol/memory';
import { compactIndex, undoCompaction, viewIndex } from '../../../knowledge/memory/compact';
import {
  getMemory,
  listMemories,
  listVersions,
  removeMemory,
  restoreMemory,
  saveMemory,
} from '../../../knowledge/memory/memories';
import type { AreaHandlers } from '../dispatcher';

export const memoryHandlers: AreaHandlers<typeof memoryMethods> = ({ store }) => ({
  'lazy/memory/list': (params) => listMemories(store, params),
  'lazy/memory/get': ({ name }) => getMemory(store, name),
  'lazy/memory/versions': (params) => listVersions(store, params),
  'lazy/memory/save': (params, call) => saveMemory(store, params, call),
  'lazy/memory/remove': ({ name }, call) => removeMemory(store, name, call),
  'lazy/memory/restore': (params, call) => restoreMemory(store, params, call),
  'lazy/memory/index': () => viewIndex(store),
  'lazy/memory/compact': (params, call) => compactIndex(store, params, call),
  'lazy/memory/uncompact': (_params, call) => undoCompaction(store, call),
});
