import { comments, Disposable, type Uri, window } from 'vscode';
import type { DiffDocument } from '../../shared/diff-document';
import type { ProtectedFile } from '../../shared/protocol/protected';
import type { App } from '../app';
import { TaskReaders } from '../comments/task-reader';
import { type Pin, ThreadBoard } from '../comments/thread-board';
import { onDidChangeScreen } from '../diffs/diff-tabs';
import { everyUriOf, fromDiffUri } from '../diffs/uris';
import { isSameTask } from '../task-ref';
import { setContext } from '../ui/set-context';
import { annotationLook } from './annotation-look';
import { ProtectedList } from './protected-list';

export interface Annotated {
  document: DiffDocument;
  file: ProtectedFile;
}

/** Puts the agent's reason and the decision at the top of each protected file's diff. */
export class Annotations implements Disposable {
  readonly board: ThreadBoard<Annotated>;
  private readonly lists: TaskReaders<ProtectedList>;
  private readonly subscriptions: Disposable;

  constructor(private readonly app: Pick<App, 'context' | 'projects' | 'review' | 'diffTabs'>) {
    const controller = comments.createCommentController('lazy.protected', 'lazy: Protected Files');
    this.board = new ThreadBoard(app, controller);
    this.lists = new TaskReaders(
      (ref) => new ProtectedList(app.projects.get(ref.project), ref, () => this.render()),
    );
    this.subscriptions = Disposable.from(
      ...[this.lists, this.board, controller],
      app.review.onDidChange(() => this.follow()),
      app.projects.onDidChange(({ changes }) => changes === 'all' && this.follow()),
      onDidChangeScreen(() => this.follow()),
      window.onDidChangeActiveTextEditor(() => this.render()),
    );
    this.follow();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private follow(): void {
    const refs = [this.app.review.current, ...this.app.diffTabs.visibleDocuments];
    this.lists.keep(
      refs.filter((ref) => ref !== null),
      this.app.projects.all,
    );
    this.render();
  }

  private render(): void {
    const { diffTabs } = this.app;
    const { visibleUris } = diffTabs;
    const visible = visibleUris.flatMap((uri) => fromDiffUri(uri) ?? []);
    // One that has gone out of sight stays, so that the diff does not jump when it comes back.
    const background = this.board.all
      .filter(({ subject }) => diffTabs.isOpen(subject.document))
      .filter(({ subject }) => !visible.some((other) => isSameFile(subject.document, other)))
      .map(({ uri }) => uri);
    this.board.show([...visibleUris, ...background].flatMap((uri) => this.pinOf(uri, visible)));
    this.publish();
  }

  private pinOf(uri: Uri, visible: readonly DiffDocument[]): Pin<Annotated>[] {
    const document = fromDiffUri(uri);
    if (document === null) return [];
    const list = this.listOf(document);
    const file = list?.files.get(document.file);
    if (!list?.task || file === undefined) return [];
    // An inline diff draws nothing on its old side, so that is for a deleted file shown alone.
    const hasNewSide = visible.some((other) => other.side === 'new' && isSameFile(document, other));
    if (document.side === 'old' && (file.blob !== null || hasNewSide)) return [];
    const look = annotationLook(file, list.task, document.to);
    return [{ id: 'protected', subject: { document, file }, uri, lines: null, look }];
  }

  private listOf(document: DiffDocument): ProtectedList | undefined {
    return this.lists.all.find(({ ref }) => isSameTask(ref, document));
  }

  /** Tells the editors' titles which decisions to offer. A picture has them without an annotation. */
  private publish(): void {
    const fileOf = (document: DiffDocument): ProtectedFile | undefined =>
      this.listOf(document)?.files.get(document.file);
    const unless = (decision: ProtectedFile['decision']): string[] =>
      this.app.diffTabs.visibleDocuments
        .filter((document) => ![undefined, decision].includes(fileOf(document)?.decision))
        .flatMap(everyUriOf)
        .map(String);
    const active = this.app.diffTabs.activeDocument;
    setContext('lazy.protected.approvable', unless('approved'));
    setContext('lazy.protected.rejectable', unless('rejected'));
    setContext('lazy.protected.decided', unless(null));
    setContext('lazy.activeFileProtected', active !== null && fileOf(active) !== undefined);
  }
}

function isSameFile(one: DiffDocument, other: DiffDocument): boolean {
  return isSameTask(one, other) && one.file === other.file;
}
