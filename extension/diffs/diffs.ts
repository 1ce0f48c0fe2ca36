import { Uri, window } from 'vscode';
import { type DiffDocument, type DiffScope, WHOLE_BRANCH } from '../../shared/diff-document';
import type { FileChange } from '../../shared/file-change';
import type { CommitId, RepoPath } from '../../shared/ids';
import { counted, fileName } from '../../shared/plain-text';
import type { App } from '../app';
import { inTreeOrder } from '../review/file-tree';
import { isSameTask, type TaskRef } from '../task-ref';
import { label, notice } from '../ui/untrusted-text';
import type { ChangeList, Comparison } from './change-lists';
import { lineCounts } from '../../shared/change-wording';
import { scopeName } from './change-text';
import { batchName, type DiffEditors, FILES_AT_ONCE, type Placement } from './diff-editors';
import { type DiffTab, type DiffTabs, mayHold, type Shown } from './diff-tabs';
import { fileKey, type FileName, findFile } from '../../shared/file-key';
import { fromDiffUri } from './uris';

export interface FileTarget extends Placement {
  ref: TaskRef;
  file: RepoPath;
  pathBase64?: string | undefined;
}

/** Opens what the person asks to see, and notes which head that was. */
export class Diffs {
  private readonly lastHeads = new Map<string, CommitId>();

  constructor(
    private readonly app: App,
    private readonly editors: DiffEditors,
    readonly tabs: DiffTabs,
  ) {}

  async openFile(given: FileTarget | Uri): Promise<void> {
    const target = given instanceof Uri ? targetOf(given) : given;
    if (target === null) return;
    const { ref, file, pathBase64, line, side, preview, preserveFocus } = target;
    const name = { path: file, pathBase64 };
    const placement = { line, side, preview, preserveFocus };
    let list = await this.app.review.listOf(ref);
    if (findFile(list.files, name) === undefined || !hasLinesOf(list.scope, target)) {
      list = await this.app.review.lists.latest(list, WHOLE_BRANCH);
    }
    const change = findFile(list.files, name);
    if (change === undefined) await this.editors.openUnchanged(list, file, placement);
    else await this.openChange(list, change, placement);
  }

  async openChange(list: ChangeList, change: FileChange, placement: Placement = {}): Promise<void> {
    await this.editors.openFile(list, change, placement);
    this.noteOpened(list, [change]);
    this.app.review.noteDiffShown(list);
    await this.closeOutdated(list, (shown) => 'file' in shown && isOf(shown, change));
  }

  /** The multi-file diff of the task in the current scope, or of one folder of it. */
  async openChanges(ref: TaskRef, folder: RepoPath | null = null): Promise<void> {
    const list = await this.app.review.listOf(ref);
    const files = filesUnder(list, folder);
    if (files.length === 0) {
      const message = `${list.task} has no committed changes in this scope (${scopeName(list.scope)}).`;
      void window.showInformationMessage(notice(message));
      return;
    }
    const start = files.length > FILES_AT_ONCE ? await pickBatch(files) : 0;
    if (start !== undefined) await this.openBatch(list, folder, start);
  }

  /** The multi-file diff of what came after a head. Gives how many files that is, or null if cancelled. */
  async openRange(ref: TaskRef, range: Pick<Comparison, 'from' | 'to'>): Promise<number | null> {
    const comparison = { ...this.app.review.byCode(ref), ...range, scope: WHOLE_BRANCH };
    const files = inTreeOrder([...(await this.app.review.lists.between(comparison)).values()]);
    const start = files.length > FILES_AT_ONCE ? await pickBatch(files) : 0;
    if (start === undefined) return null;
    if (files.length > 0) {
      const name = `${comparison.task}: new since ${range.from.slice(0, 7)}, up to ${range.to.slice(0, 7)}`;
      await this.editors.openMany({ ...comparison, folder: null, start }, files, name);
      this.noteOpened(comparison, files.slice(start, start + FILES_AT_ONCE));
    }
    this.app.review.noteDiffShown(comparison);
    return files.length;
  }

  /** The commit at which this window last opened a file, if it has. */
  lastHeadOf(ref: TaskRef, file: RepoPath): CommitId | undefined {
    return this.lastHeads.get(placeKey(ref, file));
  }

  /** Whether the task has moved on. The diff of a turn is of the past anyway. */
  isOutdated({ project, task, scope, to }: Comparison): boolean {
    const tasks = this.app.projects.all.find(({ root }) => root === project)?.tasks;
    const head = tasks?.find(({ code }) => code === task)?.head ?? null;
    return scope.kind !== 'turn' && head !== null && head !== to;
  }

  /** Reopens the task's outdated tabs at its head. False if it has none. */
  async update(asked: TaskRef): Promise<boolean> {
    const ref = this.app.review.byCode(asked);
    const outdated = this.outdatedTabs(ref);
    // What was in front is opened last, and so is in front again.
    const rank = ({ tab }: DiffTab): number => (tab.isActive ? 1 + Number(tab.group.isActive) : 0);
    const plans = outdated
      .toSorted((one, other) => rank(one) - rank(other))
      .map(({ tab, shown }) => ({
        shown,
        placement: { viewColumn: tab.group.viewColumn, preview: tab.isPreview },
      }));
    const dropped: string[] = [];
    for (const { shown, placement } of plans) {
      const list = await this.app.review.lists.latest(ref, shown.scope);
      if (!('file' in shown)) {
        await this.openBatch(list, shown.folder, shown.start);
        continue;
      }
      const change = findFile(list.files, nameOf(shown));
      if (change === undefined) dropped.push(fileName(shown.file));
      else await this.openChange(list, change, placement);
      await this.closeOutdated(list, (each) => 'file' in each && each.file === shown.file);
    }
    if (dropped.length > 0) {
      const message = `No longer part of this change: ${dropped.join(', ')}.`;
      void window.showInformationMessage(notice(message));
    }
    return outdated.length > 0;
  }

  private async openBatch(list: ChangeList, folder: RepoPath | null, start: number): Promise<void> {
    const { project, task, scope, from, to } = list;
    const files = filesUnder(list, folder);
    if (files.length > 0) {
      const view = { project, task, scope, from, to, folder };
      const first = start < files.length ? start : 0;
      await this.editors.openMany({ ...view, start: first }, files);
      this.noteOpened(list, files.slice(first, first + FILES_AT_ONCE));
      this.app.review.noteDiffShown(list);
    }
    await this.closeOutdated(
      list,
      (shown) => 'folder' in shown && shown.folder === folder && shown.start === start,
    );
  }

  private noteOpened(comparison: Comparison, files: readonly FileChange[]): void {
    for (const { path } of files) this.lastHeads.set(placeKey(comparison, path), comparison.to);
  }

  private outdatedTabs(ref: TaskRef): DiffTab[] {
    return this.tabs.all.filter(({ shown }) => isSameTask(shown, ref) && this.isOutdated(shown));
  }

  private async closeOutdated(
    list: ChangeList,
    isReplaced: (shown: Shown) => boolean,
  ): Promise<void> {
    const unsent = this.app.comments?.documentsWithUnsentText ?? [];
    const replaced = this.outdatedTabs(list)
      .filter(({ shown }) => shown.to !== list.to && isReplaced(shown))
      .filter(({ shown }) => !unsent.some((document) => mayHold(shown, document)));
    if (replaced.length === 0) return;
    await window.tabGroups.close(
      replaced.map(({ tab }) => tab),
      true,
    );
  }
}

export function nameOf({ file, pathBase64 }: DiffDocument): FileName {
  return { path: file, pathBase64 };
}

function placeKey({ project, task }: TaskRef, file: RepoPath): string {
  return JSON.stringify([project, task, file]);
}

function isOf(document: DiffDocument, change: FileChange): boolean {
  return fileKey(nameOf(document)) === fileKey(change);
}

function targetOf(uri: Uri): FileTarget | null {
  const document = fromDiffUri(uri);
  if (document === null) return null;
  const { project, task, file, pathBase64 } = document;
  return { ref: { project, task }, file, pathBase64 };
}

/** A line is counted in the task's base or head, which not every scope shows. */
function hasLinesOf(scope: DiffScope, { line, side }: FileTarget): boolean {
  if (line === undefined) return true;
  return scope.kind !== 'turn' && (side !== 'old' || scope.kind !== 'since_review');
}

function filesUnder({ files }: ChangeList, folder: RepoPath | null): FileChange[] {
  return inTreeOrder(files.filter(({ path }) => folder === null || path.startsWith(`${folder}/`)));
}

async function pickBatch(files: readonly FileChange[]): Promise<number | undefined> {
  const items = Array.from({ length: Math.ceil(files.length / FILES_AT_ONCE) }, (_, index) => {
    const start = index * FILES_AT_ONCE;
    const batch = files.slice(start, start + FILES_AT_ONCE);
    const ends = [batch[0], batch.at(-1)].map((file) => fileName(file?.path ?? ''));
    return {
      start,
      label: `Files ${batchName(start, files.length)}`,
      description: lineCounts(batch),
      detail: label(ends.join(' … ')),
    };
  });
  const placeHolder = `${counted(files.length, 'file')} changed. Choose which to open together.`;
  return (await window.showQuickPick(items, { placeHolder, matchOnDetail: true }))?.start;
}
