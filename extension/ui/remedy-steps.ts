import { resolve } from 'node:path';
import { commands, env, Uri, window } from 'vscode';
import type { Project } from '../connection/project';
import { performCall } from './perform';
import type { RemedyStep } from './remedy-plan';
import { label } from './untrusted-text';

/** Does what a button on a refusal says. False if the person backed out. */
export async function takeStep(project: Project | null, step: RemedyStep): Promise<boolean> {
  if (step.kind === 'copy') {
    await env.clipboard.writeText(step.text);
    return true;
  }
  if (step.kind === 'command') {
    const { command, task, params } = step;
    const argument =
      project === null || task === null
        ? project?.root
        : { ...params, ref: { project: project.root, task } };
    return (await commands.executeCommand(command, argument)) !== false;
  }
  if (project === null) return false;
  if (step.kind === 'files') return openFile(project, step);
  if (step.kind === 'credential')
    return commands.executeCommand<boolean>('lazy.setCredential', project.root, step.name);
  await performCall(project, step.title, step.call);
  return true;
}

async function openFile(
  project: Project,
  { files, place, task }: Extract<RemedyStep, { kind: 'files' }>,
): Promise<boolean> {
  const items = files.map((file) => ({ label: label(file), file }));
  const picked =
    items.length === 1
      ? items[0]
      : await window.showQuickPick(items, { placeHolder: 'Choose a file to open' });
  if (picked === undefined) return false;
  const { file } = picked;
  if (task !== null && place === 'change') {
    await commands.executeCommand('lazy.openFileDiff', {
      ref: { project: project.root, task },
      file,
    });
    return true;
  }
  const worktree =
    task !== null && place === 'worktree'
      ? (await project.call('lazy/tasks/get', { task })).worktree
      : null;
  await commands.executeCommand('vscode.open', Uri.file(resolve(worktree ?? project.root, file)));
  return true;
}
