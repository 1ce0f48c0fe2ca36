import { FileDecoration, type FileDecorationProvider, ThemeColor, type Uri } from 'vscode';
import type { FileChange } from '../../shared/file-change';
import type { ChangeLists } from './change-lists';
import { STATUS_NAMES } from '../../shared/change-wording';
import { formOf, fromDiffUri } from './uris';

const MARKS: Record<FileChange['status'], { badge: string; color: string }> = {
  added: { badge: 'A', color: 'gitDecoration.addedResourceForeground' },
  modified: { badge: 'M', color: 'gitDecoration.modifiedResourceForeground' },
  deleted: { badge: 'D', color: 'gitDecoration.deletedResourceForeground' },
  renamed: { badge: 'R', color: 'gitDecoration.renamedResourceForeground' },
  type_changed: { badge: 'T', color: 'gitDecoration.modifiedResourceForeground' },
};

/** Marks rows and tabs with the kind of change, which is fixed for an address. */
export class ChangeDecorations implements FileDecorationProvider {
  constructor(private readonly lists: ChangeLists) {}

  async provideFileDecoration(uri: Uri): Promise<FileDecoration | undefined> {
    const document = fromDiffUri(uri);
    if (document === null || formOf(uri) === null) return undefined;
    // The editor itself says why a file cannot be read.
    const change = await this.lists.changeOf(document).catch(() => null);
    if (change === null) return undefined;
    const { badge, color } = MARKS[change.status];
    return new FileDecoration(badge, STATUS_NAMES[change.status], new ThemeColor(color));
  }
}
