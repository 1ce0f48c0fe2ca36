import {
  type Disposable,
  type Event,
  EventEmitter,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  type TreeView,
  window,
} from 'vscode';
import { themeIcon } from '../../ui/theme-icon';
import { label, markdown } from '../../ui/untrusted-text';
import type { Row, Subject } from './row';
import { RowIndex } from './row-index';

/** What VS Code holds for a row, and hands to the commands of its menu. */
export type RowNode = Subject & { row: string };

/** Changes come in bursts, and each feed answers on its own. */
const GATHER_MS = 40;
/** Times such as "5m ago" go out of date with no change at the daemon. */
const CLOCK_MS = 60_000;

/** A sidebar view of rows. It draws again only what differs. */
export class RowView implements TreeDataProvider<RowNode>, Disposable {
  readonly view: TreeView<RowNode>;
  private readonly changed = new EventEmitter<RowNode[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly exposed = new EventEmitter<void>();
  /** The view or one of its rows has been opened. */
  readonly onDidExpose = this.exposed.event;
  private index = new RowIndex([]);
  private readonly nodes = new Map<string, RowNode>();
  /** Kept here too, as VS Code forgets it for rows that go while a daemon restarts. */
  private readonly expansion = new Map<string, boolean>();
  /** The rows that were given a new id to open them. */
  private readonly reborn = new Set<string>();
  private readonly disposables: Disposable[];
  private readonly clock = setInterval(() => this.redraw(), CLOCK_MS);
  private gathering: NodeJS.Timeout | undefined;

  constructor(
    id: string,
    private readonly draw: (view: TreeView<RowNode>) => Row[],
    triggers: Event<unknown>[],
  ) {
    this.view = window.createTreeView(id, { treeDataProvider: this });
    this.disposables = [
      this.view.onDidExpandElement(({ element }) => {
        this.expansion.set(element.row, true);
        this.exposed.fire();
      }),
      this.view.onDidCollapseElement(({ element }) => this.expansion.set(element.row, false)),
      this.view.onDidChangeVisibility(() => this.exposed.fire()),
      ...triggers.map((trigger) => trigger(() => this.redraw())),
      ...[this.view, this.changed, this.exposed],
    ];
  }

  get rows(): readonly Row[] {
    return this.index.roots;
  }

  wasExpanded(id: string): boolean {
    return this.expansion.get(id) === true;
  }

  redraw(): void {
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined;
      this.show(new RowIndex(this.draw(this.view)));
    }, GATHER_MS);
  }

  getChildren(parent?: RowNode): RowNode[] {
    const rows = parent === undefined ? this.rows : (this.index.row(parent.row)?.children ?? []);
    return rows.map(({ id }) => this.nodeOf(id));
  }

  getParent({ row: id }: RowNode): RowNode | null {
    const parent = this.index.parentOf(id);
    return parent === null ? null : this.nodeOf(parent);
  }

  getTreeItem({ row: id }: RowNode): TreeItem {
    // A row can go between the two questions that VS Code asks about it.
    const row = this.index.row(id) ?? { id, label: '' };
    const { icon, onClick, description = '', tooltip, contextValue, children = [] } = row;
    const item = new TreeItem(label(row.label));
    item.id = this.reborn.has(id) ? `${id}\nopen` : id;
    item.description = label(description);
    item.iconPath = icon && themeIcon(icon);
    item.tooltip = tooltip === undefined ? undefined : markdown(tooltip);
    item.contextValue = contextValue;
    item.command = onClick && {
      title: 'Open',
      command: onClick.command,
      arguments: [onClick.argument],
    };
    item.accessibilityInformation = {
      label: label([row.label, description].filter(Boolean).join(', ')),
    };
    if (children.length > 0) {
      item.collapsibleState =
        (this.expansion.get(id) ?? row.isExpanded)
          ? TreeItemCollapsibleState.Expanded
          : TreeItemCollapsibleState.Collapsed;
    }
    return item;
  }

  dispose(): void {
    clearInterval(this.clock);
    clearTimeout(this.gathering);
    for (const disposable of this.disposables) disposable.dispose();
  }

  private show(index: RowIndex): void {
    const changes = index.changesSince(this.index);
    const opening = index.openedSince(this.index).filter((id) => !this.expansion.has(id));
    this.index = index;
    if (changes === 'all' || opening.length > 0) {
      for (const id of this.nodes.keys()) if (!index.row(id)) this.nodes.delete(id);
      // VS Code opens only a row that is new to it, and a new row is not selected.
      const selected = this.view.visible ? this.view.selection.map(({ row }) => row) : [];
      for (const id of opening) if (!selected.includes(id)) this.reborn.add(id);
      this.changed.fire(undefined);
      for (const id of opening) if (selected.includes(id)) this.open(id);
    } else if (changes.length > 0) {
      this.changed.fire(changes.map((id) => this.nodeOf(id)));
    }
  }

  private open(id: string): void {
    // It fails only if the row has gone again.
    this.view.reveal(this.nodeOf(id), { expand: true }).then(undefined, () => undefined);
  }

  private nodeOf(id: string): RowNode {
    // VS Code knows a row by this object, while the code in its subject can be edited.
    const node = Object.assign(this.nodes.get(id) ?? { row: id }, this.index.row(id)?.subject);
    this.nodes.set(id, node);
    return node;
  }
}
