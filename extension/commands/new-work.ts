import { commands, type Disposable } from 'vscode';
import type { DiffDocument } from '../../shared/diff-document';
import type { App } from '../app';
import { toDiffUri } from '../diffs/uris';
import { tell } from '../ui/ask';
import { leadTo, type Subject, taskCommand } from './task-command';

/** What a remedy that names `lazy/diff/files` opens: the commits of its `range`, or the change. */
export function registerNewWork(app: App): Disposable {
  return taskCommand(app, 'lazy.showNewWork', 'open', async (subject, { range }) => {
    if (range !== undefined) await showRange(subject, range as { from: string; to: string });
    else await commands.executeCommand('lazy.openChanges', subject.ref);
  });
}

async function showRange(subject: Subject, range: { from: string; to: string }): Promise<void> {
  const { app, project, ref, task } = subject;
  const files = await (await project.client()).all('lazy/diff/files', { task, range });
  const resources = files.map(({ path, oldPath, pathBase64, oldBlob, newBlob }) => {
    const document: Omit<DiffDocument, 'side'> = {
      ...{ ...ref, ...range, file: path, oldFile: oldPath ?? undefined, pathBase64 },
      scope: { kind: 'branch' },
    };
    const before = toDiffUri({ ...document, side: 'old' });
    const after = toDiffUri({ ...document, side: 'new' });
    return [after, oldBlob === null ? undefined : before, newBlob === null ? undefined : after];
  });
  const [from, to] = [range.from.slice(0, 7), range.to.slice(0, 7)];
  app.review.noteDiffShown({ ...ref, ...range, scope: { kind: 'branch' } });
  if (files.length > 0) {
    await commands.executeCommand('vscode.changes', `${task}: new since ${from}`, resources);
  }
  const what = files.length > 0 ? 'This is what changed' : 'No file changed';
  tell(`${what} in ${task} from ${from} to ${to}.`, { 'Accept…': leadTo('lazy.accept', ref) });
}
