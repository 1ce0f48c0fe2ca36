/** The share of their words that two texts must have in common. */
const LIKENESS = 0.6;
/** These bound the work for one text when thousands of others use the same few words. */
const CANDIDATES_PER_WORD = 16;
const CANDIDATES_PER_TEXT = 64;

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
  const { wordLists, vocabulary } = rankWords(texts);
  const groupOfWording = new Map<string, number>();
  const firstsByWord = Array.from({ length: vocabulary }, (): number[] => []);
  const lastUsedBy = new Int32Array(vocabulary).fill(-1);

  return wordLists.map((words, index) => {
    const wording = words.join() || `"${texts[index] ?? ''}`;
    const known = groupOfWording.get(wording);
    if (known !== undefined) return known;
    for (const word of words) lastUsedBy[word] = index;

    // Two texts that are alike enough must share one of these, so no other pair is compared.
    const telling = words.subarray(0, words.length - Math.ceil(LIKENESS * words.length) + 1);
    let best = { group: index, likeness: 0 };
    let compared = 0;
    for (const word of telling) {
      const candidates = firstsByWord[word]?.slice(-CANDIDATES_PER_WORD) ?? [];
      for (const group of candidates) {
        const theirs = wordLists[group] ?? words;
        let shared = 0;
        for (const other of theirs) if (lastUsedBy[other] === index) shared += 1;
        const likeness = shared / (words.length + theirs.length - shared);
        if (likeness >= LIKENESS && likeness > best.likeness) best = { group, likeness };
      }
      compared += candidates.length;
      if (compared >= CANDIDATES_PER_TEXT) break;
    }
    if (best.group === index) for (const word of telling) firstsByWord[word]?.push(index);
    groupOfWording.set(wording, best.group);
    return best.group;
  });
}

/** Each text's words as numbers, the rarest first, since those are much quicker to compare. */
function rankWords(texts: readonly string[]): { wordLists: Int32Array[]; vocabulary: number } {
  const entries = new Map<string, { uses: number; rank: number }>();
  const lists = texts.map((text) =>
    [...wordsOf(text)].map((word) => {
      let entry = entries.get(word);
      if (entry === undefined) entries.set(word, (entry = { uses: 0, rank: 0 }));
      entry.uses += 1;
      return entry;
    }),
  );
  const rarestFirst = [...entries.values()].sort((a, b) => a.uses - b.uses);
  for (const [rank, entry] of rarestFirst.entries()) entry.rank = rank;
  const wordLists = lists.map((list) => new Int32Array(list.map(({ rank }) => rank)).sort());
  return { wordLists, vocabulary: entries.size };
}

function wordsOf(text: string): Set<string> {
  const words = new Set<string>();
  const folded = text.normalize('NFKC').toLowerCase();
  const hasUnspaced = UNSPACED.test(folded);
  for (const run of folded.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []) {
    if (hasUnspaced && run.length > 1 && UNSPACED.test(run)) {
      for (let at = 0; at + 1 < run.length; at += 1) words.add(run.slice(at, at + 2));
    } else if (!FILLER.has(run)) {
      words.add(run.length > 3 && run.endsWith('s') ? run.slice(0, -1) : run);
    }
  }
  return words;
}
