import { z } from 'zod';
import { maskerOfAll } from '../../../shared/masker';
import { cursor, shortText, taskName } from '../../../shared/protocol/method';
import { postForCaller } from '../../tasks/messages/agent-post';
import { inboxReader, listMessages } from '../../tasks/messages/inbox';
import { maskAnswer } from './mask-answer';
import { clipped, fitting, NEXT_OF_LAST, onward } from './paging';
import { taskToActOn } from './scope';
import type { RegisterTools } from './tool-kit';

const MESSAGES_PER_PAGE = 50;
const LONGEST_BODY = 4000;
/** Three bytes to a character hold the longest that can be posted. */
const BODY_BYTES = LONGEST_BODY * 3;

export const messageTools: RegisterTools = (kit) => {
  const { server, answer, services, turn } = kit;
  server.registerTool(
    'lazy_messages',
    {
      description:
        "Lists the person's inbox, newest first: trouble that lazy met while nobody watched, and what agents have posted. Reading here does not mark anything as read.",
      inputSchema: {
        all: z.boolean().default(false).describe('Include those that are read or resolved.'),
        cursor: cursor.optional().describe(NEXT_OF_LAST),
      },
      annotations: { readOnlyHint: true },
    },
    ({ all, cursor }, extra) =>
      answer(() => {
        const filter = all ? 'all' : 'unread';
        const page = { filter, cursor, limit: MESSAGES_PER_PAGE } as const;
        const found = listMessages(services.store, page, inboxReader(kit.call(extra).actor));
        const masked = maskAnswer(found.items, maskerOfAll(services.maskedValues()));
        const items = fitting(
          masked.map(({ id, task, state, at, code, title, message, remedy }) => ({
            id,
            task,
            state,
            at,
            code,
            title: clipped(title, 1500),
            message: clipped(message, BODY_BYTES),
            remedy: clipped(remedy.next, 1000),
          })),
        );
        const next = items.length < found.items.length ? String(items.at(-1)?.id) : found.next;
        return { items, unread: found.unread, ...onward(next) };
      }),
  );
  if (!kit.mayAct) return;

  server.registerTool(
    'lazy_message_post',
    {
      description:
        "Puts a message in the person's inbox under your name, and sends their notification. It interrupts them, so keep it for what cannot wait for the next review. Nobody answers it.",
      inputSchema: {
        title: shortText.describe('One line.'),
        body: z.string().trim().min(1).max(LONGEST_BODY).describe('What happened, and what to do.'),
        task_id: taskName.optional().describe('The task that it is about.'),
      },
    },
    ({ task_id: name, ...words }, extra) =>
      answer(() => {
        const isGeneral = turn === null && name === undefined;
        const task = isGeneral ? null : taskToActOn(kit, name, 'itself_or_subtasks');
        return { id: postForCaller(services, { ...words, task }, kit.call(extra).actor) };
      }),
  );
};
