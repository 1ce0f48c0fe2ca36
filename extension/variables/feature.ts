import { window } from 'vscode';
import {
  describeSet,
  requireSettableName,
  requireVariableValue,
} from '../../shared/variable-rules';
import type { App, Feature } from '../app';
import type { Project } from '../connection/project';
import { askSecret, faultOf, tell } from '../ui/ask';
import { chooseProject } from '../ui/choose-project';
import { namedTask, type TaskArgument, taskItems } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { attempt } from '../ui/operation';

/** A null task is the project. */
interface Owner {
  project: Project;
  task: string | null;
}

export const variablesFeature: Feature = (app) =>
  (
    [
      ['lazy.setVariable', setVariable],
      ['lazy.removeVariable', removeVariable],
    ] as const
  ).map(([id, run]) =>
    registerCommand(id, async (given: TaskArgument) => {
      const owner = await chooseOwner(app, given);
      if (owner !== null) await attempt(owner.project, () => run(owner));
    }),
  );

async function chooseOwner(app: App, given: TaskArgument): Promise<Owner | null> {
  const named = namedTask(app, given);
  if (named !== null) return { project: app.projects.get(named.project), task: named.task };
  const project = await chooseProject(app);
  if (project === null) return null;
  const { items } = await taskItems(app, [project], 'open');
  const whole = { label: '$(repo) The Project', description: 'every task', ref: null };
  // Last, so that a hasty Enter does not give one task's secret to all of them.
  const picked = await window.showQuickPick([...items, whole], {
    placeHolder: 'Choose a task, or the project',
    matchOnDetail: true,
  });
  return picked === undefined ? null : { project, task: picked.ref?.task ?? null };
}

async function setVariable({ project, task }: Owner): Promise<void> {
  const title = `Set a Variable for ${task ?? 'Every Task'}`;
  const typed = await window.showInputBox({
    title,
    prompt: 'Its name, such as STRIPE_API_KEY.',
    ignoreFocusOut: true,
    validateInput: (text) => faultOf(() => requireSettableName(text.trim())),
  });
  if (typed === undefined) return;
  const name = typed.trim();
  const value = await askSecret(
    title,
    `The value of ${name}. Agents can read it, and lazy never shows it again.`,
    (text) => faultOf(() => requireVariableValue(text)),
  );
  if (value === undefined) return;
  tell(describeSet(await project.call('lazy/env/set', { task, name, value })));
}

async function removeVariable({ project, task }: Owner): Promise<void> {
  const { variables } = await project.call('lazy/env/list', { task });
  const own = variables.filter(({ scope }) => task === null || scope === 'task');
  if (own.length === 0) {
    tell(`${task ?? 'The project'} has no variable of its own.`);
    return;
  }
  const owner = task ?? 'the project';
  const name = await window.showQuickPick(
    own.map((variable) => variable.name),
    { placeHolder: `Choose the variable to remove from ${owner}` },
  );
  if (name === undefined) return;
  await project.call('lazy/env/unset', { task, name });
  tell(`Removed ${name} from ${owner}.`);
}
