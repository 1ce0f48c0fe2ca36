import { z } from 'zod';
import { shortText } from '../../../shared/protocol/method';
import { planSubmit, submitTask } from '../../forge/submit/request-submit';
import { findTask } from '../../tasks/find-task';
import { fill } from '../../turns/compose-prompt';
import { act, standing } from './acting';
import { confirmationField, requireConfirmation } from './confirmation/confirm';
import intoProtected from './confirmation/prompts/submit-protected.md?raw';
import intoUnprotected from './confirmation/prompts/submit-unprotected.md?raw';
import { inertTitle } from '../../forge/description/inert';
import { taskField } from './task-fields';
import type { RegisterTools } from './tool-kit';

const LEVELS = { none: 'none', yes_no: 'standard', typed: 'stern' } as const;

export const submitTool: RegisterTools = (kit) => {
  if (kit.turn !== null || !kit.mayAct) return;
  const { server, services } = kit;

  server.registerTool(
    'lazy_submit',
    {
      description:
        "Pushes a resting task's branch to the project's forge and opens its pull request, which other people will see. For a task that has one, it only pushes.",
      annotations: { openWorldHint: true },
      inputSchema: {
        task_id: taskField(kit),
        title: shortText.optional().describe("By default it is the task's goal."),
        draft: z.boolean().optional().describe('Open it as a draft.'),
        ...confirmationField(kit),
      },
    },
    ({ task_id: name, title: given, draft = false, confirmation_code }, extra) =>
      act(kit, extra, async (call) => {
        const { tier, target, head, repository, warnings } = await planSubmit(
          services,
          name,
          call.signal,
        );
        const { id, code } = findTask(services.store, name);
        const title = given && inertTitle(given);
        const values = { code, target, repository, warnings: warnings.join('\n\n') };
        const text = fill(tier === 'typed' ? intoUnprotected : intoProtected, values);
        const subject = { id, head, target, title, draft };
        const pushBack = { tool: 'lazy_submit', level: LEVELS[tier], subject, text };
        requireConfirmation(kit, pushBack, confirmation_code);

        const answer = { confirmed: false, yes: tier !== 'none' };
        const { task, ...result } = await submitTask(
          services,
          { task: id, title, draft, ...answer },
          call,
        );
        return { ...standing(task), url: task.pullRequest?.url, ...result };
      }),
  );
};
