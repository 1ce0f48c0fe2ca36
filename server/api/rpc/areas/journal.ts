import type { journalMethods } from '../../../../shared/protocol/journal';
import { addJournalEntry, listJournal } from '../../../knowledge/journal';
import type { AreaHandlers } from '../dispatcher';

export const journalHandlers: AreaHandlers<typeof journalMethods> = ({ store }) => ({
  'lazy/journal/add': (params, call) => addJournalEntry(store, params, call),
  'lazy/journal/list': (params) => listJournal(store, params),
});
