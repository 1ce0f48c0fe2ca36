import type { Row } from './row';

interface Placed {
  row: Row;
  parent: string | null;
  /** Equal for rows that look and act alike. */
  look: string;
}

/** A tree of rows, to look one up by its id and to tell what differs from an earlier tree. */
export class RowIndex {
  private readonly placed = new Map<string, Placed>();

  constructor(readonly roots: readonly Row[]) {
    this.add(roots, null);
  }

  row(id: string): Row | undefined {
    return this.placed.get(id)?.row;
  }

  parentOf(id: string): string | null {
    return this.placed.get(id)?.parent ?? null;
  }

  /** The ids to draw again, or `all` if a row has come, gone or moved. */
  changesSince(earlier: RowIndex): string[] | 'all' {
    const before = [...earlier.placed];
    const now = [...this.placed];
    const isSameShape =
      now.length === before.length &&
      now.every(
        ([id, { parent }], at) => before[at]?.[0] === id && earlier.parentOf(id) === parent,
      );
    if (!isSameShape) return 'all';
    return now.filter(([id, { look }]) => earlier.placed.get(id)?.look !== look).map(([id]) => id);
  }

  /** The rows that were there before, and have since come to ask to be open. */
  openedSince(earlier: RowIndex): string[] {
    const isOpen = (row: Row): boolean => row.isExpanded === true && Boolean(row.children?.length);
    return [...this.placed.values()].flatMap(({ row }) => {
      const before = earlier.row(row.id);
      return before !== undefined && !isOpen(before) && isOpen(row) ? [row.id] : [];
    });
  }

  private add(rows: readonly Row[], parent: string | null): void {
    for (const row of rows) {
      const { children = [], ...own } = row;
      this.placed.set(row.id, { row, parent, look: JSON.stringify(own) });
      this.add(children, row.id);
    }
  }
}
