import type { SearchIndex } from '../../store/search-index';
import { type Finder, foldCharacter } from './occurrences';
import type { Query, Term } from './query';

/** More than these rule out few more texts, and each costs a look-up. */
const TRIGRAMS_PER_WORD = 8;
/** A lean expression stops adding trigrams when, if unrelated, they would leave this share of texts. */
const LEAN_SHARE = 1e-6;
/** For all of a query's words of one or two characters together. */
const EXPANSIONS = 600;
/** FTS5's parser has a small stack. */
const DEEPEST = 8;
/** Stands for a word that is in no indexed text. It is made of noncharacters. */
const NOTHING = '"\ufffe\ufffe\ufffe"';

/**
 * A lean expression has only a word's rarest trigrams. The common ones have long lists to read, and
 * seldom rule out anything more.
 */
export type Thoroughness = 'lean' | 'full';

/**
 * Writes FTS5 expressions that every match satisfies, and most other texts do not. Null stands for
 * one that rules nothing out.
 */
export class IndexExpressions {
  private readonly words = new Map<string, string | null>();
  private expansionsLeft = EXPANSIONS;

  constructor(
    private readonly index: Pick<SearchIndex, 'trigramsFrom' | 'shareOf'>,
    private readonly finderOf: (term: Term) => Finder,
    private readonly thoroughness: Thoroughness,
  ) {}

  of(query: Query, depth = 0): string | null {
    if (query.is === 'term') {
      return anyOf(this.finderOf(query).clues.map((words) => this.ofWords(words)));
    }
    if (!('parts' in query) || depth === DEEPEST) return null;
    const parts = query.parts.map((part) => this.of(part, depth + 1));
    return query.is === 'and' ? allOf(parts) : anyOf(parts);
  }

  private ofWords(words: readonly string[]): string | null {
    const long = words.filter((word) => Array.from(word).length >= 3);
    if (long.length === 0) return allOf(words.map((word) => this.ofShortWord(word)));
    const trigrams = [...new Set(long.flatMap(trigramsOf))].map(quoted);
    return allOf(this.thoroughness === 'lean' ? this.rarestOf(trigrams) : trigrams);
  }

  private rarestOf(trigrams: readonly string[]): readonly string[] {
    if (trigrams.length <= 2) return trigrams;
    const rarestFirst = trigrams
      .map((trigram) => ({ trigram, share: this.index.shareOf(trigram) }))
      .sort((a, b) => a.share - b.share);
    const chosen: string[] = [];
    let left = 1;
    for (const { trigram, share } of rarestFirst) {
      chosen.push(trigram);
      left *= share;
      if (left <= LEAN_SHARE) break;
    }
    return chosen;
  }

  /** It is the start of some trigram wherever it occurs. */
  private ofShortWord(word: string): string | null {
    // Nearly every text has it.
    if (/^[a-z\d]$/i.test(word)) return null;
    if (!this.words.has(word)) {
      // The index leaves the capitals of a few rare scripts as they are.
      const forms = new Set([Array.from(word, foldCharacter).join(''), word]);
      const found = [...forms].map((form) => this.index.trigramsFrom(form, this.expansionsLeft));
      const trigrams = found.flatMap((each) => each ?? []);
      const isTooCommon = found.includes(null);
      this.expansionsLeft = isTooCommon ? 0 : Math.max(0, this.expansionsLeft - trigrams.length);
      this.words.set(word, isTooCommon ? null : (anyOf(trigrams.map(quoted)) ?? NOTHING));
    }
    return this.words.get(word) ?? null;
  }
}

/** Spread over the word, from its first to its last. */
function trigramsOf(word: string): string[] {
  const characters = Array.from(word);
  const last = characters.length - 3;
  return Array.from({ length: TRIGRAMS_PER_WORD }, (_, step) => {
    const start = Math.round((step * last) / (TRIGRAMS_PER_WORD - 1));
    return characters.slice(start, start + 3).join('');
  });
}

function quoted(trigram: string): string {
  return `"${trigram.replaceAll('"', '""')}"`;
}

function allOf(parts: readonly (string | null)[]): string | null {
  const known = new Set(parts.filter((part) => part !== null));
  return known.size === 0 ? null : `(${[...known].join(' AND ')})`;
}

function anyOf(parts: readonly (string | null)[]): string | null {
  if (parts.length === 0 || parts.includes(null)) return null;
  return `(${[...new Set(parts)].join(' OR ')})`;
}
