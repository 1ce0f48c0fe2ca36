import { parse, TomlError } from 'smol-toml';
import type { TomlTable } from './key-path';

export interface SyntaxFault {
  line: number;
  /** The key on that line as it is written there, if there is one. */
  key: string | null;
  cause: string;
}

export interface ParsedToml {
  /** After a fault, what the other lines say. */
  document: TomlTable;
  fault: SyntaxFault | null;
}

const MOST_LINES_SKIPPED = 20;

/** Slips that the parser's own message does not explain, tried on the line that it stopped at. */
const SLIPS: [RegExp, string][] = [
  [/^(?:<{7}|={7}|>{7})(?: |$)/, 'this is a marker of an unresolved git conflict'],
  [/^\s*```/, 'this is a Markdown fence, left over from copying; remove it'],
  [
    /^[^"'#]*[“”„‘’«»]|^[^"]*"[^"]*[“”][^"]*$/,
    'it has curly quotes, and TOML needs straight ones (")',
  ],
  [
    /^[^"'#]*[\u00a0\u2000-\u200d\u202f\u3000\ufeff]|[\u00a0\u2000-\u200d\u202f\u3000]\s*(?:#.*)?$/,
    'it has a non-breaking or invisible space; type an ordinary one',
  ],
  [/^\s*(?:;|\/\/)/, 'a comment starts with #'],
  [/^\s*[\w.-]+\s*:/, 'a key and its value are joined by =, not by a colon'],
  [/^[^=]*=\s*(?:#.*)?$/, 'the value is missing'],
  [/^[^=]*=\s*(?:True|False|TRUE|FALSE|[Yy]es|[Nn]o|on|off)\s*(?:#.*)?$/, 'write true or false'],
  [/^[^=]*=\s*\d+,\d+\s*(?:#.*)?$/, 'a number has no commas; write 1.5 or 1500'],
  [
    /^[^=]*=\s*(?!(?:true|false)\b)(?:[A-Za-z/~.*]|[\d.]+ ?[A-Za-z])/,
    'text needs quotes around it, and a number has no unit',
  ],
  [
    /^[^=]*=\s*"(?:[^"\\]|\\["\\bfnrt])*\\[^"\\bfnrt]/,
    'a backslash between double quotes starts an escape; use single quotes',
  ],
];

export function parseToml(text: string): ParsedToml {
  const lines = text.split('\n');
  let fault: SyntaxFault | null = null;
  for (let skipped = 0; skipped <= MOST_LINES_SKIPPED; skipped++) {
    try {
      return { document: parse(lines.join('\n'), { integersAsBigInt: 'asNeeded' }), fault };
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // An unclosed list is noticed only after its end, which may be on blank lines.
      const index = lines.findLastIndex((line, at) => at < error.line && line.trim() !== '');
      fault ??= explain(error, lines[index] ?? '', index + 1);
      lines[index] = '';
    }
  }
  return { document: {}, fault };
}

function explain(error: TomlError, fullLine: string, line: number): SyntaxFault {
  const text = fullLine.slice(0, 500);
  // The rest of the parser's message quotes the file, which may hold a secret.
  const own = (error.message.split('\n')[0] ?? '').replace('Invalid TOML document: ', '');
  return {
    line,
    key: /^\s*([\w.-]+)\s*=/.exec(text)?.[1] ?? null,
    cause: SLIPS.find(([pattern]) => pattern.test(text))?.[1] ?? own,
  };
}
