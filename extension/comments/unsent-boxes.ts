import {
  commands,
  Disposable,
  type Tab,
  TabInputText,
  TabInputTextDiff,
  type TextDocument,
  type Uri,
  window,
  workspace,
} from 'vscode';

interface Box {
  text: string;
  tab: string;
  /** The documents that were on screen while it was typed in. It is in one of them. */
  documents: Uri[];
}

/**
 * Knows where a comment is half typed. VS Code keeps such words while their tab is in the
 * background, but only if their thread lives on, and it drops them when the tab closes.
 */
export class UnsentBoxes implements Disposable {
  private readonly boxes = new Map<string, Box>();
  private readonly subscriptions: Disposable;

  constructor(
    private readonly controller: string,
    private readonly onRelease: () => void,
  ) {
    this.subscriptions = Disposable.from(
      workspace.onDidChangeTextDocument(({ document }) => this.noteTyping(document)),
      workspace.onDidCloseTextDocument((document) => this.noteClosed(document)),
      window.tabGroups.onDidChangeTabs(() => this.rescue()),
      window.tabGroups.onDidChangeTabGroups(() => this.rescue()),
    );
  }

  get documents(): Uri[] {
    return [...this.boxes.values()].flatMap(({ documents }) => documents);
  }

  /** These words have been stored. */
  forget(text: string): void {
    for (const [key, box] of this.boxes) if (box.text === text) this.release(key);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private noteTyping(input: TextDocument): void {
    const key = this.keyOf(input.uri);
    const { activeTab } = window.tabGroups.activeTabGroup;
    if (key === null || activeTab === undefined) return;
    const text = input.getText();
    if (text.trim() === '') {
      this.release(key);
      return;
    }
    // A click on the next file would replace a preview.
    if (activeTab.isPreview) void commands.executeCommand('workbench.action.keepEditor');
    const documents = window.visibleTextEditors.map(({ document }) => document.uri);
    this.boxes.set(key, { tab: nameOf(activeTab), documents, ...this.boxes.get(key), text });
  }

  /** A box that goes while its tab is on screen has been discarded on purpose. */
  private noteClosed({ uri }: TextDocument): void {
    const key = this.keyOf(uri);
    if (key === null || workspace.textDocuments.some((other) => this.keyOf(other.uri) === key)) {
      return;
    }
    const name = this.boxes.get(key)?.tab;
    if (openTabs().some((tab) => tab.isActive && nameOf(tab) === name)) this.release(key);
  }

  private rescue(): void {
    if (this.boxes.size === 0) return;
    const open = new Set(openTabs().map(nameOf));
    for (const [key, { tab, text }] of this.boxes) {
      if (open.has(tab)) continue;
      this.release(key);
      void offerBack(text);
    }
  }

  private release(key: string): void {
    if (this.boxes.delete(key)) this.onRelease();
  }

  /** A box is a document, which is made anew each time that its thread comes on screen. */
  private keyOf({ scheme, authority, path }: Uri): string | null {
    if (scheme !== 'comment' || authority !== this.controller) return null;
    return /"commentThreadId":"([^"]+)"/.exec(path)?.[1] ?? path;
  }
}

function openTabs(): Tab[] {
  return window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

/** VS Code makes new `Tab` objects whenever groups change. */
function nameOf({ input, label }: Tab): string {
  if (input instanceof TabInputTextDiff) return input.modified.toString();
  return input instanceof TabInputText ? input.uri.toString() : label;
}

/** VS Code keeps an untitled document through a reload, and asks before it drops one. */
async function offerBack(content: string): Promise<void> {
  const document = await workspace.openTextDocument({ language: 'markdown', content });
  const message = 'A tab was closed with a comment that had not been sent.';
  if (await window.showWarningMessage(message, 'Show the Text'))
    await window.showTextDocument(document);
}
