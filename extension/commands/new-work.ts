import { commands, type Disposable } from 'vscode';
import type { App } from '../app';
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
  const { app, ref, task } = subject;
  const count = (await app.diffs?.openRange(ref, range)) ?? null;
  if (count === null) return;
  const [from, to] = [range.from.slice(0, 7), range.to.slice(0, 7)];
  const what = count > 0 ? 'This is what changed' : 'No file changed';
  tell(`${what} in ${task} from ${from} to ${to}.`, { 'Accept…': leadTo('lazy.accept', ref) });
}
