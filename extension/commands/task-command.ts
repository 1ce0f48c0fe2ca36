import { commands, type Disposable, Uri } from 'vscode';
import type { TaskDetail } from '../../shared/protocol/tasks';
import { Refusal } from '../../shared/refusal';
import type { TaskAction } from '../../shared/task-actions';
import type { App } from '../app';
import type { Project } from '../connection/project';
import type { TaskRef } from '../task-ref';
import { chooseProject, type ProjectArgument } from '../ui/choose-project';
import { chooseTask, type TaskArgument, type TaskChoice } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { attempt } from '../ui/operation';
import { RefusedCall } from '../ui/perform';

/** The task that a command works on. */
export interface Subject {
  app: App;
  project: Project;
  ref: TaskRef;
  /** Its code. */
  task: string;
}

export function subjectOf(app: App, ref: TaskRef): Subject {
  return { app, project: app.projects.get(ref.project), ref, task: ref.task };
}

/** Registers a command on a task. A refusal comes with an offer to run it again on the same one. */
export function taskCommand(
  app: App,
  id: `lazy.${string}`,
  choice: TaskChoice,
  run: (subject: Subject, given: Record<string, unknown>) => Promise<unknown>,
): Disposable {
  return registerCommand(id, async (given: TaskArgument) => {
    const ref = await chooseTask(app, given, choice);
    if (ref === null) return;
    const subject = subjectOf(app, ref);
    await attempt(subject.project, () => run(subject, paramsIn(given)));
  });
}

/** What a remedy has put beside the task that it names. */
function paramsIn(given: TaskArgument): Record<string, unknown> {
  return given instanceof Uri ? {} : { ...given };
}

export function projectCommand(
  app: App,
  id: `lazy.${string}`,
  run: (project: Project) => Promise<unknown>,
): Disposable {
  return registerCommand(id, async (given: ProjectArgument) => {
    const project = await chooseProject(app, given);
    if (project !== null) await attempt(project, () => run(project));
  });
}

/** Nobody should type their words only to hear that the task cannot take them. */
export async function requireLegal(
  { project, task }: Subject,
  action: TaskAction,
): Promise<TaskDetail> {
  const method = 'lazy/tasks/get';
  const detail = await project.call(method, { task });
  const problem = detail.refusals[action];
  if (problem !== undefined) throw new RefusedCall(problem, { method, params: { task } });
  return detail;
}

/** For a button that leads on to another command. */
export function leadTo(command: `lazy.${string}`, ref: TaskRef): () => unknown {
  return () => commands.executeCommand(command, ref);
}

export function refuseBlank(text: string, what: string): void {
  if (text.trim() !== '') return;
  throw new Refusal('blank_text', `The ${what} is empty.`, { next: 'Write it, then submit it.' });
}
