import { commands, type Disposable, TabInputText, type TextEditor, window } from 'vscode';
import { fromDiffUri } from '../diffs/uris';
import { showRefusal } from '../ui/refusal';
import type { ThreadBoard } from './thread-board';

type OpenDiff<Subject> = (subject: Subject) => PromiseLike<unknown>;

/** A click in the Comments panel opens the thread's side alone. This swaps it for its diff. */
export function openDiffsForLoneSides<Subject>(
  board: ThreadBoard<Subject>,
  openDiff: OpenDiff<Subject>,
): Disposable {
  return window.onDidChangeActiveTextEditor((editor) => {
    if (editor === undefined) return;
    swap(board, editor, openDiff).catch((error: unknown) => showRefusal(null, error));
  });
}

async function swap<Subject>(
  board: ThreadBoard<Subject>,
  editor: TextEditor,
  openDiff: OpenDiff<Subject>,
): Promise<void> {
  if (fromDiffUri(editor.document.uri) === null) return;
  // The tab and the selection are announced after the editor is, and before this is answered.
  await commands.executeCommand('noop');
  const address = editor.document.uri.toString();
  const tab = window.tabGroups.activeTabGroup.activeTab;
  if (!(tab?.input instanceof TabInputText) || tab.input.uri.toString() !== address) return;
  const line = editor.selection.start.line + 1;
  const pinned = board.all.find(
    ({ uri, lines }) => uri.toString() === address && (lines?.line ?? 1) === line,
  );
  if (pinned === undefined) return;

  await openDiff(pinned.subject);
  const lone = window.tabGroups.activeTabGroup.tabs.filter(
    ({ input }) => input instanceof TabInputText && input.uri.toString() === address,
  );
  await window.tabGroups.close(lone, true);
}
