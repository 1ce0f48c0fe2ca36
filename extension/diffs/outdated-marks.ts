import { Disposable, StatusBarAlignment, ThemeColor, window } from 'vscode';
import type { Projects } from '../connection/projects';
import { setContext } from '../ui/set-context';
import type { Diffs } from './diffs';

/**
 * Says when a diff on screen is of an earlier head. It is never replaced unasked: the person may be
 * in the middle of a line or a comment, and would then accept something that they have not read.
 */
export function markOutdatedDiffs(projects: Projects, diffs: Diffs): Disposable[] {
  const item = window.createStatusBarItem('lazy.outdatedDiff', StatusBarAlignment.Left);
  item.name = 'lazy: Outdated Diff';
  item.text = '$(warning) Outdated Diff';
  item.backgroundColor = new ThemeColor('statusBarItem.warningBackground');
  item.command = 'lazy.updateDiffs';
  let heads = '';

  function show(): void {
    const shown = diffs.tabs.active?.shown;
    const isOutdated = shown !== undefined && diffs.isOutdated(shown);
    setContext('lazy.activeDiff', shown !== undefined);
    setContext('lazy.activeDiffOutdated', isOutdated);
    if (!isOutdated) return item.hide();
    item.tooltip = `${shown.task} has newer commits than this diff shows. Click to update it.`;
    item.accessibilityInformation = { label: item.tooltip, role: 'button' };
    item.show();
  }

  function followHeads(): void {
    const now = projects.all.flatMap(({ tasks }) => tasks.map(({ head }) => head)).join();
    if (now === heads) return;
    heads = now;
    show();
  }

  return [
    Disposable.from(item),
    projects.onDidChange(followHeads),
    window.tabGroups.onDidChangeTabs(show),
    window.tabGroups.onDidChangeTabGroups(show),
  ];
}
