import { commands, type CommentThread, Range, TextEditorRevealType, window } from 'vscode';
import { Refusal } from '../../shared/refusal';
import type { TaskRef } from '../task-ref';
import type { Comments } from './comments';
import { conversationOf, toConversationUri } from './conversations';

/** Opens the diff or the conversation that holds a thread, and unfolds it there. */
export async function revealThread(
  comments: Comments,
  ref: TaskRef,
  id: number | 'notes',
): Promise<void> {
  const discussion = comments.discussions.of(ref);
  await discussion.refresh();
  const thread = discussion.threads.find((one) => one.id === id);
  if (thread === undefined && id !== 'notes') {
    throw new Refusal('thread_not_found', `${ref.task} has no thread ${id}.`, {
      next: 'The Comments panel lists the threads of the task under review.',
    });
  }
  const place = thread && discussion.branch?.byThread.get(thread.id);
  if (place === undefined) {
    await showConversation(comments, ref, id);
  } else {
    const { path: file, pathBase64, endLine: line, side } = place;
    await commands.executeCommand('lazy.openFileDiff', { ref, file, pathBase64, line, side });
  }

  await comments.discussions.of(ref).refresh();
  for (const pinned of comments.board.all) {
    if (pinned.id === String(id) && pinned.subject.discussion === comments.discussions.of(ref)) {
      pinned.native.open();
      scrollTo(pinned.native.thread);
    }
  }
}

/** A thread hangs below its line, where it may be out of sight although the line is not. */
function scrollTo({ uri, range }: CommentThread): void {
  for (const editor of window.visibleTextEditors) {
    if (range === undefined || editor.document.uri.toString() !== uri.toString()) continue;
    editor.revealRange(new Range(range.end, range.end), TextEditorRevealType.AtTop);
  }
}

export async function showConversation(
  comments: Comments,
  ref: TaskRef,
  at?: number | 'notes',
): Promise<void> {
  const uri = toConversationUri(ref);
  const editor = await window.showTextDocument(uri, { preview: false });
  if (at === undefined) return;
  const layout = conversationOf(comments.discussions.of(ref));
  const line = at === 'notes' ? layout?.notesLine : layout?.threads.get(at)?.line;
  if (typeof line === 'number')
    editor.revealRange(new Range(line - 1, 0, line - 1, 0), TextEditorRevealType.AtTop);
}
