import {
  type Comment,
  type CommentController,
  type CommentThread,
  type Disposable,
  Range,
  Uri,
} from 'vscode';
import type { App } from '../app';
import type { ThreadLook } from './look';
import { NativeThread } from './native-thread';

/** A thread that should be in a document. */
export interface Pin<Subject> {
  /** Tells it from the document's other threads. */
  id: string;
  subject: Subject;
  uri: Uri;
  /** Counting from 1. Null puts it above the first line. */
  lines: { line: number; endLine: number } | null;
  look: ThreadLook;
}

export interface Pinned<Subject> extends Pin<Subject> {
  native: NativeThread;
}

/** Keeps a controller's threads in step with a list of what should be where. */
export class ThreadBoard<Subject> implements Disposable {
  private pinned = new Map<string, Pinned<Subject>>();
  private readonly media: Uri;

  constructor(
    { context }: Pick<App, 'context'>,
    private readonly controller: CommentController,
  ) {
    this.media = Uri.joinPath(context.extensionUri, 'extension', 'media');
  }

  get all(): Pinned<Subject>[] {
    return [...this.pinned.values()];
  }

  show(pins: readonly Pin<Subject>[]): void {
    const wanted = new Map(pins.map((pin) => [`${pin.id} ${pin.uri.toString()}`, pin]));
    const before = this.pinned;
    this.pinned = new Map();
    for (const [key, { native }] of before) if (!wanted.has(key)) native.dispose();
    for (const [key, pin] of wanted) {
      const { uri, lines, look } = pin;
      const range = lines === null ? undefined : rangeOf(lines);
      const known = before.get(key)?.native;
      known?.update(range, look);
      const native = known ?? new NativeThread(this.controller, this.media, uri, range, look);
      this.pinned.set(key, { ...pin, native });
    }
  }

  /** Undefined for a box that VS Code has opened for a new comment. */
  find(thread: CommentThread): Pinned<Subject> | undefined {
    return this.all.find(({ native }) => native.thread === thread);
  }

  holding(comment: Comment): Pinned<Subject> | undefined {
    return this.all.find(({ native }) => native.keyOf(comment) !== null);
  }

  dispose(): void {
    this.show([]);
  }
}

/** Further than any line goes. */
const LINE_END = 1_000_000;

/** VS Code highlights a range, which a single line does not need. */
function rangeOf({ line, endLine }: { line: number; endLine: number }): Range {
  return new Range(line - 1, 0, endLine - 1, endLine === line ? 0 : LINE_END);
}
