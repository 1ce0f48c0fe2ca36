import { ThemeColor, ThemeIcon, TreeItemCollapsibleState } from 'vscode';
import { denialText, denialTitle } from '../../shared/audit-wording';
import type { Denial } from '../../shared/protocol/audit';
import type { TaskRef } from '../task-ref';
import { label } from '../ui/untrusted-text';
import type { Row } from './row';

/** What the proxy denied the task. A click opens lazy.toml, where it could be allowed. */
export function denialRows(ref: TaskRef, denials: readonly Denial[]): Row[] {
  if (denials.length === 0) return [];
  const open = { title: 'Open lazy.toml', command: 'lazy.openConfig', arguments: [ref.project] };
  const rowOf = (denial: Denial): Row => {
    const item = {
      label: label(denialTitle(denial)),
      description: denial.setting ?? undefined,
      tooltip: denialText(denial),
      iconPath: new ThemeIcon(denial.kind === 'egress' ? 'globe' : 'tools'),
      command: denial.setting === null ? undefined : open,
    };
    return { key: `${denial.kind} ${denial.subject}`, ref, item: () => item };
  };
  const item = {
    label: 'Denied',
    description: String(denials.length),
    iconPath: new ThemeIcon('shield', new ThemeColor('list.warningForeground')),
    collapsibleState: TreeItemCollapsibleState.Collapsed,
  };
  return [{ key: 'denials', ref, item: () => item, children: () => denials.map(rowOf) }];
}
