import fc from 'fast-check';

export const SEEDED = { seed: 1, numRuns: 300 };

export const anyText = fc.string({ unit: 'grapheme', size: 'small' });

/** Text made mostly of a syntax's own signs, which reaches further into a parser than noise. */
export function textFrom(...signs: string[]) {
  const piece = fc.oneof({ arbitrary: fc.constantFrom(...signs), weight: 9 }, anyText);
  return fc.array(piece, { maxLength: 14, size: 'max' }).map((pieces) => pieces.join(''));
}

export const cuts = fc.array(fc.nat());

/** `whole` in pieces, as a stream might deliver it. */
export function cutUp<Whole extends string | Buffer>(whole: Whole, offsets: number[]): Whole[] {
  const ends = offsets.map((offset) => offset % (whole.length + 1)).sort((a, b) => a - b);
  return [...ends, whole.length].map((end, at) => whole.slice(ends[at - 1] ?? 0, end) as Whole);
}
