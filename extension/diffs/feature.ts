import { window, workspace } from 'vscode';
import { URI_SCHEME } from '../../shared/diff-document';
import type { RepoPath } from '../../shared/ids';
import type { Feature } from '../app';
import { chooseTask, type TaskArgument } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { ChangeDecorations } from './decorations';
import { DiffEditors } from './diff-editors';
import { Diffs } from './diffs';
import { FileContents } from './file-contents';
import { DiffFileSystem } from './file-system';
import { navigationCommands } from './navigation';
import { markOutdatedDiffs } from './outdated-marks';

export const diffsFeature: Feature = (app) => {
  const { projects, review, diffTabs: tabs } = app;
  const contents = new FileContents(projects, review.lists);
  const diffs = new Diffs(app, new DiffEditors(contents, tabs), tabs);
  app.diffs = diffs;
  const fileSystem = new DiffFileSystem(projects, contents);

  async function openChanges(given?: TaskArgument & { folder?: RepoPath }): Promise<void> {
    const ref = await chooseTask(app, given ?? review.current ?? undefined);
    if (ref !== null) await diffs.openChanges(ref, given?.folder);
  }

  /** With no diff open, the way to see the new head is to open its changes. */
  async function updateDiffs(given: TaskArgument): Promise<void> {
    const named = given && 'ref' in given ? given.ref : undefined;
    const ref = await chooseTask(app, named ?? tabs.active?.shown ?? review.current ?? undefined);
    if (ref !== null && !(await diffs.update(ref))) await diffs.openChanges(ref);
  }

  return [
    fileSystem,
    workspace.registerFileSystemProvider(URI_SCHEME, fileSystem, {
      isCaseSensitive: true,
      isReadonly: true,
    }),
    window.registerFileDecorationProvider(new ChangeDecorations(review.lists)),
    ...markOutdatedDiffs(projects, diffs),
    ...navigationCommands(app, diffs),
    registerCommand('lazy.openFileDiff', diffs.openFile.bind(diffs)),
    registerCommand('lazy.openChanges', openChanges),
    registerCommand('lazy.updateDiffs', updateDiffs),
  ];
};
