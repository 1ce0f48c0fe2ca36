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
import { summarizeIndex } from '../../../knowledge/memory/summarize';
import type { AreaHandlers } from '../dispatcher';

export const memoryHandlers: AreaHandlers<typeof memoryMethods> = ({ store, summarizer }) => ({
  'lazy/memory/list': (params) => listMemories(store, params),
  'lazy/memory/get': ({ name }) => getMemory(store, name),
  'lazy/memory/versions': (params) => listVersions(store, params),
  'lazy/memory/save': (params, call) => saveMemory(store, params, call),
  'lazy/memory/remove': ({ name }, call) => removeMemory(store, name, call),
  'lazy/memory/restore': (params, call) => restoreMemory(store, params, call),
  'lazy/memory/index': () => viewIndex(store),
  'lazy/memory/compact': (params, call) => compactIndex(store, params, call),
  'lazy/memory/summarize': (wish, call) =>
    summarizeIndex(store, (prompt) => summarizer.write(prompt, wish, call), call),
  'lazy/memory/uncompact': (_params, call) => undoCompaction(store, call),
});
