import type { raisedMethods } from '../../../../shared/protocol/raised';
import { decideRaised, flagRaised, undoDecision } from '../../../review/raised/decide';
import { describeRaised, findRaised, listRaised } from '../../../review/raised/describe';
import { raisedQueue, similarTo } from '../../../review/raised/queue';
import type { AreaHandlers } from '../dispatcher';

export const raisedHandlers: AreaHandlers<typeof raisedMethods> = ({ store }) => ({
  'lazy/raised/list': (params) => listRaised(store, params),
  'lazy/raised/queue': (params) => raisedQueue(store, params),
  'lazy/raised/get': ({ id }) => {
    const item = findRaised(store, id);
    return { ...describeRaised(store, item), similar: similarTo(store, item.id) };
  },
  'lazy/raised/decide': (params, call) => decideRaised(store, params, call),
  'lazy/raised/undo': ({ id }, call) => undoDecision(store, id, call),
  'lazy/raised/flag': (params, call) => flagRaised(store, params, call),
});
