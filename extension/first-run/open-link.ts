import { join } from 'node:path';
import { commands, Uri, window } from 'vscode';
import { oneLine } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import type { App } from '../app';
import type { Project } from '../connection/project';
import { label } from '../ui/untrusted-text';
import { PendingLink } from './pending-link';
import { hasConfig, repositoryRoots } from './setup-stage';
import { workspacePaths } from './setup-watcher';
import { badLink, parseTaskLink, type TaskLink } from './task-link';

/** Anyone can send a link, so it only ever shows things, and starts no daemon for a folder that is not open. */
export async function openLink(app: App, given: unknown): Promise<void> {
  const uri = given instanceof Uri ? given : await askForLink();
  if (uri === null) return;
  if (uri.authority.toLowerCase() !== app.context.extension.id.toLowerCase()) {
    throw badLink('It is not a link to a lazy task.');
  }
  await follow(app, parseTaskLink(uri));
}

/** Follows the link for which this window was opened, if there is one. */
export async function openPendingLink(app: App): Promise<void> {
  const link = pendingLink(app).take(repositoryRoots(workspacePaths()));
  if (link !== null) await follow(app, link);
}

async function follow(app: App, link: TaskLink): Promise<void> {
  const project =
    link.project === undefined
      ? await projectWith(app, link.task)
      : await projectAt(app, link.project, link);
  if (project === null) return;
  const { code } = await project.call('lazy/tasks/get', { task: link.task });
  const ref = { project: project.root, task: code };
  await commands.executeCommand('lazy.reviewTask', ref);
  const { file, line, side } = link;
  if (file !== undefined)
    await commands.executeCommand('lazy.openFileDiff', { ref, file, line, side });
}

async function projectAt(app: App, path: string, link: TaskLink): Promise<Project | null> {
  const [root] = repositoryRoots([path]);
  const open = app.projects.all.find((project) => project.root === root);
  if (open !== undefined) return open;
  if (root === undefined || !hasConfig(root)) {
    throw new Refusal(
      'link_project_not_found',
      `The link is for ${path}, where this machine has no lazy project.`,
      {
        next: 'If the project is on another machine, open the link from a window that is connected to it.',
      },
    );
  }
  if (repositoryRoots(workspacePaths()).includes(root)) return app.projects.open(root, 'existing');

  const question = `A link asks to show the task ${link.task}. Open its folder?`;
  const detail = `${oneLine(root)}\n\nOpen it only if you know this folder.`;
  if (await window.showWarningMessage(question, { modal: true, detail }, 'Open Folder')) {
    pendingLink(app).leave({ ...link, project: root });
    const forceNewWindow = workspacePaths().length > 0;
    await commands.executeCommand('vscode.openFolder', Uri.file(root), { forceNewWindow });
  }
  return null;
}

async function projectWith({ projects }: App, task: string): Promise<Project | null> {
  const { all } = projects;
  if (all.length === 0) throw badLink('It names no project, and this window has none.');
  const having = all.filter(({ tasks }) => tasks.some(({ code }) => code === task));
  const candidates = having.length > 0 ? having : all;
  if (candidates.length === 1) return candidates[0] ?? null;
  const items = candidates.map((project) => ({
    label: label(project.name),
    description: label(project.root),
    project,
  }));
  const placeHolder = `Choose the project that has ${task}`;
  return (await window.showQuickPick(items, { placeHolder }))?.project ?? null;
}

/** A browser does not hand links to the editor that runs in it, so there they are pasted. */
async function askForLink(): Promise<Uri | null> {
  const text = await window.showInputBox({
    title: 'Open Link to Task',
    prompt: 'Paste the link.',
    ignoreFocusOut: true,
  });
  if (text === undefined) return null;
  try {
    return Uri.parse(text.trim(), true);
  } catch {
    throw badLink('It is not a link.');
  }
}

function pendingLink({ context }: App): PendingLink {
  return new PendingLink(join(context.globalStorageUri.fsPath, 'pending-link.json'));
}
