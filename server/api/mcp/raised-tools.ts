import { z } from 'zod';
import { longText, shortText, taskName, words } from '../../../shared/protocol/method';
import { READING_KINDS } from '../../../shared/turn';
import { listRaised } from '../../review/raised/describe';
import { commentOnRaised, raise } from '../../review/raised/raise';
import { raisedQueue } from '../../review/raised/queue';
import { maskAnswer } from './mask-answer';
import { pageCursor, pageOf } from './paging';
import { taskToRead } from './scope';
import type { RegisterTools, RegisterTurnTools } from './tool-kit';

const QUEUE = { show: 'open', recurringOnly: false, limit: 100 } as const;

export const raisedReadingTools: RegisterTools = (kit) => {
  const { server, answer, services, turn } = kit;
  const { store } = services;
  server.registerTool(
    'lazy_raised_items',
    {
      description:
        'Lists the questions and notes that were raised on a task, and what was decided about them. An open blocking item holds up accept.',
      inputSchema: {
        task_id: taskName
          .optional()
          .describe(
            turn === null
              ? "Leave out for the start of each of the project's open items, blocking ones first."
              : 'Leave out for this task.',
          ),
        cursor: pageCursor,
      },
      annotations: { readOnlyHint: true },
    },
    ({ task_id: name, cursor }) =>
      answer(() => {
        if (turn === null && name === undefined) {
          return pageOf((from) => raisedQueue(store, { ...QUEUE, cursor: from }), cursor);
        }
        const task = taskToRead(kit, name);
        return pageOf((from) => {
          const { items, next } = listRaised(store, { task: task.code, cursor: from });
          // A pending decision can still be undone, which would be untrue once an agent had read it.
          const shown = items.map((item) =>
            item.state === 'pending' ? { ...item, decision: null } : item,
          );
          return { items: maskAnswer(shown, services.maskerOf(task.id)), next };
        }, cursor);
      }),
  );
};

export const raisedTools: RegisterTurnTools = ({ server, answer, services: { store }, turn }) => {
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
