import type { App } from '../app';
import type { TaskRef } from '../task-ref';
import { chooseTask, type TaskArgument } from './choose-task';

/** The task that a command was called on, or an open attempt that the person picks. */
export function chooseAttempt(app: App, given: TaskArgument): Promise<TaskRef | null> {
  return chooseTask(app, given, 'open', {
    purpose: 'compare with its other attempts',
    allows: ({ project, task }) =>
      Promise.resolve(
        app.projects.get(project).tasks.some(({ code, attempt }) => code === task && attempt),
      ),
  });
}
