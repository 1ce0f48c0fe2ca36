import { commands, type Disposable, type Uri, window } from 'vscode';
import type { DiffDocument } from '../../shared/diff-document';
import type { FileChange } from '../../shared/file-change';
import { counted } from '../../shared/plain-text';
import type { App } from '../app';
import { inTreeOrder } from '../review/file-tree';
import { registerCommand } from '../ui/command';
import { chooseTask } from '../ui/choose-task';
import { notice } from '../ui/untrusted-text';
import { scopeName } from './change-text';
import { type Diffs, nameOf } from './diffs';
import { filesAfter } from './walk-order';
import { fromDiffUri } from './uris';

/** The commands that walk through the files of a change. */
export function navigationCommands(app: App, diffs: Diffs): Disposable[] {
  const { review } = app;
  const documentOf = (uri?: Uri): DiffDocument | null =>
    (uri && fromDiffUri(uri)) ?? diffs.tabs.activeDocument;

  /** Opens the first of the files after `document` that is wanted. False if there is none. */
  async function go(
    document: DiffDocument | null,
    direction: 'next' | 'previous',
    isWanted: (change: FileChange) => boolean = () => true,
  ): Promise<boolean> {
    const ref = document ?? review.current ?? (await chooseTask(app, undefined));
    if (ref === null) return true;
    const list = await review.listOf(ref);
    const files = filesAfter(inTreeOrder(list.files), document && nameOf(document), direction);
    const change = files.find(isWanted);
    if (change !== undefined) await diffs.openChange(list, change);
    return change !== undefined;
  }

  async function markViewedAndGoOn(uri?: Uri): Promise<void> {
    const document = documentOf(uri);
    if (document === null) {
      void window.showInformationMessage("Open the diff of one of a task's files first.");
      return;
    }
    // The tick is for the content on screen, which may be older than the task's head.
    const change = await review.lists.changeOf(document);
    const list = await review.listOf(document);
    if (change !== null) await review.setViewed(list, [change], true);
    if (await go(document, 'next', (each) => !review.isViewed(each))) return;
    const { files, task, scope } = list;
    const all = files.length === 1 ? 'the only file' : `all ${counted(files.length, 'file')}`;
    const part = scope.kind === 'branch' ? '' : ` (${scopeName(scope)})`;
    void offerVerdict(app, `You have viewed ${all} of ${task}${part}.`);
  }

  return [
    registerCommand('lazy.nextFile', (uri?: Uri) => go(documentOf(uri), 'next')),
    registerCommand('lazy.previousFile', (uri?: Uri) => go(documentOf(uri), 'previous')),
    registerCommand('lazy.markViewedAndNext', markViewedAndGoOn),
  ];
}

async function offerVerdict({ review }: App, message: string): Promise<void> {
  const { current: ref, snapshot } = review;
  const offers = [
    { title: 'Accept…', action: 'accept' as const },
    { title: 'Unblock…', action: 'unblock' as const },
  ].filter(({ action }) => snapshot?.task.actions.includes(action));
  const chosen = await window.showInformationMessage(notice(message), ...offers);
  if (chosen !== undefined) await commands.executeCommand(`lazy.${chosen.action}`, { ref });
}
