import {
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileChangeType,
  type FileStat,
  FileSystemError,
  type FileSystemProvider,
  FileType,
  type Uri,
  workspace,
} from 'vscode';
import type { DiffDocument } from '../../shared/diff-document';
import { problemOf } from '../../shared/refusal';
import type { Projects } from '../connection/projects';
import { notice } from '../ui/untrusted-text';
import type { FileContents } from './file-contents';
import { asUtf8, type Side, summaryOf } from './presentation';
import { formOf, fromDiffUri } from './uris';

/** Serves the documents of diffs. Nothing here can be written. */
export class DiffFileSystem implements FileSystemProvider, Disposable {
  private readonly changed = new EventEmitter<FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  /** What could not be read, to be offered again with the next connection. */
  private readonly failed = new Map<string, Uri>();
  /** By path. The image viewer asks for a picture's size by its whole address, then for its bytes. */
  private readonly pictures = new Map<string, DiffDocument>();
  private readonly listener: Disposable;

  constructor(
    projects: Projects,
    private readonly contents: FileContents,
  ) {
    this.listener = projects.onDidChange(({ changes }) => {
      if (changes !== 'all' || this.failed.size === 0) return;
      const uris = [...this.failed.values()];
      this.failed.clear();
      this.changed.fire(uris.map((uri) => ({ type: FileChangeType.Created, uri })));
    });
  }

  stat(uri: Uri): Promise<FileStat> {
    return this.withSide(uri, (side) => {
      const isContent = 'blob' in side && formOf(uri) !== 'summary';
      const size = isContent ? side.blob.size : Buffer.byteLength(summaryOf(side));
      return { type: FileType.File, ctime: 0, mtime: 0, size };
    });
  }

  readFile(uri: Uri): Promise<Uint8Array> {
    return this.withSide(uri, async (side, document) => {
      if (!('blob' in side) || formOf(uri) === 'summary') return Buffer.from(summaryOf(side));
      const bytes = await this.contents.bytesOf(document, side.blob);
      return side.kind === 'text' && expectsUtf8(uri) ? asUtf8(bytes) : bytes;
    });
  }

  readDirectory(): [] {
    return [];
  }

  watch(): Disposable {
    return Disposable.from();
  }

  readonly createDirectory = refuseToWrite;
  readonly writeFile = refuseToWrite;
  readonly delete = refuseToWrite;
  readonly rename = refuseToWrite;

  dispose(): void {
    this.listener.dispose();
    this.changed.dispose();
  }

  private async withSide<Answer>(
    uri: Uri,
    answer: (side: Side, document: DiffDocument) => Answer | Promise<Answer>,
  ): Promise<Answer> {
    const document = formOf(uri) === null ? this.pictures.get(uri.path) : fromDiffUri(uri);
    if (!document) throw FileSystemError.FileNotFound(uri);
    if (uri.query === '') this.pictures.set(uri.path, document);
    try {
      return await answer(await this.contents.sideOf(document), document);
    } catch (error) {
      const { code, message, remedy } = problemOf(error);
      const text = notice(`${message} ${remedy.next}`);
      if (code === 'file_not_found') throw FileSystemError.FileNotFound(text);
      this.failed.set(uri.toString(), uri);
      throw FileSystemError.Unavailable(text);
    }
  }
}

function expectsUtf8(uri: Uri): boolean {
  const settings = workspace.getConfiguration('files', uri);
  return settings.get('encoding') === 'utf8' && settings.get('autoGuessEncoding') !== true;
}

function refuseToWrite(uri: Uri): never {
  throw FileSystemError.NoPermissions(uri);
}
