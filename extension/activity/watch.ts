import { Disposable, type Terminal, ThemeIcon, window } from 'vscode';
import type { App } from '../app';
import type { Project } from '../connection/project';
import { chooseTask, type TaskArgument } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { OutputTerminal } from './output-terminal';

/** `lazy.watch`, with one terminal for each task. */
export function registerWatch(app: App): Disposable[] {
  const open = new Map<Terminal, { project: Project; code: string }>();

  const watch = async (given: TaskArgument): Promise<void> => {
    const ref = await chooseTask(app, given);
    if (ref === null) return;
    const project = app.projects.get(ref.project);
    const { code } = await project.call('lazy/tasks/get', { task: ref.task });
    const [known] = [...open].find(([, its]) => its.project === project && its.code === code) ?? [];
    const terminal =
      known ??
      window.createTerminal({
        name: code,
        iconPath: new ThemeIcon('eye'),
        isTransient: true,
        pty: new OutputTerminal(project, code),
      });
    open.set(terminal, { project, code });
    terminal.show(true);
  };

  return [
    registerCommand('lazy.watch', watch),
    window.onDidCloseTerminal((terminal) => open.delete(terminal)),
    app.projects.onDidChange(() => {
      for (const [terminal, { project }] of open) {
        if (!app.projects.all.includes(project)) terminal.dispose();
      }
    }),
    new Disposable(() => open.forEach((_, terminal) => terminal.dispose())),
  ];
}
