import { taskName } from '../../../shared/protocol/method';
import { goal } from '../../../shared/protocol/tasks';
import { Refusal } from '../../../shared/refusal';
import { findParent } from '../../tasks/choose-place';
import { createTask } from '../../tasks/create';
import { editTask } from '../../tasks/edit';
import { act, standing } from './acting';
import { confirmationField } from './confirmation/confirm';
import { confirmParent } from './confirmation/parent';
import { taskToActOn } from './scope';
import { taskField, taskFields } from './task-fields';
import type { RegisterTools, ToolKit } from './tool-kit';

export const createTools: RegisterTools = (kit) => {
  if (!kit.mayAct) return;
  const { server, services, turn } = kit;

  server.registerTool(
    'lazy_create',
    {
      description: `Adds a ${turn === null ? 'task' : 'subtask of your task'} to the backlog. It does not start it: check the result, correct it with lazy_edit, then call lazy_start.`,
      inputSchema: {
        ...taskFields,
        goal: goal.describe('One line that says what is to be achieved.'),
        parent: taskName
          .optional()
          .describe(
            turn === null
              ? 'The task that it is a subtask of, or the branch that it lands on. By default it lands on the default branch.'
              : 'Leave it out: the parent is always your own task.',
          ),
        ...confirmationField(kit),
      },
    },
    ({ confirmation_code: code, ...wish }, extra) =>
      act(kit, extra, async (call) => {
        const parent = turn === null ? wish.parent : await ownTaskAs(kit, wish.parent);
        if (parent === undefined) await confirmParent(kit, wish, code);
        const task = await createTask(services, { ...wish, parent }, call);
        return { ...standing(task), next: 'It is in the backlog. lazy_start starts it.' };
      }),
  );

  const { prompt, type, agent, model } = taskFields;
  server.registerTool(
    'lazy_edit',
    {
      description:
        "Changes a task's goal, prompt, type, agent or model. What you leave out stays. It starts no turn: a task that has started learns of the change with its next one.",
      inputSchema: { task_id: taskField(kit), goal: taskFields.goal, prompt, type, agent, model },
    },
    ({ task_id: name, ...changes }, extra) =>
      act(kit, extra, (call) => {
        const task = taskToActOn(kit, name, 'subtasks');
        if (Object.values(changes).every((value) => value === undefined)) throw nothingToEdit();
        return standing(editTask(services, { task: task.code, ...changes }, call));
      }),
  );
};

/** The code of the calling agent's task. Any other parent is refused, and not silently replaced. */
async function ownTaskAs(kit: ToolKit, named: string | undefined): Promise<string> {
  const { store, repository } = kit.services;
  const own = taskToActOn(kit, undefined, 'itself_or_subtasks');
  if (named === undefined || (await findParent(store, repository, named))?.id === own.id) {
    return own.code;
  }
  throw new Refusal('out_of_scope', `${named} is not your task, so it cannot be the parent.`, {
    next: 'Leave parent out. For work that belongs elsewhere, propose a task with lazy_raise.',
  });
}

function nothingToEdit(): Refusal {
  return new Refusal('nothing_to_edit', 'The call names nothing to change.', {
    next: 'Give at least one of goal, prompt, type, agent and model.',
  });
}
