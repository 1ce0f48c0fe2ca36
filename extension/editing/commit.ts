import { sep } from 'node:path';
import { type Uri, window, workspace } from 'vscode';
import { counted, fileName } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import { leadTo, requireLegal, type Subject } from '../commands/task-command';
import { tell } from '../ui/ask';
import { perform } from '../ui/perform';
import { label } from '../ui/untrusted-text';
import { requireWorktree } from './open';

const SAVE = 'Save and Continue';
const LEAVE = 'Continue Without Saving';

export async function commitEdits(subject: Subject): Promise<void> {
  const { app, project, ref, task } = subject;
  const detail = await requireLegal(subject, 'commit');
  const isLocal = project.location !== null;
  if (isLocal && !(await offerToSave(requireWorktree(detail)))) return;

  const { files, total } = await project.call('lazy/diff/uncommitted', { task });
  if (total === 0 && !isLocal) {
    tell(`${task} has no edits to commit.`, { 'Open Shell': leadTo('lazy.openShell', ref) });
    return;
  }
  if (total === 0) {
    const offers = { 'Open Worktree': leadTo('lazy.openWorktree', ref) };
    tell(`${task} has no edits to commit. "Edit This File" on a diff opens a file.`, offers);
    return;
  }
  const title = `Commit My Edits to ${task}`;
  const chosen = await chooseFiles(title, files, total);
  if (chosen === null) return;

  // The message is offered again until a commit has gone through.
  const { workspaceState } = app.context;
  const key = JSON.stringify(['commit message', project.root, task]);
  const message = await window.showInputBox({
    title,
    prompt: `The message for ${counted(chosen === 'all' ? total : chosen.length, 'file')}`,
    value: workspaceState.get<string>(key),
    ignoreFocusOut: true,
    validateInput: (text) => {
      void workspaceState.update(key, text);
      return text.trim() === '' ? 'Say what you changed, or press Escape.' : null;
    },
  });
  if (message === undefined) return;
  await workspaceState.update(key, message);
  const params = { task, message, files: chosen === 'all' ? undefined : chosen };
  const made = await perform(project, `Committing to ${task}`, 'lazy/tasks/commit', params);
  await workspaceState.update(key, undefined);
  const skipped =
    made.skipped.length === 0
      ? ''
      : ` Git cannot commit ${made.skipped.slice(0, 5).map(fileName).join(', ')} here.`;
  tell(`Committed ${counted(made.fileCount, 'file')} to ${task} as turn ${made.turn}.${skipped}`);
}

export function isWithin(worktree: string, { scheme, fsPath }: Uri): boolean {
  return scheme === 'file' && fsPath.startsWith(worktree + sep);
}

/** False if the person cancels. */
async function offerToSave(worktree: string): Promise<boolean> {
  const unsaved = workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && isWithin(worktree, uri),
  );
  if (unsaved.length === 0) return true;
  const nameOf = ({ fsPath }: Uri): string => fileName(fsPath.slice(worktree.length + 1));
  const answer = await window.showWarningMessage(
    `Save ${counted(unsaved.length, 'file')} first? Only what is saved can be committed.`,
    { modal: true, detail: unsaved.map(({ uri }) => nameOf(uri)).join('\n') },
    SAVE,
    LEAVE,
  );
  for (const document of answer === SAVE ? unsaved : []) {
    if ((await document.save()) || !document.isDirty) continue;
    throw new Refusal('not_saved', `${nameOf(document.uri)} could not be saved.`, {
      next: 'Save it from its editor, then commit again.',
    });
  }
  return answer !== undefined;
}

/** Null if the person cancels. */
async function chooseFiles(
  title: string,
  files: string[],
  total: number,
): Promise<string[] | 'all' | null> {
  if (total > files.length) {
    const detail = label(`${files.slice(0, 5).map(fileName).join(', ')} and more`);
    const all = { label: `All ${counted(total, 'file')}`, detail };
    const placeHolder = 'There are too many to choose among; "lazy commit" takes names';
    return (await window.showQuickPick([all], { title, placeHolder })) ? 'all' : null;
  }
  const picked = await window.showQuickPick(
    files.map((file) => ({ label: label(fileName(file)), picked: true, file })),
    { title, placeHolder: 'The files to commit', canPickMany: true, ignoreFocusOut: true },
  );
  return picked?.length ? picked.map(({ file }) => file) : null;
}
