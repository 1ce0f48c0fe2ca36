import { z } from 'zod';
import { cursor, longText, shortText, taskName, words } from '../../../shared/protocol/method';
import { READING_KINDS } from '../../../shared/turn';
import { listRaised } from '../../review/raised/describe';
import { commentOnRaised, raise } from '../../review/raised/raise';
import type { RegisterTurnTools } from './tool-kit';

export const raisedTools: RegisterTurnTools = ({ server, answer, services: { store }, turn }) => {
  server.registerTool(
    'lazy_raised_items',
    {
      description: 'Lists the items that were raised on a task, and what was decided about them.',
      inputSchema: {
        task_id: taskName.optional().describe('Leave out for this task.'),
        cursor: cursor.optional().describe('The "next" of the page before.'),
      },
      annotations: { readOnlyHint: true },
    },
    (request) =>
      answer(() => {
        const task = request.task_id ?? turn.task;
        const { items, next } = listRaised(store, { task, cursor: request.cursor });
        // A pending decision can still be undone, which would be untrue once an agent had read it.
        const shown = items.map((item) =>
          item.state === 'pending' ? { ...item, decision: null } : item,
        );
        return { items: shown, next };
      }),
  );
  if (READING_KINDS.includes(turn.kind)) return;

  server.registerTool(
    'lazy_raise',
    {
      description:
        'Raises one question or note for the reviewer: a decision that you should not guess, or something worth doing that is outside this task. It does not wait; the decision comes with a later turn, so go on with what does not depend on it.',
      inputSchema: {
        blocking: z
          .boolean()
          .describe('True if the work must not be accepted until a person has decided this.'),
        content: words.describe('Markdown. Begin with one sentence that can stand alone.'),
        options: z
          .array(z.string().trim().min(1).max(2000))
          .max(20)
          .optional()
          .describe('The answers that you see, the one you recommend first.'),
        proposed_code: shortText.optional().describe('A short name, should it become a task.'),
        proposed_prompt: longText.optional().describe('Instructions, should it become a task.'),
      },
    },
    (request) =>
      answer(() => {
        const { id, blocking } = raise(store, turn, {
          blocking: request.blocking,
          content: request.content,
          options: request.options ?? [],
          proposedCode: request.proposed_code ?? null,
          proposedPrompt: request.proposed_prompt ?? null,
        });
        return { id, blocking };
      }),
  );

  server.registerTool(
    'lazy_raised_item_comment',
    {
      description:
        'Adds to a raised item: what you have learned since, or how you acted on its decision. Only a person can decide an item.',
      inputSchema: { item_id: shortText, content: z.string().trim().min(1).max(20_000) },
    },
    ({ item_id: id, content }) =>
      answer(() => {
        commentOnRaised(store, turn, id, content);
        return { recorded: true };
      }),
  );
};
