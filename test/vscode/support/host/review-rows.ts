// Reads the Under Review view as VS Code does. This runs in the extension host.
import { commands, TreeItemCheckboxState } from 'vscode';
import type { App } from '../../../../extension/app';
import type { PlacedRow } from '../../../../extension/review/review-view';
import { until } from './fixture';

export type ShownRow = ReturnType<typeof shown>;

/** Every row below `parent`, folded or not, from top to bottom. */
export function reviewRows(app: App, parent?: PlacedRow, depth = 0): ShownRow[] {
  return app
    .reviewView!.getChildren(parent)
    .flatMap((row) => [shown(app, row, depth), ...reviewRows(app, row, depth + 1)]);
}

/** Waits for the last row with this label, as a protected file is among the gates too. */
export function reviewRow(app: App, label: string | RegExp) {
  const matches = (row: ShownRow) =>
    typeof label === 'string' ? row.label === label : label.test(row.label);
  return until(() => {
    const rows = reviewRows(app);
    const found = rows.findLast(matches);
    if (found === undefined) throw new Error(rows.map(({ line }) => line).join('\n'));
    return found;
  }, `the row ${label}`);
}

/** The rows below one of the view's own, a line each. */
export function outline(app: App, key: 'files' | 'gates' | 'regions') {
  const parent = app.reviewView!.getChildren().find((row) => row.key === key);
  return parent === undefined ? [] : reviewRows(app, parent).map(({ line }) => line);
}

function shown(app: App, row: PlacedRow, depth: number) {
  const item = app.reviewView!.getTreeItem(row);
  const { checkboxState: box, command } = item;
  const label = String(item.label);
  const description = typeof item.description === 'string' ? item.description : '';
  const isTicked = typeof box === 'object' && box.state === TreeItemCheckboxState.Checked;
  const tick = box === undefined ? '' : isTicked ? '[x] ' : '[ ] ';
  return {
    ...{ row, item, label, description },
    line: `${'  '.repeat(depth)}${tick}${label}${description && ` | ${description}`}`,
    click: () => commands.executeCommand(command!.command, ...(command!.arguments ?? [])),
  };
}
