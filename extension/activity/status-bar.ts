import { Disposable, StatusBarAlignment, ThemeColor, window } from 'vscode';
import type { Projects } from '../connection/projects';
import { markdown } from '../ui/untrusted-text';
import { statusSummary } from './status-summary';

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
  return [Disposable.from(item), projects.onDidChange(update)];
}
