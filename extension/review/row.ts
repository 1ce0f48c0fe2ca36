import { type Command, ThemeIcon, type TreeItem } from 'vscode';
import type { FileChange } from '../../shared/file-change';
import type { CommitId, RepoPath } from '../../shared/ids';
import type { Tick } from '../../shared/protocol/drafts';
import type { TerminalWish } from '../../shared/webview-messages';
import type { TaskRef } from '../task-ref';
import { label } from '../ui/untrusted-text';

/** A tree item's fields, without its id. */
export type Look = Omit<TreeItem, 'id'>;

/** A row of the review view. It is also the argument of the commands in its menus. */
export interface Row {
  /** Unique among its siblings, and the same after a refresh, so that VS Code keeps its state. */
  key: string;
  ref: TaskRef;
  item: () => Look;
  children?: () => Row[];
  /** What its checkbox stands for. */
  files?: readonly FileChange[];
  tick?: Tick;
  /** What Run opens. */
  wish?: TerminalWish;
  /** A service's name. */
  service?: string;
  folder?: RepoPath;
  file?: RepoPath | undefined;
  pathBase64?: string | undefined;
  /** The commit at which `file` is shown. */
  head?: CommitId;
}

export const LONGEST_TITLE = 200;
export const LONGEST_TOOLTIP = 2000;

export function infoRow(ref: TaskRef, icon: string, text: string, command?: Command): Row {
  const item = { label: label(text), iconPath: new ThemeIcon(icon), command };
  return { key: `info ${text}`, ref, item: () => item };
}
