import { posix } from 'node:path';
import {
  ThemeColor,
  ThemeIcon,
  TreeItemCheckboxState,
  TreeItemCollapsibleState,
  Uri,
} from 'vscode';
import { URI_SCHEME } from '../../shared/diff-document';
import type { FileChange } from '../../shared/file-change';
import { counted, fileName, plainText } from '../../shared/plain-text';
import type { ProtectedFile } from '../../shared/protocol/protected';
import type { ChangeList } from '../diffs/change-lists';
import { STATUS_NAMES } from '../../shared/change-wording';
import { extentOf, shortName } from '../diffs/change-text';
import { fileKey } from '../../shared/file-key';
import { documentOf, toDiffUri } from '../diffs/uris';
import { contextValue } from '../sidebar/context-value';
import type { TaskRef } from '../task-ref';
import { label } from '../ui/untrusted-text';
import { type Entry, filesOf, type Layout, ROWS_AT_ONCE } from './file-tree';
import type { Look, Row } from './row';
import type { Snapshot } from './snapshot';

const PROTECTION = {
  undecided: { word: 'protected', color: 'list.warningForeground' },
  approved: { word: 'approved', color: 'testing.iconPassed' },
  rejected: { word: 'rejected', color: 'list.errorForeground' },
};

const LONGEST_REASON = 2000;

/** The rows of a change's files and folders. */
export class FileRows {
  private readonly ref: TaskRef;
  private readonly protectedFiles: Map<string, ProtectedFile>;
  private readonly threadCounts = new Map<string | null, number>();

  constructor(
    private readonly list: ChangeList,
    { protectedFiles, threads }: Snapshot,
    private readonly layout: Layout,
    private readonly isViewed: (change: FileChange) => boolean,
  ) {
    this.ref = { project: list.project, task: list.task };
    this.protectedFiles = new Map(protectedFiles.map((file) => [file.path, file]));
    for (const { file } of threads)
      this.threadCounts.set(file, (this.threadCounts.get(file) ?? 0) + 1);
  }

  of(entries: readonly Entry[]): Row[] {
    return entries.map((entry) => {
      const row = { ref: this.ref, files: filesOf(entry) };
      if (entry.kind === 'file') {
        const { change } = entry;
        const file = { file: change.path, pathBase64: change.pathBase64, head: this.list.to };
        const key = `file ${fileKey(change)}`;
        return { ...row, ...file, key, item: () => this.fileItem(change) };
      }
      const children = (): Row[] => this.of(entry.entries);
      if (entry.kind === 'range') {
        const key = `range ${entry.start}`;
        return { ...row, key, children, item: () => this.rangeItem(entry) };
      }
      const key = `folder ${entry.path}`;
      return { ...row, key, children, folder: entry.path, item: () => this.folderItem(entry) };
    });
  }

  private fileItem(change: FileChange): Look {
    const { path, oldPath, pathBase64 } = change;
    const protection = this.protectedFiles.get(path) ?? this.protectedFiles.get(oldPath ?? path);
    const decision = protection && (protection.decision ?? 'undecided');
    const mark = decision && PROTECTION[decision];
    const folder = posix.dirname(path);
    const facts = [
      ...(mark ? [mark.word] : []),
      ...extentOf(change),
      ...this.commentsOn([change]),
      ...(this.list.conflicts.includes(path) ? ['conflicted with a sync'] : []),
    ];
    const place = this.layout === 'list' && folder !== '.' ? [fileName(folder)] : [];
    const names = (oldPath === null ? [path] : [oldPath, path]).map(fileName).join(' → ');
    const summary = [STATUS_NAMES[change.status], ...facts].join(', ');
    return {
      label: label(shortName(change)),
      description: label([...facts, ...place].join(' · ')),
      tooltip: [names, summary, ...(protection ? [reasonFor(protection)] : [])].join('\n'),
      accessibilityInformation: { label: `${names}, ${summary}` },
      // With the editor's own address, a lock for "read-only" would replace the letter.
      resourceUri: toDiffUri(documentOf(this.list, change, 'new')).with({ fragment: 'row' }),
      iconPath: mark ? new ThemeIcon('shield', new ThemeColor(mark.color)) : ThemeIcon.File,
      contextValue: contextValue('file', ...(decision ? ['protected', decision] : [])),
      checkboxState: this.checkbox([change], names),
      command: {
        title: 'Open Diff',
        command: 'lazy.openFileDiff',
        arguments: [{ ref: this.ref, file: path, pathBase64 }],
      },
    };
  }

  private folderItem({ name, path, files }: Entry & { kind: 'folder' }): Look {
    const isLarge = this.list.files.length > ROWS_AT_ONCE;
    const { Collapsed, Expanded } = TreeItemCollapsibleState;
    const facts = [counted(files.length, 'file'), ...this.commentsOn(files)];
    return {
      label: label(fileName(name)),
      description: isLarge ? facts.join(' · ') : false,
      tooltip: `${fileName(path)}\n${facts.join(', ')}`,
      resourceUri: Uri.from({ scheme: URI_SCHEME, path: `/${this.ref.task}/${path}` }),
      iconPath: ThemeIcon.Folder,
      collapsibleState: isLarge ? Collapsed : Expanded,
      contextValue: contextValue('folder'),
      checkboxState: this.checkbox(files, fileName(path)),
    };
  }

  private rangeItem({ start, entries, files }: Entry & { kind: 'range' }): Look {
    const title = [start + 1, start + entries.length].map((n) => n.toLocaleString('en')).join('–');
    const ends = [entries[0], entries.at(-1)].map((entry) => {
      if (entry?.kind === 'folder') return entry.name;
      const path = entry?.kind === 'file' ? entry.change.path : '';
      return this.layout === 'list' ? path : posix.basename(path);
    });
    return {
      label: title,
      description: label(fileName(ends.join(' … '))),
      iconPath: new ThemeIcon('files'),
      collapsibleState: TreeItemCollapsibleState.Collapsed,
      checkboxState: this.checkbox(files, title),
    };
  }

  private commentsOn(files: readonly FileChange[]): string[] {
    const count = files
      .flatMap(({ path, oldPath }) => (oldPath === null ? path : [path, oldPath]))
      .reduce((sum, path) => sum + (this.threadCounts.get(path) ?? 0), 0);
    return count === 0 ? [] : [counted(count, 'comment')];
  }

  private checkbox(files: readonly FileChange[], name: string): Look['checkboxState'] {
    const isViewed = files.every(this.isViewed);
    return {
      state: isViewed ? TreeItemCheckboxState.Checked : TreeItemCheckboxState.Unchecked,
      tooltip: isViewed ? 'Mark as Not Viewed' : 'Mark as Viewed',
      accessibilityInformation: { label: `Viewed: ${name}` },
    };
  }
}

/** A picture's diff has no line to hang the annotation from, so the row tells it too. */
function reasonFor({ justification }: ProtectedFile): string {
  if (justification === null) return 'The agent gave no reason for this change.';
  return `The agent's reason: ${plainText(justification.slice(0, LONGEST_REASON))}`;
}
