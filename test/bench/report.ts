import { isMet, type Row } from './measure';

const HEADINGS = ['Measure', 'Floor', 'lazy', 'Ratio', 'Budget', 'Result'];

/** A Markdown table, so that it can go into docs/performance.md as it is. */
export function renderReport(rows: Row[]) {
  const body = rows.map(cellsOf);
  const widths = HEADINGS.map((heading, column) =>
    Math.max(heading.length, ...body.map((cells) => cells[column].length)),
  );
  return [HEADINGS, widths.map((width) => '-'.repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}

function cellsOf(row: Row) {
  const { name, unit, floor, measured, budget } = row;
  const digits = floor > 0 && floor < 3 ? 2 : 0;
  return [
    name,
    ...[floor, measured].map((figure) => `${figure.toFixed(digits)} ${unit}`),
    floor > 0 ? `${(measured / floor).toFixed(2)}×` : '-',
    'ratio' in budget ? `${budget.ratio}×` : `${budget.amount} ${unit}`,
    isMet(row) ? 'met' : 'missed',
  ];
}
