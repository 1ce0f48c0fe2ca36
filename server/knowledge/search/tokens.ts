import { type Place, Refusal } from '../../../shared/refusal';

export const FIELDS = ['task', 'goal', 'status', 'tag', 'in', 'has', 'created', 'updated'] as const;
export type Field = (typeof FIELDS)[number];

export type Token = { place: Place } & (
  | { is: '(' | ')' | 'AND' | 'OR' | 'NOT' }
  | { is: 'word' | 'phrase'; value: string }
  | { is: 'filter'; field: Field; value: string }
);

const SYMBOL = /[()]|(?:AND|OR|NOT)(?=[\s()"]|$)/y;
const FIELD = new RegExp(`(?:${FIELDS.join('|')}):(?!:)|#(?=[\\p{L}\\p{N}])`, 'iuy');

export function tokensOf(query: string): Token[] {
  // One for one, so that places stay true.
  const text = query.replace(/[\s\p{Cc}]/gu, ' ');
  const tokens: Token[] = [];
  for (let start = 0; start < text.length;) {
    const token = text[start] === ' ' ? null : tokenAt(text, start);
    if (token !== null) tokens.push(token);
    start = token?.place.end ?? start + 1;
  }
  return tokens;
}

export function invalidQuery(place: Place, message: string, next: string): Refusal {
  return new Refusal('invalid_query', message, { next, place });
}

function tokenAt(text: string, start: number): Token {
  const symbol = matchAt(SYMBOL, text, start) as '(' | ')' | 'AND' | 'OR' | 'NOT' | undefined;
  if (symbol !== undefined)
    return { is: symbol, place: { text, start, end: start + symbol.length } };

  const prefix = matchAt(FIELD, text, start) ?? '';
  const field = prefix === '#' ? 'tag' : FIELDS.find((name) => `${name}:` === prefix.toLowerCase());
  const from = field === undefined ? start : start + prefix.length;
  const isQuoted = text[from] === '"';
  const { value, end } = isQuoted ? phraseAt(text, from) : wordAt(text, from);
  const place = { text, start, end };
  if (field !== undefined) return { is: 'filter', field, value, place };
  return { is: isQuoted ? 'phrase' : 'word', value, place };
}

function matchAt(pattern: RegExp, text: string, start: number): string | undefined {
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0];
}

/** Parentheses that open inside a word belong to it, so `parse(text)` needs no quotes. */
function wordAt(text: string, start: number): { value: string; end: number } {
  let end = start;
  for (let open = 0; end < text.length && text[end] !== ' '; end++) {
    if (text[end] === '(') open++;
    if (text[end] === ')' && --open < 0) break;
  }
  return { value: text.slice(start, end), end };
}

function phraseAt(text: string, start: number): { value: string; end: number } {
  const quoted = matchAt(/"(?:[^"\\]|\\.)*"/y, text, start);
  if (quoted === undefined) {
    throw invalidQuery(
      { text, start, end: text.length },
      'This quotation mark is never closed.',
      'End the phrase with another. Inside a phrase, write \\" for a quotation mark and \\\\ for a backslash.',
    );
  }
  const value = quoted.slice(1, -1).replace(/\\(["\\])/g, '$1');
  return { value: value.replace(/ +/g, ' ').trim(), end: start + quoted.length };
}
