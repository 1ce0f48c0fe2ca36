import { existsSync } from 'node:fs';
import { type Disposable, ProgressLocation, Uri, window } from 'vscode';
import { counted } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import { isActive } from '../../shared/task-status';
import type { App } from '../app';
import { chooseProject, type ProjectArgument } from '../ui/choose-project';
import { registerCommand } from '../ui/command';
import { showRefusal } from '../ui/refusal';
import { notice } from '../ui/untrusted-text';
import { requireLocal } from './on-the-server';
import type { Project } from './project';
import type { Projects } from './projects';
import { updateAgents, upgrade } from './upgrade';

/** A command's argument is a project's root, or whatever a view hands over with its title's menu. */
export function registerDaemonCommands(app: App): Disposable[] {
  const { projects } = app;
  const onOne =
    (run: (project: Project) => Promise<void>) =>
    async (given: ProjectArgument): Promise<void> => {
      const project = await chooseProject(app, given);
      if (project !== null) await run(project);
    };
  return [
    registerCommand('lazy.reconnect', (root: unknown) => reconnect(projects, root)),
    registerCommand('lazy.restartDaemon', onOne(restart)),
    registerCommand('lazy.stopDaemon', onOne(stop)),
    registerCommand('lazy.upgrade', onOne(upgrade)),
    registerCommand('lazy.updateAgents', onOne(updateAgents)),
    registerCommand('lazy.showLog', onOne(showLog)),
    registerCommand('lazy.showOutput', () => projects.output.show()),
  ];
}

async function reconnect(projects: Projects, root: unknown): Promise<void> {
  projects.discover();
  const wanted = typeof root === 'string' ? [projects.get(root)] : projects.all;
  const apart = wanted.filter(({ state }) => state.kind !== 'connected');
  await Promise.all(
    apart.map((project) =>
      attempt(project, project.location ? 'Starting' : 'Connecting to', project.connect()),
    ),
  );
}

function restart(project: Project): Promise<void> {
  return attempt(project, 'Restarting', project.restartDaemon());
}

async function stop(project: Project): Promise<void> {
  requireLocal(project, 'daemon');
  const busy = project.state.kind === 'connected' ? project.tasks.filter(isActive).length : 0;
  if (busy > 0) {
    const detail = `This interrupts ${counted(busy, 'task')}. Interrupted turns resume when the daemon next starts.`;
    const question = `Stop the daemon of ${project.name}?`;
    if (!(await window.showWarningMessage(question, { modal: true, detail }, 'Stop'))) return;
  }
  await withProgress(project, 'Stopping', project.stopDaemon());
}

/** It is read as a file, since it is wanted most when the daemon does not answer. */
async function showLog(project: Project): Promise<void> {
  const { log, stderr } = requireLocal(project, 'log').layout;
  const path = [log, stderr].find((each) => existsSync(each));
  if (path === undefined) {
    throw new Refusal('no_log', `The daemon of ${project.name} has not written a log yet.`, {
      next: 'Start it.',
      command: 'lazy daemon start',
    });
  }
  const editor = await window.showTextDocument(Uri.file(path));
  editor.revealRange(editor.document.lineAt(editor.document.lineCount - 1).range);
}

async function attempt(project: Project, verb: string, work: Promise<void>): Promise<void> {
  await withProgress(project, verb, work);
  const { state } = project;
  if (state.kind === 'down') void showRefusal(project, Refusal.from(state.problem));
}

async function withProgress(project: Project, verb: string, work: Promise<void>): Promise<void> {
  const title = notice(`${verb} the daemon of ${project.name}`);
  await window.withProgress({ location: ProgressLocation.Window, title }, () => work);
}
