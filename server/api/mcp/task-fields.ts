import { longText, shortText, taskName } from '../../../shared/protocol/method';
import { newTask } from '../../../shared/protocol/tasks';
import type { ToolKit } from './tool-kit';

/** The inputs that the tools which make or change a task share. None of them weakens review. */
export const taskFields = {
  goal: newTask.shape.goal.describe('One line that says what is to be achieved.'),
  prompt: longText
    .optional()
    .describe(
      "The instructions, in Markdown. The task's agent sees nothing of your conversation, so say all that it needs.",
    ),
  code: newTask.shape.code.describe(
    'A short name of lower-case letters, digits and hyphens. By default it is made from the goal.',
  ),
  type: newTask.shape.type.describe('The kind of work, which chooses the prompt of its agent.'),
  agent: shortText.optional().describe('An agent profile of the project. Usually left out.'),
  model: shortText.optional().describe("A model for that agent. By default it is the profile's."),
};

export function taskField({ turn }: ToolKit): typeof taskName {
  return taskName.describe(
    turn === null ? "The task's code or id." : 'The code or id of a direct subtask of your task.',
  );
}
