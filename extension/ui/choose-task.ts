import { Uri, window } from 'vscode';
import type { TaskAction } from '../../shared/task-actions';
import type { App } from '../app';
import { fromDiffUri } from '../diffs/uris';
import type { TaskRef } from '../task-ref';
import { label } from './untrusted-text';

/** What VS Code hands a command: a reference, a tree's node, an editor's address, or nothing. */
export type TaskArgument = TaskRef | { ref: TaskRef } | Uri | undefined;

/** The task that a command was called on, or one that the person picks. Null if they cancel. */
export async function chooseTask(
  app: App,
  given: TaskArgument,
  action?: TaskAction,
): Promise<TaskRef | null> {
  const named =
    given instanceof Uri ? fromDiffUri(given) : given && 'ref' in given ? given.ref : given;
  if (named) return { project: named.project, task: named.task };
  const items = app.projects.all.flatMap((project) =>
    project.tasks
      .filter((task) => action === undefined || task.actions.includes(action))
      .map(({ code, goal }) => ({
        label: code,
        description: label(goal),
        ref: { project: project.root, task: code },
      })),
  );
  return (await window.showQuickPick(items, { placeHolder: 'Choose a task' }))?.ref ?? null;
}
