import { z } from 'zod';
import { taskName, words } from '../../../shared/protocol/method';
import { Refusal } from '../../../shared/refusal';
import { addJournalEntry, listJournal } from '../../knowledge/journal';
import type { Store } from '../../store/store';
import { taskToActOn, taskToRead } from './scope';
import type { RegisterTools } from './tool-kit';

const PAGE_CHARACTERS = 20_000;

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
        cursor: z
          .string()
          .regex(/^\d{1,15}(\.\d{1,9})?$/, 'must be the "next" of an earlier page')
          .optional()
          .describe('The "next" of the page before.'),
      },
      annotations: { readOnlyHint: !kit.mayAct },
    },
    ({ task_id: name, message, cursor = '0' }, extra) =>
      kit.answer(() => {
        if (message === undefined) return readPage(store, taskToRead(kit, name).code, cursor);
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

/** An entry longer than a page comes alone and in parts, for which the cursor has an offset. */
function readPage(store: Store, task: string, cursor: string): object {
  const [after = '0', offset = '0'] = cursor.split('.');
  const { items, next } = listJournal(store, { task, cursor: after }, PAGE_CHARACTERS);
  const [first] = items;
  if (first === undefined || first.body.length <= PAGE_CHARACTERS) return { task, items, next };
  const end = Number(offset) + PAGE_CHARACTERS;
  const continues = end < first.body.length;
  return {
    task,
    items: [{ ...first, body: first.body.slice(Number(offset), end), continues }],
    next: continues ? `${after}.${end}` : next,
  };
}
