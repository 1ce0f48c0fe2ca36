import { taskName, words } from '../../../shared/protocol/method';
import { Refusal } from '../../../shared/refusal';
import { addJournalEntry, listJournal } from '../../knowledge/journal';
import { maskAnswer } from './mask-answer';
import { pageCursor, pageOf } from './paging';
import { taskToActOn, taskToRead } from './scope';
import type { RegisterTools } from './tool-kit';

export const journalTools: RegisterTools = (kit) => {
  const { store } = kit.services;
  const where = kit.turn === null ? 'any task' : 'your task or a direct subtask of it';
  const writing = kit.mayAct
    ? `With a message, it adds an entry, on ${where}. No prompt carries an entry and it starts no turn, so use it to remember and never to instruct.`
    : 'This turn cannot add to one.';
  kit.server.registerTool(
    'lazy_journal',
    {
      description: `A task's journal keeps decisions, plans and rejected ideas for later readers. Without a message, this reads that of any task, oldest first. ${writing}`,
      inputSchema: {
        task_id:
          kit.turn === null ? taskName : taskName.optional().describe('Leave out for this task.'),
        message: words.optional().describe('The entry to add, in Markdown.'),
        cursor: pageCursor,
      },
      annotations: { readOnlyHint: !kit.mayAct },
    },
    ({ task_id: name, message, cursor }, extra) =>
      kit.answer(() => {
        if (message === undefined) {
          const { id, code: task } = taskToRead(kit, name);
          const masker = kit.services.maskerOf(id);
          return pageOf(
            (from) => maskAnswer(listJournal(store, { task, cursor: from }), masker),
            cursor,
          );
        }
        if (!kit.mayAct) {
          throw new Refusal('read_only_turn', 'This turn can read a journal, and not add to one.', {
            next: 'Say it in your reply.',
          });
        }
        const task = taskToActOn(kit, name, 'itself_or_subtasks').code;
        const { id } = addJournalEntry(store, { task, body: message }, kit.call(extra));
        return { task, entry: id };
      }),
  );
};
