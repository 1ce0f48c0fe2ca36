import { comments, Disposable, Range, type TextDocument, type Uri, workspace } from 'vscode';
import type { DiffDocument } from '../../shared/diff-document';
import type { App } from '../app';
import { onDidChangeScreen } from '../diffs/diff-tabs';
import { formOf, fromDiffUri } from '../diffs/uris';
import { isSameTask, type TaskRef } from '../task-ref';
import { setContext } from '../ui/set-context';
import { commentableSpans } from './conversation-text';
import { CONVERSATION_SCHEME, Conversations, fromConversationUri } from './conversations';
import { Discussion } from './discussion';
import { pinsOf, type Stage, type Subject } from './pins';
import { TaskReaders } from './task-reader';
import { ThreadBoard } from './thread-board';
import { UnsentBoxes } from './unsent-boxes';

const CONTROLLER = 'lazy.comments';

/** Shows the threads of the task under review, and of any other whose diff is on screen. */
export class Comments implements Disposable {
  readonly board: ThreadBoard<Subject>;
  readonly discussions: TaskReaders<Discussion>;
  readonly conversations: Conversations;
  readonly unsent = new UnsentBoxes(CONTROLLER, () => this.follow());
  private readonly subscriptions: Disposable;

  constructor(private readonly app: Pick<App, 'context' | 'projects' | 'review' | 'diffTabs'>) {
    const controller = comments.createCommentController(CONTROLLER, 'lazy');
    controller.options = { prompt: 'Reply…', placeHolder: 'Ask a question, or say what to change' };
    controller.commentingRangeProvider = {
      provideCommentingRanges: (document) => this.commentableIn(document),
    };
    this.board = new ThreadBoard(app, controller);
    this.discussions = new TaskReaders(
      (ref) => new Discussion(app.projects.get(ref.project), ref, () => this.render()),
    );
    this.conversations = new Conversations(this.discussions);
    this.subscriptions = Disposable.from(
      ...[this.unsent, this.discussions, this.conversations, this.board, controller],
      workspace.registerTextDocumentContentProvider(CONVERSATION_SCHEME, this.conversations),
      app.review.onDidChange(() => this.follow()),
      app.projects.onDidChange(({ changes }) => changes === 'all' && this.follow()),
      onDidChangeScreen(() => this.follow()),
      workspace.onDidCloseTextDocument(({ uri }) => taskOf(uri) && this.follow()),
      workspace.onDidChangeTextDocument(({ document }) => taskOf(document.uri) && this.render()),
    );
    this.follow();
  }

  /** Closing the tab of one of these would take a half-typed comment with it. */
  get documentsWithUnsentText(): DiffDocument[] {
    return this.held().flatMap((uri) => fromDiffUri(uri) ?? []);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private follow(): void {
    const refs = [this.app.review.current, ...this.shown().map(taskOf)];
    this.discussions.keep(
      refs.filter((ref) => ref !== null),
      this.app.projects.all,
    );
    this.render();
  }

  private render(): void {
    const shown = this.shown();
    const pins = this.discussions.all.flatMap((discussion) => {
      const stage = this.stageOf(discussion, shown);
      discussion.watchRanges([...stage.documents, ...stage.background]);
      if (stage.isConversationShown) discussion.wantPassages();
      return pinsOf(discussion, stage);
    });
    this.board.show(pins);
    this.offerUnblock();
  }

  private stageOf(discussion: Discussion, shown: readonly Uri[]): Stage {
    const ofTask = (uris: readonly Uri[]): DiffDocument[] =>
      uris.flatMap((uri) => {
        const document = formOf(uri) === 'content' ? fromDiffUri(uri) : null;
        return document !== null && isSameTask(document, discussion.ref) ? [document] : [];
      });
    const pinned = new Set(this.board.all.map(({ uri }) => uri.toString()));
    const open = workspace.textDocuments.map(({ uri }) => uri);
    const background = ofTask(open.filter((uri) => pinned.has(uri.toString())));
    return {
      documents: ofTask(shown),
      background: background.filter(({ to }) => to === discussion.branch?.to),
      conversation: this.conversations.layoutOf(discussion),
      isConversationShown: shown.some((uri) =>
        isSameTask(fromConversationUri(uri), discussion.ref),
      ),
    };
  }

  private shown(): Uri[] {
    return [...this.app.diffTabs.visibleUris, ...this.held()];
  }

  private held(): Uri[] {
    const editing = this.board.all.filter(({ native }) => native.isEditing);
    return [...this.unsent.documents, ...editing.map(({ uri }) => uri)];
  }

  /** The box for a new comment has no context of its own, so its button goes by the window's. */
  private offerUnblock(): void {
    const visible = this.app.diffTabs.visibleUris.map(taskOf);
    const canUnblock = this.discussions.all.some(
      ({ ref, task }) =>
        task?.actions.includes('unblock') === true && visible.some((one) => isSameTask(one, ref)),
    );
    setContext('lazy.comments.canUnblock', canUnblock);
  }

  private commentableIn(document: TextDocument): Range[] {
    const root = taskOf(document.uri)?.project;
    if (this.app.projects.teams.some((one) => one.root === root && !one.may('member'))) return [];
    const ref = fromConversationUri(document.uri);
    if (ref !== null) {
      const conversation = this.conversations.layoutOf(this.discussions.of(ref));
      return (conversation === null ? [] : commentableSpans(conversation)).map(
        ({ line, endLine }) =>
          document.validateRange(new Range(line - 1, 0, endLine - 1, Infinity)),
      );
    }
    if (formOf(document.uri) !== 'content') return [];
    // A thread names its file in text, which a name that is not UTF-8 cannot be.
    if (fromDiffUri(document.uri)?.pathBase64 !== undefined) return [];
    // The editor shows an empty line after the last line break, which is no line of the file.
    const last = document.lineCount - (document.lineAt(document.lineCount - 1).text === '' ? 2 : 1);
    return last < 0 ? [] : [new Range(0, 0, last, document.lineAt(last).text.length)];
  }
}

export function taskOf(uri: Uri): TaskRef | null {
  return fromDiffUri(uri) ?? fromConversationUri(uri);
}
