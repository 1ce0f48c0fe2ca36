import type { threadMethods } from '../../../../shared/protocol/threads';
import { editMessage, withdrawMessage } from '../../../review/threads/amend-message';
import { askRoute } from '../../../review/threads/ask-route';
import { retryAsk, waitForAnswer } from '../../../review/threads/asks';
import { findAsk } from '../../../review/threads/find-thread';
import { listPlaces } from '../../../review/threads/list-places';
import { listThreads } from '../../../review/threads/list-threads';
import { addNote, listNotes } from '../../../review/threads/notes';
import { postMessage } from '../../../review/threads/post-message';
import { previewPromotion, promoteThread } from '../../../review/threads/promote-thread';
import { watchAnswer } from '../../../review/threads/watch-answer';
import { findTask } from '../../../tasks/find-task';
import { summarize } from '../../../tasks/summary';
import type { AreaHandlers } from '../dispatcher';

export const threadHandlers: AreaHandlers<typeof threadMethods> = (services, streams) => {
  const { store, layout } = services;
  return {
    'lazy/threads/list': (params, call) => listThreads(services, params, call.actor),
    'lazy/threads/places': (params) => listPlaces(services, params),
    'lazy/threads/post': (params, call) => postMessage(services, params, call),
    'lazy/threads/wait': (params, call) => waitForAnswer(store, params, call),
    'lazy/threads/watch': ({ task, message }) => {
      const ask = findAsk(store, findTask(store, task), message);
      return streams.add((signal) => watchAnswer(services, ask, signal));
    },
    'lazy/threads/route': ({ task }) => askRoute(findTask(store, task)),
    'lazy/threads/edit': (params, call) => editMessage(store, params, call),
    'lazy/threads/withdraw': (params, call) => withdrawMessage(store, params, call),
    'lazy/threads/retry': (params, call) => retryAsk(services, params, call),
    'lazy/threads/seed': (params) => previewPromotion(store, params),
    'lazy/threads/promote': (params, call) => summarize(layout, promoteThread(store, params, call)),
    'lazy/notes/add': (params, call) => addNote(store, params, call),
    'lazy/notes/list': (params) => listNotes(store, params),
  };
};
