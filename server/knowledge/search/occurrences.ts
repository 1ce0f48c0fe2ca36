export interface Occurrence {
  start: number;
  end: number;
  /** How many typing mistakes lie between it and what was looked for. */
  typos: number;
}

/** Finds one term, from a text's start and as far as it is asked to. */
export interface Finder {
  /** Every text in which it finds something has all the words of one of these. */
  clues: string[][];
  find(text: string): Iterable<Occurrence>;
}

export function exactFinder(term: string): Finder {
  const pattern = patternOf(term, 'g');
  return {
    clues: [term.split(' ')],
    *find(text) {
      for (const { index, 0: found } of text.matchAll(pattern)) {
        yield { start: index, end: index + found.length, typos: 0 };
      }
    },
  };
}

/** Matches `term` in any case, and a space in it as any white space. */
export function patternOf(term: string, flags = ''): RegExp {
  const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replaceAll(' ', '\\s+');
  return new RegExp(literal, `iu${flags}`);
}

/** One form for all the cases of a character, such as σ for Σ, σ and ς. */
export function foldCharacter(character: string): string {
  const folded = [character.toUpperCase().toLowerCase(), character.toLowerCase()].find(
    // The dotless ı has I for its capital, but is not an i.
    (form) => form.length === character.length && character !== 'ı',
  );
  return folded ?? character;
}

const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}]/u;

/** Whether a word, or a part of an identifier, may begin or end at `index`. */
export function isBoundary(text: string, index: number): boolean {
  const pair = [text.charAt(index - 1), text.charAt(index)];
  if (pair.some((side) => !WORD_CHARACTER.test(side) || UNSPACED.test(side))) return true;
  return /^[\p{Ll}\p{N}]\p{Lu}$/u.test(pair.join(''));
}
