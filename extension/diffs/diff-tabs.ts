import { isDeepStrictEqual } from 'node:util';
import {
  Disposable,
  type Memento,
  type Tab,
  TabInputCustom,
  TabInputText,
  TabInputTextDiff,
  type Uri,
  window,
} from 'vscode';
import type { DiffDocument } from '../../shared/diff-document';
import type { RepoPath } from '../../shared/ids';
import { isSameTask } from '../task-ref';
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

  /** What the text editors on screen show. VS Code goes on listing those of a closed multi-file diff. */
  get visibleUris(): Uri[] {
    const inFront = this.inFront;
    return window.visibleTextEditors
      .map(({ document }) => document.uri)
      .filter((uri) => {
        const document = fromDiffUri(uri);
        return document === null || inFront.some((shown) => mayHold(shown, document));
      });
  }

  /** The sides of files that are on screen, those of pictures included. */
  get visibleDocuments(): DiffDocument[] {
    return [
      ...this.visibleUris.flatMap((uri) => fromDiffUri(uri) ?? []),
      ...this.inFront.filter((shown) => 'file' in shown),
    ];
  }

  /** The file in front: the active tab's, or the one with the cursor in a multi-file diff. */
  get activeDocument(): DiffDocument | null {
    const shown = this.active?.shown;
    if (shown === undefined || 'file' in shown) return shown ?? null;
    const uri = window.activeTextEditor?.document.uri;
    const document = uri === undefined ? null : fromDiffUri(uri);
    return document !== null && mayHold(shown, document) ? document : null;
  }

  /** Whether some tab, in front or not, shows it. A document outlives its tab. */
  isOpen(document: DiffDocument): boolean {
    return this.all.some(({ shown }) => mayHold(shown, document));
  }

  async remember(title: string, shown: Shown): Promise<void> {
    const others = this.titled.filter((entry) => entry.title !== title);
    await this.memory.update(KEY, [{ title, shown }, ...others].slice(0, TITLES_KEPT));
  }

  private get inFront(): Shown[] {
    return window.tabGroups.all.flatMap(
      ({ activeTab }) => (activeTab && this.of(activeTab)?.shown) ?? [],
    );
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

/** Fires when what is visible may have changed. Editors and tabs are announced apart. */
export function onDidChangeScreen(listener: () => void): Disposable {
  return Disposable.from(
    window.onDidChangeVisibleTextEditors(listener),
    window.tabGroups.onDidChangeTabs(listener),
    window.tabGroups.onDidChangeTabGroups(listener),
  );
}

export function mayHold(shown: Shown, document: DiffDocument): boolean {
  if (!isSameTask(shown, document) || shown.to !== document.to) return false;
  if (!isDeepStrictEqual(shown.scope, document.scope)) return false;
  return !('file' in shown) || (shown.file === document.file && shown.from === document.from);
}
