import {
  commands,
  ProgressLocation,
  Range,
  Selection,
  type TextDocumentShowOptions,
  TextEditorRevealType,
  type Uri,
  window,
} from 'vscode';
import type { DiffDocument } from '../../shared/diff-document';
import type { FileChange } from '../../shared/file-change';
import type { RepoPath } from '../../shared/ids';
import { counted, fileName } from '../../shared/plain-text';
import type { Comparison } from './change-lists';
import { changesTitle, diffTitle, pictureTitle } from './change-text';
import type { ChangesView, DiffTabs } from './diff-tabs';
import type { FileContents } from './file-contents';
import { formAlone, formAmongOthers, isPicture, type Side } from './presentation';
import { documentOf, toPictureUri, uriInForm } from './uris';

/** The multi-file diff reads every file before it shows one. */
export const FILES_AT_ONCE = 200;
const READS_AT_ONCE = 8;

export interface Placement extends Omit<TextDocumentShowOptions, 'selection'> {
  line?: number | undefined;
  side?: DiffDocument['side'] | undefined;
}

type ChangesRow = [label: Uri | undefined, left: Uri | undefined, right: Uri | undefined];

interface ReadSide {
  document: DiffDocument;
  side: Side;
}

/** Puts changes into VS Code's own diff editors. */
export class DiffEditors {
  constructor(
    private readonly contents: FileContents,
    private readonly tabs: DiffTabs,
  ) {}

  async openFile(comparison: Comparison, change: FileChange, placement: Placement): Promise<void> {
    const { line, side = 'new', ...options } = placement;
    const [before, after] = await this.sidesOf(comparison, change);
    if (isPicture(change, [before.side, after.side])) {
      const title = pictureTitle(comparison, change);
      const present = [before, after].filter((each) => each.side.kind !== 'absent');
      const uris = present.map(({ document }) => toPictureUri(document));
      await this.tabs.remember(title, after.document);
      if (uris.length === 2) await commands.executeCommand('vscode.diff', ...uris, title, options);
      else await commands.executeCommand('vscode.open', ...uris, options, title);
      return;
    }
    const left = uriInForm(before.document, formAlone(before.side));
    const right = uriInForm(after.document, formAlone(after.side));
    const selection = line === undefined ? undefined : lineRange(line);
    await commands.executeCommand('vscode.diff', left, right, diffTitle(comparison, change), {
      ...options,
      selection: side === 'new' ? selection : undefined,
      // Without this an SVG would open in the image viewer, where no line can be read.
      override: false,
    });
    if (selection !== undefined && side === 'old') revealIn(left, selection);
  }

  /** For a finding or a thread about a file that the task leaves as it was. */
  async openUnchanged(
    comparison: Comparison,
    path: RepoPath,
    { line, preview, preserveFocus, viewColumn }: Placement,
  ): Promise<void> {
    const document = documentOf(comparison, { path, oldPath: null }, 'new');
    const uri = uriInForm(document, formAlone(await this.contents.sideOf(document)));
    const selection = line === undefined ? undefined : lineRange(line);
    const title = `${fileName(path.slice(path.lastIndexOf('/') + 1))} (${comparison.task}, unchanged)`;
    const options = { selection, preview, preserveFocus, viewColumn };
    await commands.executeCommand('vscode.open', uri, options, title);
  }

  /** Opens the batch of `files` that begins at `view.start`. */
  async openMany(
    view: ChangesView,
    files: readonly FileChange[],
    name = changesTitle(view),
  ): Promise<void> {
    const batch = files.slice(view.start, view.start + FILES_AT_ONCE);
    const rows = await window.withProgress(
      { location: ProgressLocation.Window, title: `Reading ${counted(batch.length, 'file')}` },
      () => this.rowsOf(view, batch),
    );
    const parts = [
      ...(view.folder === null ? [] : [fileName(view.folder)]),
      ...(batch.length === files.length ? [] : [batchName(view.start, files.length)]),
    ];
    const title = [name, ...parts].join(', ');
    await this.tabs.remember(title, view);
    await commands.executeCommand('vscode.changes', title, rows);
  }

  private async rowsOf(
    comparison: Comparison,
    files: readonly FileChange[],
  ): Promise<ChangesRow[]> {
    const rowOf = async (change: FileChange): Promise<ChangesRow> => {
      const [left, right] = (await this.sidesOf(comparison, change)).map(({ document, side }) =>
        side.kind === 'absent' ? undefined : uriInForm(document, formAmongOthers(change, side)),
      );
      return [right ?? left, left, right];
    };
    const rows: ChangesRow[] = [];
    for (let start = 0; start < files.length; start += READS_AT_ONCE) {
      rows.push(...(await Promise.all(files.slice(start, start + READS_AT_ONCE).map(rowOf))));
    }
    return rows;
  }

  private sidesOf(comparison: Comparison, change: FileChange): Promise<[ReadSide, ReadSide]> {
    const read = async (which: DiffDocument['side']): Promise<ReadSide> => {
      const document = documentOf(comparison, change, which);
      return { document, side: await this.contents.sideOf(document) };
    };
    return Promise.all([read('old'), read('new')]);
  }
}

export function batchName(start: number, total: number): string {
  const [first, last, all] = [start + 1, Math.min(start + FILES_AT_ONCE, total), total].map(
    (number) => number.toLocaleString('en'),
  );
  return `${first}–${last} of ${all}`;
}

function lineRange(line: number): Range {
  const index = Math.max(0, line - 1);
  return new Range(index, 0, index, 0);
}

function revealIn(uri: Uri, range: Range): void {
  const editor = window.visibleTextEditors.find(
    ({ document }) => document.uri.toString() === uri.toString(),
  );
  if (editor === undefined) return;
  editor.selection = new Selection(range.start, range.end);
  editor.revealRange(range, TextEditorRevealType.InCenter);
}
