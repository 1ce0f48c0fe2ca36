import type { Usage } from './turn';

export const COUNTERS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;
export type Counter = (typeof COUNTERS)[number];

/** Null if nothing was recorded. It is partial, and so a lower bound, if only some of it was. */
export interface Figure {
  tokens: number | null;
  isPartial: boolean;
}

export type TokenSums = Record<Counter | 'total', Figure>;

/** What can be added up: over `count` turns or requests, each counter's sum and how many had it. */
export type Tally = Record<'count' | 'reported' | Counter | `${Counter}Known`, number>;

export const EMPTY_TALLY: Tally = {
  count: 0,
  reported: 0,
  input: 0,
  inputKnown: 0,
  output: 0,
  outputKnown: 0,
  cacheRead: 0,
  cacheReadKnown: 0,
  cacheWrite: 0,
  cacheWriteKnown: 0,
};

export function tallyOf(usage: Usage | null): Tally {
  const tally = { ...EMPTY_TALLY, count: 1 };
  for (const counter of COUNTERS) {
    const tokens = usage?.[`${counter}Tokens`] ?? null;
    if (tokens === null) continue;
    tally[counter] = tokens;
    tally[`${counter}Known`] = 1;
    tally.reported = 1;
  }
  return tally;
}

export function addTallies(first: Tally, second: Tally): Tally {
  const sum = { ...EMPTY_TALLY };
  for (const field of Object.keys(sum) as (keyof Tally)[])
    sum[field] = first[field] + second[field];
  return sum;
}

export function figureOf(sum: number, known: number, of: number): Figure {
  return known === 0 ? { tokens: null, isPartial: false } : { tokens: sum, isPartial: known < of };
}

export function sumsOf(tally: Tally): TokenSums {
  const figure = (counter: Counter): Figure =>
    figureOf(tally[counter], tally[`${counter}Known`], tally.count);
  return {
    input: figure('input'),
    output: figure('output'),
    cacheRead: figure('cacheRead'),
    cacheWrite: figure('cacheWrite'),
    total: figureOf(
      COUNTERS.reduce((sum, counter) => sum + tally[counter], 0),
      COUNTERS.reduce((known, counter) => known + tally[`${counter}Known`], 0),
      tally.count * COUNTERS.length,
    ),
  };
}
