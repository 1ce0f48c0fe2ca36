import {
  Disposable,
  EventEmitter,
  type TreeCheckboxChangeEvent,
  type TreeDataProvider,
  TreeItem,
  TreeItemCheckboxState,
  type TreeView,
  window,
  workspace,
} from 'vscode';
import type { FileChange } from '../../shared/file-change';
import { fileName } from '../../shared/plain-text';
import type { DiffTabs } from '../diffs/diff-tabs';
import { nameOf } from '../diffs/diffs';
import { type FileName, findFile } from '../../shared/file-key';
import { taskContextValue } from '../sidebar/context-value';
import { isSameTask, type TaskRef } from '../task-ref';
import { tell } from '../ui/ask';
import { showRefusal } from '../ui/refusal';
import { setContext } from '../ui/set-context';
import { setDescription } from '../ui/set-description';
import { arrange, type Layout } from './file-tree';
import type { Arrangement } from './files-section';
import type { Review } from './review';
import type { Row } from './row';
import { listIn } from './snapshot';
import { topRows } from './top-rows';

export const VIEW_ID = 'lazy.review';
export const LAYOUT_SETTING = 'lazy.review.fileLayout';
const SELECT_TRIES = 3;

export interface PlacedRow extends Row {
  id: string;
  parent: PlacedRow | undefined;
}

/** The "Under Review" view. */
export class ReviewView implements TreeDataProvider<PlacedRow>, Disposable {
  private readonly changed = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view: TreeView<PlacedRow>;
  private readonly listeners: Disposable;
  private arranged: (Arrangement & { files: readonly FileChange[] }) | null = null;
  private toSelect: FileName | null = null;

  constructor(
    private readonly review: Review,
    private readonly tabs: DiffTabs,
  ) {
    this.view = window.createTreeView(VIEW_ID, {
      treeDataProvider: this,
      // VS Code would fetch every row below a folder in order to tick it.
      manageCheckboxStateManually: true,
    });
    this.listeners = Disposable.from(
      review.onDidChange(() => this.refresh()),
      this.view.onDidChangeCheckboxState((event) => this.tick(event)),
      workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration(LAYOUT_SETTING)) this.refresh();
      }),
    );
  }

  getChildren(parent?: PlacedRow): PlacedRow[] {
    const rows = parent ? (parent.children?.() ?? []) : topRows(this.review, this.arrangement());
    return rows.map((row) => {
      const above = parent?.id ?? JSON.stringify([row.ref.project, row.ref.task]);
      return { ...row, parent, id: `${above}\n${row.key}` };
    });
  }

  getTreeItem(row: PlacedRow): TreeItem {
    return Object.assign(new TreeItem(''), row.item(), { id: row.id });
  }

  getParent({ parent }: PlacedRow): PlacedRow | undefined {
    return parent;
  }

  /** Selects a file's row, unless the view is out of sight. */
  async select(name: FileName): Promise<void> {
    this.toSelect = name;
    // VS Code gives up on a row that it is fetching again, as it does just after a tick.
    for (let tries = 0; tries < SELECT_TRIES && this.toSelect === name; tries += 1) {
      const row = this.view.visible ? this.rowOf(name) : undefined;
      if (row === undefined || this.view.selection[0]?.id === row.id) return;
      await this.view.reveal(row).then(undefined, () => undefined);
    }
  }

  dispose(): void {
    Disposable.from(this.listeners, this.view, this.changed).dispose();
  }

  private rowOf(name: FileName): PlacedRow | undefined {
    const change = findFile(listIn(this.review.snapshot)?.files ?? [], name);
    if (change === undefined) return undefined;
    let row = this.getChildren().find(({ key }) => key === 'files');
    while (row?.children) row = this.getChildren(row).find(({ files }) => files?.includes(change));
    return row;
  }

  private refresh(): void {
    const { current, snapshot } = this.review;
    const actions = current === null || snapshot === null ? '' : taskContextValue(snapshot.task);
    setDescription(this.view, this.review.name);
    setContext('lazy.hasReview', current !== null);
    setContext('lazy.reviewActions', actions);
    this.changed.fire(undefined);
  }

  private arrangement(): Arrangement {
    const files = listIn(this.review.snapshot)?.files ?? [];
    const layout: Layout =
      workspace.getConfiguration().get(LAYOUT_SETTING) === 'list' ? 'list' : 'tree';
    if (this.arranged?.files !== files || this.arranged.layout !== layout) {
      this.arranged = { files, layout, entries: arrange(files, layout) };
    }
    return this.arranged;
  }

  /** Leaves out a file that has changed since its diff on screen, and says so. */
  private async asRead(ref: TaskRef, files: readonly FileChange[]): Promise<FileChange[]> {
    const unread = new Set<FileChange>();
    for (const document of this.tabs.visibleDocuments.filter((each) => isSameTask(each, ref))) {
      const listed = findFile(files, nameOf(document));
      const shown = listed && (await this.review.lists.changeOf(document));
      if (shown && shown.newBlob !== listed.newBlob) unread.add(listed);
    }
    for (const { path } of unread) {
      tell(`${fileName(path)} has changed since the diff on screen. Open it again to mark it.`);
    }
    if (unread.size > 0) this.refresh();
    return files.filter((file) => !unread.has(file));
  }

  private async tick({ items }: TreeCheckboxChangeEvent<PlacedRow>): Promise<void> {
    try {
      for (const [{ ref, files = [], tick }, state] of items) {
        const isTicked = state === TreeItemCheckboxState.Checked;
        if (tick !== undefined) {
          const params = { task: ref.task, ticks: [tick], ticked: isTicked };
          await this.review.project?.call('lazy/drafts/batch', params);
          continue;
        }
        await this.review.setViewed(
          ref,
          isTicked ? await this.asRead(ref, files) : files,
          isTicked,
        );
      }
    } catch (error) {
      // The box has to go back to what the daemon holds.
      this.refresh();
      void showRefusal(this.review.project ?? null, error);
    }
  }
}
