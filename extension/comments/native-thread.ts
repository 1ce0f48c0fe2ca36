import {
  type Comment,
  type CommentController,
  CommentMode,
  type CommentThread,
  CommentThreadCollapsibleState,
  CommentThreadState,
  type Disposable,
  type Range,
  Uri,
} from 'vscode';
import { markdown } from '../ui/untrusted-text';
import type { CommentLook, ThreadLook } from './look';

const { Collapsed, Expanded } = CommentThreadCollapsibleState;

interface Entry {
  look: CommentLook;
  /** VS Code knows a comment by this object, and keeps its editor for as long as it is listed. */
  comment: Comment;
}

/** One of VS Code's threads. It is changed in place, since a new one would lose a half-typed reply. */
export class NativeThread implements Disposable {
  readonly thread: CommentThread;
  private entries: Entry[] = [];

  constructor(
    controller: CommentController,
    private readonly media: Uri,
    uri: Uri,
    range: Range | undefined,
    private look: ThreadLook,
  ) {
    this.entries = look.comments.map((comment) => this.entryFor(comment));
    // Without a range it stands above the first line. Only the types insist on one here.
    this.thread = controller.createCommentThread(uri, range as Range, this.comments());
    this.thread.collapsibleState = look.startsOpen ? Expanded : Collapsed;
    this.describe();
  }

  get isEditing(): boolean {
    return this.entries.some(({ comment }) => comment.mode === CommentMode.Editing);
  }

  update(range: Range | undefined, look: ThreadLook): void {
    if (range !== undefined) this.thread.range = range;
    if (JSON.stringify(look) === JSON.stringify(this.look)) return;
    if (look.comments.length > this.look.comments.length) this.open();
    this.look = look;
    const known = new Map(this.entries.map((entry) => [entry.look.key, entry.comment]));
    this.entries = look.comments.map((comment) => this.entryFor(comment, known.get(comment.key)));
    this.thread.comments = this.comments();
    this.describe();
  }

  open(): void {
    this.thread.collapsibleState = Expanded;
  }

  keyOf(comment: Comment): string | null {
    return this.entries.find((entry) => entry.comment === comment)?.look.key ?? null;
  }

  startEditing(key: string, text: string): void {
    this.change(key, ({ look, comment }) => {
      // VS Code closes the box on Save whatever comes of it, and reopens it only for a new object.
      const box = comment.mode === CommentMode.Editing ? { ...comment } : comment;
      return { look, comment: Object.assign(box, { mode: CommentMode.Editing, body: text }) };
    });
  }

  stopEditing(key: string): void {
    this.change(key, ({ look, comment }) =>
      this.entryFor(look, Object.assign(comment, { mode: CommentMode.Preview })),
    );
  }

  dispose(): void {
    this.thread.dispose();
  }

  private change(key: string, to: (entry: Entry) => Entry): void {
    this.entries = this.entries.map((entry) => (entry.look.key === key ? to(entry) : entry));
    this.thread.comments = this.comments();
    this.describe();
  }

  private entryFor(look: CommentLook, known?: Comment): Entry {
    const { author, avatar, label, contextValue, at } = look;
    const fields = {
      author: { name: author, iconPath: Uri.joinPath(this.media, `${avatar}.svg`) },
      ...{ label, contextValue },
      ...(at !== null && { timestamp: new Date(at) }),
      ...(known?.mode === CommentMode.Editing
        ? { mode: known.mode, body: known.body }
        : { mode: CommentMode.Preview, body: markdown(look.body) }),
    };
    return { look, comment: Object.assign(known ?? {}, fields) };
  }

  private comments(): Comment[] {
    return this.entries.map(({ comment }) => comment);
  }

  private describe(): void {
    const { label, contextValue, canReply, isResolved } = this.look;
    // VS Code folds a thread as it becomes resolved, and an open edit would go with it.
    const { Resolved, Unresolved } = CommentThreadState;
    const state = isResolved && !this.isEditing ? Resolved : Unresolved;
    Object.assign(this.thread, { label, contextValue, canReply, state });
  }
}
