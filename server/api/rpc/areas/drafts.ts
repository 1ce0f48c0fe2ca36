import type { draftMethods } from '../../../../shared/protocol/drafts';
import { keepFeedbackDraft, listDrafts, saveDraft } from '../../../review/drafts/drafts';
import { listTicks, setTicks } from '../../../review/drafts/ticks';
import type { AreaHandlers } from '../dispatcher';

export const draftHandlers: AreaHandlers<typeof draftMethods> = ({ store }) => ({
  'lazy/drafts/list': (params, call) => listDrafts(store, params, call),
  'lazy/drafts/save': (params, call) => saveDraft(store, params, call),
  'lazy/drafts/keep': (params, call) => keepFeedbackDraft(store, params, call),
  'lazy/drafts/ticks': (params, call) => listTicks(store, params, call),
  'lazy/drafts/tick': ({ tick, ...params }, call) =>
    setTicks(store, { ...params, ticks: [tick] }, call),
  'lazy/drafts/batch': (params, call) => setTicks(store, params, call),
});
