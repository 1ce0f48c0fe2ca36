import { type Uri, window } from 'vscode';
import type { App, Feature } from '../app';
import { touches } from '../connection/project';
import { tell } from '../ui/ask';
import { registerCommand } from '../ui/command';
import { chooseLocalFiles } from '../ui/local-files';
import { label } from '../ui/untrusted-text';
import { attachFiles, registerPasteAndDrop } from './attachments';
import { registerAutoSave, saveNow } from './auto-save';
import { registerDraftFiles } from './draft-files';
import { registerDraftHeader } from './draft-header';
import type { Draft } from './draft-store';
import { draftIdOf, draftIdOfTab, tabsOf } from './draft-uri';
import type { Drafts } from './drafts';
import { ownWords } from './reconcile';

export const draftsFeature: Feature = (app) => {
  const { drafts } = app;
  const onDraft =
    (run: (draft: Draft, files?: unknown) => Promise<unknown>) =>
    async (uri?: Uri, files?: unknown): Promise<void> => {
      const id = draftIdOf(uri) ?? draftIdOfTab(window.tabGroups.activeTabGroup.activeTab);
      if (id !== null) await saveNow(id);
      const draft = id === null ? null : drafts.store.get(id);
      if (draft !== null) await run(draft, files);
    };
  return [
    registerDraftFiles(drafts),
    registerAutoSave(),
    registerDraftHeader(drafts),
    registerPasteAndDrop(drafts),
    registerCommand(
      'lazy.submitDraft',
      onDraft(({ id }) => drafts.submit(id)),
    ),
    registerCommand(
      'lazy.chooseDraftOptions',
      onDraft(async (draft) => drafts.kindOf(draft)?.options?.choose(drafts.writing(draft))),
    ),
    registerCommand(
      'lazy.attachToDraft',
      onDraft(async ({ id }, files) =>
        attachFiles(
          drafts,
          id,
          Array.isArray(files) ? (files as Uri[]) : await chooseLocalFiles('Attach'),
        ),
      ),
    ),
    registerCommand('lazy.detachFromDraft', (id: string, name: string) => {
      drafts.store.detach(id, name);
      drafts.announce(id);
    }),
    registerCommand(
      'lazy.discardDraft',
      onDraft((draft) => confirmDiscard(drafts, draft)),
    ),
    registerCommand('lazy.openDraft', () => openDraft(app)),
    app.projects.onDidChange(({ project, changes }) => {
      if (!touches(changes, ['draft'])) return;
      for (const { id, box } of drafts.store.all()) {
        if (box?.project === project.root) void drafts.boxes.sync(id);
      }
    }),
    window.tabGroups.onDidChangeTabs(({ closed }) => {
      for (const id of closed.flatMap((tab) => draftIdOfTab(tab) ?? [])) {
        void drafts.boxes.sync(id).then(() => forgetIfEmpty(drafts, id));
      }
    }),
  ];
};

function holdsWork(drafts: Drafts, draft: Draft): boolean {
  const isKept = drafts.kindOf(draft)?.isKeptEmpty?.(draft.data) ?? false;
  return isKept || ownWords(draft) !== '' || drafts.store.attachments(draft.id).length > 0;
}

function forgetIfEmpty(drafts: Drafts, id: string): void {
  const draft = drafts.store.get(id);
  if (draft === null || tabsOf(id).length > 0 || drafts.isSending(id)) return;
  if (!holdsWork(drafts, draft)) drafts.store.remove(id);
}

async function confirmDiscard(drafts: Drafts, draft: Draft): Promise<void> {
  const isWanted =
    !holdsWork(drafts, draft) ||
    (await window.showWarningMessage(
      'Discard this draft?',
      { modal: true, detail: 'Its text and attachments cannot be brought back.' },
      'Discard',
    ));
  if (isWanted) await drafts.discard(draft.id);
}

async function openDraft({ drafts, projects }: App): Promise<void> {
  const roots = projects.all.map(({ root }) => root);
  const items = drafts.store
    .all()
    .filter((draft) => draft.project === null || roots.includes(draft.project))
    .filter((draft) => holdsWork(drafts, draft))
    .sort((one, other) => other.savedAt - one.savedAt)
    .map(({ id, title, text }) => ({ id, label: label(title), detail: label(text.slice(0, 200)) }));
  if (items.length === 0) {
    tell('There is no unsent draft.');
    return;
  }
  const picked = await window.showQuickPick(items, { placeHolder: 'Choose a draft to go on with' });
  if (picked !== undefined) await drafts.show(picked.id);
}
