import { LIMITS } from '../../../shared/limits';
import { counted } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { filterOf } from './filters';
import type { Query } from './query';
import { invalidQuery, type Token, tokensOf } from './tokens';

/** Spans of time reach back from `now`. */
export function parseQuery(text: string, now: number): Query {
  const limit = LIMITS.queryCharacters;
  if (text.length > 2 * limit || Array.from(text).length > limit) {
    const message = `The query is over the limit of ${counted(limit, 'character')}.`;
    throw new Refusal('query_too_long', message, { next: 'Search for a few of its words.' });
  }
  const tokens = tokensOf(text);
  const [first] = tokens;
  if (first === undefined) {
    const place = { text: '', start: 0, end: 0 };
    throw invalidQuery(place, 'The query is empty.', 'Give a word, a "phrase" or a filter.');
  }
  return new Parser(tokens, first, now).whole();
}

class Parser {
  private position = 0;
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    /** The token that was taken last, which is the one to blame when nothing follows. */
    private last: Token,
    private readonly now: number,
  ) {}

  whole(): Query {
    const query = this.alternatives();
    if (this.next !== undefined) throw unopened(this.next);
    return query;
  }

  private get next(): Token | undefined {
    return this.tokens[this.position];
  }

  private take(is: Token['is']): boolean {
    if (this.next?.is !== is) return false;
    this.last = this.next;
    this.position++;
    return true;
  }

  private alternatives(): Query {
    const first = this.conjunction();
    const parts = [first];
    while (this.take('OR')) parts.push(this.conjunction());
    return parts.length === 1 ? first : { is: 'or', parts };
  }

  private conjunction(): Query {
    const first = this.negation();
    const parts = [first];
    while (this.next !== undefined && this.next.is !== 'OR' && this.next.is !== ')') {
      this.take('AND');
      parts.push(this.negation());
    }
    return parts.length === 1 ? first : { is: 'and', parts };
  }

  private negation(): Query {
    let isNegated = false;
    while (this.take('NOT')) isNegated = !isNegated;
    const part = this.operand();
    return isNegated ? { is: 'not', part } : part;
  }

  private operand(): Query {
    const token = this.next;
    if (token === undefined || (token.is !== '(' && !('value' in token))) throw this.missing();
    this.take(token.is);
    if (token.is === 'filter') return filterOf(token, this.now);
    if (!('value' in token)) return this.group(token);
    if (token.value === '') {
      throw invalidQuery(token.place, 'This phrase is empty.', 'Put words in it, or remove it.');
    }
    return { is: 'term', text: token.value, isQuoted: token.is === 'phrase' };
  }

  private group(opening: Token): Query {
    if (++this.depth > LIMITS.queryNesting) {
      throw invalidQuery(
        opening.place,
        `The parentheses go past the limit of ${LIMITS.queryNesting} levels.`,
        'Nest them less deeply.',
      );
    }
    const query = this.alternatives();
    if (!this.take(')')) throw unclosed(opening);
    this.depth--;
    return query;
  }

  private missing(): Refusal {
    const { last, next } = this;
    if (this.position > 0 && last.is !== '(') return lonely(last, 'after');
    if (next === undefined) return unclosed(last);
    if (next.is !== ')') return lonely(next, 'before');
    if (this.position === 0) return unopened(next);
    const place = { ...last.place, end: next.place.end };
    return invalidQuery(place, 'These parentheses are empty.', `Put words in them, ${OR_QUOTE}`);
  }
}

const OR_QUOTE = 'or use quotation marks to look for this as text.';

function lonely({ is, place }: Token, side: 'before' | 'after'): Refusal {
  const next = `Add a word, a phrase or a filter, ${OR_QUOTE}`;
  return invalidQuery(place, `${is} has nothing to look for ${side} it.`, next);
}

function unclosed({ place }: Token): Refusal {
  return invalidQuery(place, 'This parenthesis is never closed.', `Close it, ${OR_QUOTE}`);
}

function unopened({ place }: Token): Refusal {
  return invalidQuery(place, 'This parenthesis closes nothing.', `Remove it, ${OR_QUOTE}`);
}
