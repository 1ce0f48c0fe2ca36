import { Uri, window } from 'vscode';
import type { App, Feature } from '../app';
import { subjectOf, taskCommand } from '../commands/task-command';
import type { Row } from '../review/row';
import type { TaskRef } from '../task-ref';
import { chooseTask, namedTask, type TaskArgument } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { attempt } from '../ui/operation';
import { setContext } from '../ui/set-context';
import { commitEdits, isWithin } from './commit';
import { editFile, openWorktree } from './open';

export const editingFeature: Feature = (app) => {
  async function commit(given: TaskArgument): Promise<void> {
    const file = given instanceof Uri ? given : window.activeTextEditor?.document.uri;
    const named = namedTask(app, given) ?? taskOfFile(app, file) ?? undefined;
    const ref = await chooseTask(app, named, 'commit');
    if (ref === null) return;
    const subject = subjectOf(app, ref);
    await attempt(subject.project, () => commitEdits(subject));
  }

  const markEditor = (): void =>
    setContext(
      'lazy.editingWorktree',
      taskOfFile(app, window.activeTextEditor?.document.uri) !== null,
    );

  return [
    registerCommand('lazy.editFile', (given: Row | Uri | undefined) => editFile(app, given)),
    taskCommand(app, 'lazy.openWorktree', 'open', openWorktree),
    registerCommand('lazy.commitEdits', commit),
    window.onDidChangeActiveTextEditor(markEditor),
    // A window can open on a worktree's file before its tasks are known.
    app.projects.onDidChange(markEditor),
  ];
};

/** The task whose worktree holds a file. */
function taskOfFile({ projects }: App, file: Uri | undefined): TaskRef | null {
  if (file === undefined) return null;
  for (const { root, tasks } of projects.local) {
    const task = tasks.find(({ worktree }) => worktree !== null && isWithin(worktree, file));
    if (task !== undefined) return { project: root, task: task.code };
  }
  return null;
}
