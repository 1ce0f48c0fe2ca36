import { z } from 'zod';
import { longText } from '../../../shared/protocol/method';
import { acceptTask } from '../../merge/accept/accept';
import { builderAcceptParams, inspectAccept } from '../../merge/accept/builder-accept';
import { acceptSubtask } from '../../merge/trees/accept-subtask';
import { abandonTask, checkAbandon } from '../../tasks/abandon';
import { findTask } from '../../tasks/find-task';
import { act, standing } from './acting';
import { confirmAccept } from './confirmation/accept';
import { confirmationField } from './confirmation/confirm';
import { confirmEnding } from './confirmation/losses';
import { taskToActOn } from './scope';
import { taskField } from './task-fields';
import type { RegisterTools, ToolKit } from './tool-kit';

const ABANDONS = {
  reject:
    'Abandons a task because its work is wrong. If feedback could put it right, use lazy_unblock instead.',
  close: 'Abandons a task because it is no longer wanted.',
};

export const endingTools: RegisterTools = (kit) => {
  if (!kit.mayAct) return;
  registerAccept(kit);
  registerAbandon(kit, 'reject');
  registerAbandon(kit, 'close');
};

function registerAccept(kit: ToolKit): void {
  const { server, services, turn } = kit;
  server.registerTool(
    'lazy_accept',
    {
      description:
        turn === null
          ? "Lands a task's work on its target as one commit. Read its diff first. It has to pass the same gates and accept check as for a person, and only a person can accept into a protected branch or task."
          : "Lands a direct subtask's work on this task's branch as one commit, and updates the files in your worktree. The subtask has to pass the same gates and accept check as for a person. Commit your own changes to the same files first.",
      inputSchema: {
        task_id: taskField(kit),
        reason: longText.optional().describe('Why you accept it. It goes into the commit message.'),
        approved_files: z
          .array(z.string())
          .optional()
          .describe(
            turn === null
              ? 'Protected files whose change you have read and approve. Only a person can approve lazy.toml, Dockerfile.lazy and, with a forge, CI definitions.'
              : 'Protected files whose change you take on. Each is decided again, as a change of this task.',
          ),
        ...confirmationField(kit),
      },
    },
    ({ task_id: name, reason, approved_files: approveFiles = [], confirmation_code }, extra) =>
      act(kit, extra, async (call) => {
        const request = { task: name, reason, approveFiles };
        const asBuilder = async (): ReturnType<typeof acceptTask> => {
          const params = await builderAcceptParams(services, request);
          const change = await inspectAccept(services, params, call);
          const task = findTask(services.store, name);
          confirmAccept(kit, task, change, params.approveFiles, confirmation_code);
          return acceptTask(services, { ...params, ...change.pin }, call);
        };
        const { task, commit, pending } = await (turn === null
          ? asBuilder()
          : acceptSubtask(services, turn, request, call));
        return { accepted: task.code, commit, pending: pending.map(({ message }) => message) };
      }),
  );
}

function registerAbandon(kit: ToolKit, verb: keyof typeof ABANDONS): void {
  const { server, services } = kit;
  server.registerTool(
    `lazy_${verb}`,
    {
      description: `${ABANDONS[verb]} A running turn is stopped. Nothing lands, and the work is kept in case the task is reopened.`,
      annotations: { destructiveHint: true },
      inputSchema: {
        task_id: taskField(kit),
        reason: longText.optional().describe('Why. Later tasks on the same subject are shown it.'),
        allow_dirty: z
          .boolean()
          .optional()
          .describe('Go ahead although the task has uncommitted files. They are kept too.'),
        ...confirmationField(kit),
      },
    },
    ({ task_id: name, reason, allow_dirty: allowDirty = false, confirmation_code }, extra) =>
      act(kit, extra, async (call) => {
        const task = taskToActOn(kit, name, 'subtasks');
        const params = { task: task.code, reason, allowDirty };
        if (kit.turn === null) {
          const { files } = await checkAbandon(services, verb, params, call.actor);
          await confirmEnding(kit, verb, task, { uncommitted: files.length }, confirmation_code);
        }
        const ended = await abandonTask(services, verb, params, call);
        return { ...standing(ended.task), kept_uncommitted_files: ended.keptFiles.length };
      }),
  );
}
