import { oneLine } from '../../../shared/plain-text';
import { type Colour, paint } from './style';

export type Cell = string | { text: string; colour: Colour; indent?: number };

const GAP = '  ';
const NARROWEST_LAST_COLUMN = 20;

/**
 * Aligned columns. In a narrow terminal the `optional` ones go, first to last, and the last one is
 * cut to fit. Cells may hold untrusted text.
 */
export async function renderTable(
  headings: string[],
  rows: Cell[][],
  optional: string[] = [],
): Promise<string> {
  const headingRow = headings.map((text): Cell => ({ text, colour: 'dim' }));
  const cells = [...(headings.length > 0 ? [headingRow] : []), ...rows].map((row) =>
    row.map((cell) =>
      typeof cell === 'string'
        ? { text: oneLine(cell), colour: null }
        : { text: ' '.repeat(cell.indent ?? 0) + oneLine(cell.text), colour: cell.colour },
    ),
  );
  // Measuring wide characters loads Unicode tables, which would slow every plain listing.
  const isAscii = cells.every((row) => row.every(({ text }) => /^[ -~]*$/.test(text)));
  const widthOf = isAscii ? (text: string) => text.length : (await import('string-width')).default;

  const widths = (cells[0] ?? [])
    .slice(0, -1)
    .map((_, column) =>
      cells.reduce((most, row) => Math.max(most, widthOf(row[column]?.text ?? '')), 0),
    );
  const used = widths.reduce((sum, width) => sum + width + GAP.length, 0);
  const left = process.stdout.isTTY ? (process.stdout.columns || 80) - used : Infinity;
  const dropped = headings.indexOf(optional[0] ?? '');
  if (left < NARROWEST_LAST_COLUMN && dropped !== -1) {
    const kept = rows.map((row) => row.toSpliced(dropped, 1));
    return renderTable(headings.toSpliced(dropped, 1), kept, optional.slice(1));
  }
  const room = Math.max(left, NARROWEST_LAST_COLUMN);

  const lines = cells.map((row) =>
    row.map(({ text, colour }, column) => {
      const width = widths[column];
      const shown = width === undefined ? cut(text, room, widthOf) : text;
      const padding = width === undefined ? '' : ' '.repeat(width - widthOf(text));
      return (colour === null ? shown : paint(colour, shown)) + padding;
    }),
  );
  return lines.map((line) => line.join(GAP).trimEnd()).join('\n');
}

function cut(text: string, room: number, widthOf: (text: string) => number): string {
  if (widthOf(text) <= room) return text;
  const characters = Array.from(text).slice(0, room - 1);
  while (widthOf(characters.join('')) >= room) characters.pop();
  return `${characters.join('')}…`;
}
