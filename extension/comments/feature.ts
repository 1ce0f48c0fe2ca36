import {
  commands,
  type Comment,
  type CommentReply,
  type CommentThread,
  type Disposable,
} from 'vscode';
import type { Feature } from '../app';
import type { TaskRef } from '../task-ref';
import { chooseTask, type TaskArgument } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { attempt } from '../ui/operation';
import { openDiffsForLoneSides } from './lone-side';
import {
  cancelEdit,
  resend,
  saveEdit,
  type ShownMessage,
  shownMessage,
  startEdit,
  withdraw,
} from './message-actions';
import { promote } from './promote';
import { revealThread, showConversation } from './reveal';
import { type Button, sendBox } from './send';
import { Comments } from './comments';

export const commentsFeature: Feature = (app) => {
  const comments = (app.comments = new Comments(app));

  // Not `registerCommand`: only a command that fails leaves the words in their box.
  const button = (id: string, kind: Button): Disposable =>
    commands.registerCommand(id, (box: CommentReply) => sendBox(comments, kind, box));
  const onMessage = (id: `lazy.${string}`, act: (shown: ShownMessage) => unknown): Disposable =>
    registerCommand(id, (comment: Comment) => {
      const shown = shownMessage(comments, comment);
      return shown && act(shown);
    });
  const onTask = (id: `lazy.${string}`, act: (ref: TaskRef) => Promise<void>): Disposable =>
    registerCommand(id, async (given: TaskArgument) => {
      const ref = await chooseTask(app, given ?? app.review.current ?? undefined);
      if (ref !== null) await attempt(app.projects.get(ref.project), () => act(ref));
    });

  return [
    comments,
    openDiffsForLoneSides(comments.board, ({ discussion, thread }) =>
      revealThread(comments, discussion.ref, thread?.id ?? 'notes'),
    ),
    button('lazy.comments.add', 'comment'),
    button('lazy.comments.ask', 'ask'),
    button('lazy.comments.unblock', 'unblock'),
    onMessage('lazy.comments.edit', startEdit),
    onMessage('lazy.comments.saveEdit', saveEdit),
    onMessage('lazy.comments.cancelEdit', cancelEdit),
    onMessage('lazy.comments.withdraw', withdraw),
    onMessage('lazy.comments.resend', resend),
    registerCommand('lazy.comments.promote', async (native: CommentThread) => {
      const { discussion, thread } = comments.board.find(native)?.subject ?? {};
      if (discussion && thread) await promote(discussion, thread.id);
    }),
    registerCommand('lazy.revealThread', ({ ref, thread }: { ref: TaskRef; thread: number }) =>
      revealThread(comments, ref, thread),
    ),
    onTask('lazy.showConversation', (ref) => showConversation(comments, ref)),
  ];
};
