import {
  type Memento,
  type Tab,
  TabInputCustom,
  TabInputText,
  TabInputTextDiff,
  window,
} from 'vscode';
import type { DiffDocument } from '../../shared/diff-document';
import type { RepoPath } from '../../shared/ids';
import type { Comparison } from './change-lists';
import { fromDiffUri } from './uris';

/** A multi-file diff: of a folder or of everything, from its `start`th file on. */
export interface ChangesView extends Comparison {
  folder: RepoPath | null;
  start: number;
}

export type Shown = DiffDocument | ChangesView;

export interface DiffTab {
  tab: Tab;
  shown: Shown;
}

const KEY = 'lazy.diffTabs';
const TITLES_KEPT = 100;

/**
 * Says what the open tabs show. VS Code does not tell of a multi-file diff or an image diff, so
 * those are known by the titles that they were given.
 */
export class DiffTabs {
  constructor(private readonly memory: Memento) {}

  get all(): DiffTab[] {
    return window.tabGroups.all.flatMap(({ tabs }) => tabs.flatMap((tab) => this.of(tab) ?? []));
  }

  get active(): DiffTab | null {
    const tab = window.tabGroups.activeTabGroup.activeTab;
    return tab === undefined ? null : this.of(tab);
  }

  /** The sides of files that are on screen, those of pictures included. */
  get visibleDocuments(): DiffDocument[] {
    const inEditors = window.visibleTextEditors.map(({ document }) => fromDiffUri(document.uri));
    const inTabs = window.tabGroups.all.map(({ activeTab }) => activeTab && this.of(activeTab));
    return [...inEditors, ...inTabs.map((each) => each?.shown)].filter(
      (shown): shown is DiffDocument => !!shown && 'file' in shown,
    );
  }

  /** The file in front: the active tab's, or the one with the cursor in a multi-file diff. */
  get activeDocument(): DiffDocument | null {
    const shown = this.active?.shown;
    if (shown !== undefined && 'file' in shown) return shown;
    const uri = window.activeTextEditor?.document.uri;
    return uri === undefined ? null : fromDiffUri(uri);
  }

  async remember(title: string, shown: Shown): Promise<void> {
    const others = this.titled.filter((entry) => entry.title !== title);
    await this.memory.update(KEY, [{ title, shown }, ...others].slice(0, TITLES_KEPT));
  }

  private get titled(): { title: string; shown: Shown }[] {
    return this.memory.get(KEY, []);
  }

  private of(tab: Tab): DiffTab | null {
    const { input, label } = tab;
    const isOneFile = input instanceof TabInputText || input instanceof TabInputCustom;
    const uri = input instanceof TabInputTextDiff ? input.modified : isOneFile ? input.uri : null;
    // VS Code puts a count of the files after a multi-file diff's title.
    const shown =
      uri === null
        ? this.titled.find(({ title }) => label === title || label.startsWith(`${title} (`))?.shown
        : fromDiffUri(uri);
    return shown ? { tab, shown } : null;
  }
}
