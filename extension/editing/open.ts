import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { commands, Selection, TextEditorRevealType, Uri, window } from 'vscode';
import type { TaskDetail } from '../../shared/protocol/tasks';
import { Refusal } from '../../shared/refusal';
import type { App } from '../app';
import type { Subject } from '../commands/task-command';
import { requireLocal } from '../connection/on-the-server';
import { fromDiffUri } from '../diffs/uris';
import type { Row } from '../review/row';
import { tell } from '../ui/ask';
import { openWorktreeFile } from '../ui/worktree-file';
import { lineInFile } from './line-in-file';

const CAUTION =
  'The agent wrote these files. Unless you keep the new window in Restricted Mode, its tasks, Git, linters and language servers may run what they find there.';

/** Opens the worktree's copy of a review's row, or of the diff in front at the cursor's line. */
export async function editFile(app: App, given: Row | Uri | undefined): Promise<void> {
  const row = given instanceof Uri ? undefined : given;
  const place = row?.file
    ? { ...row.ref, file: row.file }
    : ((given instanceof Uri ? fromDiffUri(given) : null) ?? app.diffTabs.activeDocument);
  if (place === null) {
    throw new Refusal('no_file', "No file of a task's change is in front.", {
      next: "Open a file's diff, or use a file's menu in the review.",
    });
  }
  const editor = row?.file ? undefined : window.activeTextEditor;
  const cursor =
    editor && fromDiffUri(editor.document.uri)?.file === place.file
      ? { text: editor.document.getText(), line: editor.selection.active.line }
      : null;

  const project = app.projects.get(place.project);
  requireLocal(project, 'worktree');
  const task = await project.call('lazy/tasks/get', { task: place.task });
  const worktree = requireWorktree(task);
  if (!(await openWorktreeFile(worktree, place.file))) return;
  if (task.status === 'working') {
    tell(`${task.code} is working, so its agent may change this file, or commit your edits.`);
  }
  const opened = window.activeTextEditor;
  if (cursor === null || opened?.document.uri.fsPath !== join(worktree, place.file)) return;
  const line = lineInFile(cursor.text, cursor.line, opened.document.getText());
  opened.selection = new Selection(line, 0, line, 0);
  opened.revealRange(opened.selection, TextEditorRevealType.InCenterIfOutsideViewport);
}

export async function openWorktree({ project, task }: Subject): Promise<void> {
  requireLocal(project, 'worktree');
  const worktree = requireWorktree(await project.call('lazy/tasks/get', { task }));
  const question = `Open the worktree of ${task} in a new window?`;
  const options = { modal: true, detail: CAUTION };
  if (!(await window.showWarningMessage(question, options, 'Open Worktree'))) return;
  await commands.executeCommand('vscode.openFolder', Uri.file(worktree), { forceNewWindow: true });
}

export function requireWorktree({ code, worktree, actions }: TaskDetail): string {
  if (worktree !== null && existsSync(worktree)) return worktree;
  const verb = (['start', 'reopen', 'resume'] as const).find((each) => actions.includes(each));
  throw new Refusal(
    'no_worktree',
    `${code} has no worktree.`,
    verb === undefined
      ? { next: 'See where it stands.', command: `lazy show ${code}` }
      : { next: `It gets one when you ${verb} it.`, command: `lazy ${verb} ${code}` },
  );
}
