import { Disposable, StatusBarAlignment, ThemeColor, window } from 'vscode';
import type { Projects } from '../connection/projects';
import { markdown } from '../ui/untrusted-text';
import { heldSummary, statusSummary } from './status-summary';

export function registerStatusBar(projects: Projects): Disposable[] {
  const item = window.createStatusBarItem('lazy.status', StatusBarAlignment.Left);
  item.name = 'lazy';
  let shown = '';
  const update = (): void => {
    const summary = projects.all.length === 0 ? null : statusSummary(projects.all);
    // Setting it again would close its tooltip.
    if (JSON.stringify(summary) === shown) return;
    shown = JSON.stringify(summary);
    if (summary === null) return item.hide();
    const { command, argument } = summary;
    item.text = summary.text;
    item.tooltip = markdown(summary.tooltip);
    item.accessibilityInformation = { label: summary.spoken, role: 'button' };
    item.backgroundColor = summary.isDown
      ? new ThemeColor('statusBarItem.warningBackground')
      : undefined;
    item.command = { title: 'Open', command, arguments: argument ? [argument] : [] };
    item.show();
  };
  return [Disposable.from(item), projects.onDidChange(update), ...registerHeldItem(projects)];
}

/** Shows only while a limit holds a task back. */
function registerHeldItem(projects: Projects): Disposable[] {
  const item = window.createStatusBarItem('lazy.limits', StatusBarAlignment.Left);
  item.name = 'lazy: usage limits';
  item.tooltip = 'Show Usage Limits';
  item.command = 'lazy.showUsageLimits';
  let shown: string | null = null;
  const update = (): void => {
    const words = heldSummary(projects.all);
    if (words === shown) return;
    shown = words;
    if (words === null) return item.hide();
    item.text = `$(dashboard) ${words}`;
    item.accessibilityInformation = { label: `lazy, ${words}`, role: 'button' };
    item.show();
  };
  return [Disposable.from(item), projects.onDidChange(update)];
}
