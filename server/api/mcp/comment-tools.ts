import { z } from 'zod';
import { ANCHOR_SIDES } from '../../../shared/anchor';
import { filePath, words } from '../../../shared/protocol/method';
import { Refusal } from '../../../shared/refusal';
import { addNote } from '../../review/threads/notes';
import { postMessage } from '../../review/threads/post-message';
import { taskToActOn } from './scope';
import { taskParameter } from './task-parameter';
import type { RegisterTools } from './tool-kit';

export const commentTools: RegisterTools = (kit) => {
  const { server, answer, services } = kit;
  if (!kit.mayAct) return;

  server.registerTool(
    'lazy_comment',
    {
      description:
        "Leaves a note that the task's agent gets with its next prompt. It starts no turn: lazy_unblock does. With file and line it is a review comment on that line of another task, which goes with the next unblock and holds up accept until then.",
      inputSchema: {
        task_id: taskParameter(kit),
        message: words.describe('Markdown.'),
        file: filePath.optional().describe("From the repository's root."),
        line: z.int().min(1).optional(),
        end_line: z.int().min(1).optional().describe('The last line, for a range.'),
        side: z
          .enum(ANCHOR_SIDES)
          .optional()
          .describe('Which side of the diff numbers the line. The new one by default.'),
      },
    },
    ({ task_id: name, message: body, file, line, end_line: endLine, side }, extra) =>
      answer(async () => {
        if ((file ?? line ?? endLine ?? side) === undefined) {
          const { code: task } = taskToActOn(kit, name, 'itself_or_subtasks');
          const { id, state } = addNote(services.store, { task, body }, kit.call(extra));
          return { task, id, state };
        }
        if (file === undefined || line === undefined) {
          throw new Refusal('no_anchor', 'A place in the diff needs both file and line.', {
            next: 'Give both, or neither for a note on the task as a whole.',
          });
        }
        // It reaches the agent as its reviewer's word, and an agent is not its own reviewer.
        const { code: task } = taskToActOn(kit, name, 'subtasks');
        const lines = { file, line, endLine, side: side ?? 'new' };
        const comment = { task, intent: 'comment' as const, body, lines };
        const { id, thread, state } = await postMessage(services, comment, kit.call(extra));
        return { task, id, thread, state };
      }),
  );
};
