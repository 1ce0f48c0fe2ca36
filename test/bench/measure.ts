import type { BenchRun } from './bench-run';

/** One file in measures/, and one line in main.ts. */
export interface Measure {
  /** What the filter on the command line is matched against. */
  name: string;
  take(run: BenchRun): Promise<Row[]>;
}

export interface Row {
  name: string;
  unit: 'ms' | 'MB';
  floor: number;
  measured: number;
  /** A multiple of the floor, or an amount in the row's unit. */
  budget: { ratio: number } | { amount: number };
}

export function isMet({ floor, measured, budget }: Row) {
  return measured <= ('ratio' in budget ? budget.ratio * floor : budget.amount);
}
