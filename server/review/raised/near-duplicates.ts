/** The share of their words that two texts must have in common. */
const LIKENESS = 0.6;
/** Bounds the work for one text when thousands of others use the same few words. */
const CANDIDATES_PER_WORD = 16;

const FILLER = new Set(
  'a an and are as at be by for from has have in is it its of on or that the this to was we with'.split(
    ' ',
  ),
);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/**
 * Gives each text the index of the first text in its group. A text is compared with a group's
 * first only, so that a chain of small differences cannot join unrelated texts.
 */
export function groupNearDuplicates(texts: readonly string[]): number[] {
  const wordSets = texts.map(wordsOf);
  const uses = new Map<string, number>();
  for (const words of wordSets) for (const word of words) uses.set(word, (uses.get(word) ?? 0) + 1);

  const groupOfWording = new Map<string, number>();
  const firstsByWord = new Map<string, number[]>();
  return wordSets.map((words, index) => {
    const rarestFirst = [...words].sort(
      (a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0) || (a < b ? -1 : 1),
    );
    const wording = rarestFirst.join(' ') || (texts[index] ?? '');
    const known = groupOfWording.get(wording);
    if (known !== undefined) return known;

    // Two texts that are alike enough must share one of these, so no other pair is compared.
    const telling = rarestFirst.slice(0, words.size - Math.ceil(LIKENESS * words.size) + 1);
    const candidates = new Set(
      telling.flatMap((word) => firstsByWord.get(word)?.slice(-CANDIDATES_PER_WORD) ?? []),
    );
    let best = { group: index, likeness: 0 };
    for (const group of candidates) {
      const likeness = likenessOf(words, wordSets[group] ?? new Set());
      if (likeness >= LIKENESS && likeness > best.likeness) best = { group, likeness };
    }
    if (best.group === index) {
      for (const word of telling) {
        const firsts = firstsByWord.get(word) ?? [];
        firsts.push(index);
        firstsByWord.set(word, firsts);
      }
    }
    groupOfWording.set(wording, best.group);
    return best.group;
  });
}

function wordsOf(text: string): Set<string> {
  const words = new Set<string>();
  const folded = text.normalize('NFKC').toLowerCase();
  for (const run of folded.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []) {
    if (run.length > 1 && UNSPACED.test(run)) {
      for (let at = 0; at + 1 < run.length; at += 1) words.add(run.slice(at, at + 2));
    } else if (!FILLER.has(run)) {
      words.add(run.length > 3 && run.endsWith('s') ? run.slice(0, -1) : run);
    }
  }
  return words;
}

function likenessOf(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared += 1;
  return shared / (a.size + b.size - shared);
}
