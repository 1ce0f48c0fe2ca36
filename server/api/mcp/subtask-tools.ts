import { z } from 'zod';
import { longText, taskName } from '../../../shared/protocol/method';
import { READING_KINDS } from '../../../shared/turn';
import { acceptSubtask } from '../../merge/trees/accept-subtask';
import type { RegisterTurnTools } from './tool-kit';

export const subtaskTools: RegisterTurnTools = ({ server, answer, services, turn }) => {
  if (READING_KINDS.includes(turn.kind)) return;

  server.registerTool(
    'lazy_accept',
    {
      description:
        "Lands a direct subtask's work on this task's branch as one commit, and updates the files in your worktree. The subtask has to pass the same gates and accept check as for a person. Commit your own changes to the same files first.",
      inputSchema: {
        task_id: taskName.describe("The subtask's code or id."),
        reason: longText.optional().describe('Why you accept it. It goes into the commit message.'),
        approved_files: z
          .array(z.string())
          .optional()
          .describe(
            'Protected files whose change you take on. A person still decides on each, as a change of this task.',
          ),
      },
    },
    ({ task_id: task, reason, approved_files: approveFiles = [] }) =>
      answer(async () => {
        const accepted = await acceptSubtask(services, turn, { task, reason, approveFiles });
        const pending = accepted.pending.map(({ message }) => message);
        return { accepted: accepted.task.code, commit: accepted.commit, pending };
      }),
  );
};
