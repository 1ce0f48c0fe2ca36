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
  const draftAt = (uri: Uri): Draft => {
    const id = draftIdOf(uri);
    const draft = id === null ? null : drafts.store.get(id);
    if (draft === null || toDraftUri(draft).path !== uri.path) {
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
        readFile: (uri) => Buffer.from(draftAt(uri).text),
        writeFile(uri, content) {
          const { id } = draftAt(uri);
          drafts.store.update(id, { text: Buffer.from(content).toString() });
          void drafts.boxes.sync(id);
        },
        readDirectory: () => [],
        createDirectory: refuse,
        delete: refuse,
        rename: refuse,
      },
      { isCaseSensitive: true },
    ),
    drafts.onDidChange((draft) =>
      changed.fire([{ type: FileChangeType.Changed, uri: toDraftUri(draft) }]),
    ),
    changed,
  );
}
