import { commands, Disposable, window, workspace } from 'vscode';
import { documentOf, draftIdOf, draftIdOfTab } from './draft-uri';

const PAUSE_MS = 300;

const saving = new Map<string, Promise<void>>();
/** After any save the API calls a document clean, even if it was typed in during that save. */
const typedSinceSave = new Set<string>();

export function hasUnsavedText(id: string): boolean {
  const document = documentOf(id);
  return document !== undefined && (document.isDirty || typedSinceSave.has(id));
}

/** Saves drafts as they are typed. Until a save, the editor's own backup holds the text. */
export function registerAutoSave(): Disposable {
  const timers = new Map<string, NodeJS.Timeout>();
  const schedule = (id: string | null): void => {
    if (id === null || timers.has(id)) return;
    const save = (): void => {
      timers.delete(id);
      void saveNow(id);
    };
    timers.set(id, setTimeout(save, PAUSE_MS));
  };
  return Disposable.from(
    workspace.onDidChangeTextDocument(({ document }) => {
      const id = draftIdOf(document.uri);
      if (id !== null && document.isDirty) typedSinceSave.add(id);
      schedule(id);
    }),
    workspace.onDidCloseTextDocument(({ uri }) => typedSinceSave.delete(draftIdOf(uri) ?? '')),
    workspace.onDidOpenTextDocument(({ uri }) => schedule(draftIdOf(uri))),
    new Disposable(() => timers.forEach(clearTimeout)),
  );
}

/** Also waits for a save that is under way, which must not outlast its draft. */
export function saveNow(id: string): Promise<void> {
  const run = (): Promise<void> => saveIfDirty(id);
  const save = (saving.get(id) ?? Promise.resolve()).then(run, run).finally(() => {
    if (saving.get(id) === save) saving.delete(id);
  });
  saving.set(id, save);
  return save;
}

async function saveIfDirty(id: string): Promise<void> {
  if (!hasUnsavedText(id)) return;
  typedSinceSave.delete(id);
  // An ordinary save runs formatters, which would trim the space that has just been typed.
  if (draftIdOfTab(window.tabGroups.activeTabGroup.activeTab) === id) {
    await commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  } else {
    await documentOf(id)?.save();
  }
}
