import type { HitKind } from '../../../shared/search-syntax';
import type { Match } from './judge';
import { isBoundary, type Occurrence } from './occurrences';

/** What someone chose to write down counts for more than what was said in passing. */
const KIND_WEIGHTS: Record<HitKind, number> = {
  task: 2,
  memory: 1.6,
  prompt: 1.3,
  raised: 1.2,
  journal: 1.2,
  comment: 1.2,
  commit: 1.1,
  conversation: 1,
  turn: 1,
};
const USUAL_CHARACTERS = 600;
/** Terms that begin this near to each other are likely to be one thought. */
const NEAR_CHARACTERS = 60;

export interface Rank {
  /** Of the terms that the text has only with mistakes. */
  typos: number;
  score: number;
  at: number;
}

/** BM25's account of frequency and length. A whole word counts for more than a part of one. */
export function rankOf({ text: { text, kind, at }, occurrences }: Match): Rank {
  const present = occurrences.filter((some) => some.length > 0);
  const damping = 1.2 * (0.5 + (0.5 * text.length) / USUAL_CHARACTERS);
  const weightOf = ({ start, end }: Occurrence): number =>
    (isBoundary(text, start) ? 1 : 0.3) * (isBoundary(text, end) ? 1 : 0.6);
  const words = sum(
    present.map((some) => {
      const frequency = sum(some.map(weightOf));
      return frequency / (frequency + damping);
    }),
  );
  const neighbours = present.filter((some, term) => areNear(some, present[term - 1] ?? [])).length;
  return {
    typos: sum(present.map((some) => Math.min(...some.map(({ typos }) => typos)))),
    score: KIND_WEIGHTS[kind] * words * (present.length + neighbours / 2),
    at,
  };
}

export function bestFirst(a: Rank, b: Rank): number {
  return a.typos - b.typos || b.score - a.score || b.at - a.at;
}

function areNear(some: readonly Occurrence[], others: readonly Occurrence[]): boolean {
  return some.some((a) => others.some((b) => Math.abs(a.start - b.start) <= NEAR_CHARACTERS));
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
