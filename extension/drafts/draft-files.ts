import {
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileChangeType,
  FileSystemError,
  FileType,
  type Uri,
  workspace,
} from 'vscode';
import type { Draft } from './draft-store';
import { DRAFT_SCHEME, draftIdOf, toDraftUri } from './draft-uri';
import type { Drafts } from './drafts';

/** Serves each draft as a file, which is what lets the editor bring its tab back after a reload. */
export function registerDraftFiles(drafts: Drafts): Disposable {
  const changed = new EventEmitter<FileChangeEvent[]>();
  // As the editor last read or wrote it. A draft that another window sends may still have a tab here.
  const inEditor = new Map<string, Draft>();
  const draftAt = (uri: Uri): Draft => {
    const id = draftIdOf(uri);
    const draft = id === null ? undefined : (drafts.store.get(id) ?? inEditor.get(id));
    if (draft === undefined || toDraftUri(draft).path !== uri.path) {
      throw FileSystemError.FileNotFound(uri);
    }
    return draft;
  };
  const refuse = (uri: Uri): never => {
    throw FileSystemError.NoPermissions(uri);
  };
  return Disposable.from(
    workspace.registerFileSystemProvider(
      DRAFT_SCHEME,
      {
        onDidChangeFile: changed.event,
        watch: () => Disposable.from(),
        stat(uri) {
          if (uri.path === '/') return { type: FileType.Directory, ctime: 0, mtime: 0, size: 0 };
          const { savedAt, text } = draftAt(uri);
          return { type: FileType.File, ctime: 0, mtime: savedAt, size: Buffer.byteLength(text) };
        },
        readFile(uri) {
          const draft = draftAt(uri);
          inEditor.set(draft.id, draft);
          return Buffer.from(draft.text);
        },
        writeFile(uri, content) {
          const draft = draftAt(uri);
          const { id } = draft;
          const text = Buffer.from(content).toString();
          if (text === draft.text) return;
          // New words bring a draft that has gone back.
          if (drafts.store.get(id) === null) drafts.store.put({ ...draft, synced: '' });
          drafts.store.update(id, { text });
          inEditor.set(id, draftAt(uri));
          void drafts.boxes.sync(id);
        },
        readDirectory: () => [],
        createDirectory: refuse,
        delete: refuse,
        rename: refuse,
      },
      { isCaseSensitive: true },
    ),
    workspace.onDidCloseTextDocument(({ uri }) => inEditor.delete(draftIdOf(uri) ?? '')),
    drafts.onDidChange((draft) =>
      changed.fire([{ type: FileChangeType.Changed, uri: toDraftUri(draft) }]),
    ),
    changed,
  );
}
