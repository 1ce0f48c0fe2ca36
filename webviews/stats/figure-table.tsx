import type { ComponentChildren, JSX } from 'preact';
import { NOT_RECORDED } from '../../shared/stats-wording';

interface Props {
  label: string;
  headings: string[];
  /** A row's first cell names it. */
  rows: ComponentChildren[][];
  /** How many columns hold words. Those after them hold numbers. */
  wordColumns?: number;
}

/** Where it is too wide it scrolls sideways, by keyboard too. */
export function FigureTable({ label, headings, rows, wordColumns = 1 }: Props): JSX.Element {
  const classOf = (column: number, cell: ComponentChildren): string =>
    `${column < wordColumns ? '' : 'number'} ${cell === NOT_RECORDED ? 'muted' : ''}`;
  return (
    <div class="stat-table" role="group" aria-label={label} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {headings.map((heading, column) => (
              <th key={heading} scope="col" class={classOf(column, heading)}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={row}>
              <th scope="row">{name}</th>
              {cells.map((cell, index) => (
                <td key={index} class={classOf(index + 1, cell)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
