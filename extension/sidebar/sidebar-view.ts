import type { Disposable } from 'vscode';
import type { Feed } from './tree/feed';
import type { RowView } from './tree/row-view';

/** The parts of one view. */
export interface SidebarView {
  rows: RowView;
  feeds: Feed<unknown>[];
  commands: Disposable[];
}
