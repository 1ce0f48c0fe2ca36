import { Uri, window } from 'vscode';
import type { Feature } from '../app';
import { projectCommand, taskCommand } from '../commands/task-command';
import { chooseProject } from '../ui/choose-project';
import { namedTask, type TaskArgument } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { pathOf, taskPath } from './addresses';
import { openInBrowser } from './open-in-browser';
import { Panels, VIEW_TYPE } from './panels';

export const dashboardFeature: Feature = (app) => {
  const panels = new Panels(app);

  /** The row's task, else the page in front, else the project's home page. */
  async function browse(given: TaskArgument): Promise<void> {
    const ref = given instanceof Uri ? null : namedTask(app, given);
    const shown = panels.active?.state;
    const project = await chooseProject(app, ref?.project ?? shown?.project);
    const path = ref ? taskPath(ref.task) : shown ? pathOf(shown) : '/';
    if (project !== null) await openInBrowser(project, path);
  }

  return [
    panels,
    window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (view, saved) => Promise.resolve(panels.restore(view, saved)),
    }),
    projectCommand(app, 'lazy.openDashboard', ({ root }) => Promise.resolve(panels.show(root, '/'))),
    taskCommand(app, 'lazy.openTaskPage', 'all', ({ ref }) => {
      const { project, task } = app.review.byCode(ref);
      return Promise.resolve(panels.show(project, taskPath(task)));
    }),
    registerCommand('lazy.openInBrowser', browse),
    registerCommand('lazy.pageBack', () => panels.active?.post({ kind: 'travel', steps: -1 })),
    registerCommand('lazy.pageForward', () => panels.active?.post({ kind: 'travel', steps: 1 })),
  ];
};
