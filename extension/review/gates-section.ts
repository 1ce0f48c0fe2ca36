import { type Command, ThemeColor, ThemeIcon, TreeItemCollapsibleState } from 'vscode';
import { plainText } from '../../shared/plain-text';
import { contextValue } from '../sidebar/context-value';
import type { TaskRef } from '../task-ref';
import { themeIcon } from '../ui/theme-icon';
import { label } from '../ui/untrusted-text';
import { type Fix, type GateRow, gateRows, problemRow } from './gate-rows';
import type { Review } from './review';
import { LONGEST_TITLE, LONGEST_TOOLTIP, type Look, type Row } from './row';
import type { Snapshot } from './snapshot';

const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
const DETAILS_UNFOLDED = 3;

const COLORS: Partial<Record<GateRow['weight'], string>> = {
  gate: 'list.errorForeground',
  warning: 'list.warningForeground',
};

export function gatesRow(ref: TaskRef, gates: Review['gates'], snapshot: Snapshot): Row {
  const rows =
    gates === null
      ? []
      : 'gates' in gates
        ? gateRows(gates, snapshot)
        : [problemRow(gates, 'unknown')];
  const open = rows.filter(({ weight }) => weight === 'gate').length;
  const item: Look = { collapsibleState: rows.length === 0 ? None : Expanded };
  if (gates !== null && open === 0) {
    item.label = 'Ready to accept';
    item.iconPath = new ThemeIcon('pass', new ThemeColor('testing.iconPassed'));
  } else {
    item.label = 'Before you can accept';
    item.description = gates === null ? 'checking…' : String(open);
    item.iconPath = new ThemeIcon('checklist');
  }
  // VS Code keeps a row folded if it first came without children.
  const key = rows.length === 0 ? 'no gates' : 'gates';
  return { key, ref, item: () => item, children: () => rows.map((row) => gateRow(ref, row)) };
}

export function gateRow(ref: TaskRef, row: GateRow): Row {
  const { key, weight, icon, title, description, explanation, fix, guarded, details = [] } = row;
  const folding = details.length > DETAILS_UNFOLDED ? Collapsed : Expanded;
  const item = {
    label: label(title.slice(0, LONGEST_TITLE)),
    description: description && label(description),
    tooltip: plainText(explanation.slice(0, LONGEST_TOOLTIP)),
    accessibilityInformation: { label: label(`${title} ${description ?? ''}`) },
    iconPath: themeIcon({ id: icon, color: COLORS[weight] }),
    collapsibleState: details.length === 0 ? None : folding,
    command: fix === null ? undefined : commandOf(ref, fix),
    contextValue: guarded && contextValue('file', 'protected', guarded.decision ?? 'undecided'),
  };
  const children = (): Row[] => details.map((each) => gateRow(ref, each));
  return { key, ref, file: guarded?.path, item: () => item, children };
}

export function commandOf(ref: TaskRef, fix: Fix): Command {
  const run = (command: string, more: object = {}): Command => ({
    title: 'Go to the Fix',
    command,
    arguments: [{ ref, ...more }],
  });
  switch (fix.kind) {
    case 'file':
      return run('lazy.openFileDiff', { file: fix.file, line: fix.line });
    case 'raised':
      return run('lazy.decideRaised', { item: fix.item });
    case 'thread':
      return run('lazy.revealThread', { thread: fix.thread });
    case 'command':
      return run(fix.command);
    case 'remedy':
      return run('lazy.followGate', { problem: fix.problem });
  }
}
