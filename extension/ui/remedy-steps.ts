import { resolve } from 'node:path';
import { commands, env, Uri, window } from 'vscode';
import type { Input } from '../../shared/protocol/methods';
import { requireLocal } from '../connection/on-the-server';
import type { Project } from '../connection/project';
import { performCall } from './perform';
import type { RemedyStep, SentCall } from './remedy-plan';
import { label } from './untrusted-text';
import { openWorktreeFile } from './worktree-file';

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
  await spareFeedbackDraft(project, step.call);
  await performCall(project, step.title, step.call);
  return true;
}

/** A remedy unblocks in words of its own, whose launch would otherwise clear the person's draft. */
async function spareFeedbackDraft(project: Project, { method, params }: SentCall): Promise<void> {
  if (method !== 'lazy/turns/unblock') return;
  const { task, message } = params as Input<typeof method>;
  if (message !== undefined) await project.call('lazy/drafts/keep', { task, message });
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
  requireLocal(project, place === 'worktree' ? 'worktree' : 'checkout');
  const worktree =
    task !== null && place === 'worktree'
      ? (await project.call('lazy/tasks/get', { task })).worktree
      : null;
  if (worktree !== null) return openWorktreeFile(worktree, file);
  await commands.executeCommand('vscode.open', Uri.file(resolve(project.root, file)));
  return true;
}
