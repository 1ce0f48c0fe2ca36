import type { draftMethods } from '../../../../shared/protocol/drafts';
import { keepFeedbackDraft, listDrafts, saveDraft } from '../../../review/drafts/drafts';
import { listTicks, setTick } from '../../../review/drafts/ticks';
import type { AreaHandlers } from '../dispatcher';

export const draftHandlers: AreaHandlers<typeof draftMethods> = ({ store }) => ({
  'lazy/drafts/list': (params, call) => listDrafts(store, params, call),
  'lazy/drafts/save': (params, call) => saveDraft(store, params, call),
  'lazy/drafts/keep': (params, call) => keepFeedbackDraft(store, params, call),
  'lazy/drafts/ticks': (params, call) => listTicks(store, params, call),
  'lazy/drafts/tick': (params, call) => setTick(store, params, call),
});
