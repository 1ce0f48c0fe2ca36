import { stripVTControlCharacters } from 'node:util';

const MAX_LINES = 6;
const MAX_LENGTH = 1000;

/** The end of what git printed, as one line without hints, control characters or credentials. */
export function explainOutput(output: string): string {
  const lines = stripVTControlCharacters(output)
    // A password may hold a slash that was never escaped.
    .replace(/(\w:\/\/)([^\s/:]*:\S*|[^\s/]*)@/g, '$1')
    .replace(/(\w:\/\/[^\s?']*)\?[^\s']*/g, '$1')
    .split(/[\r\n]+/)
    .filter((line) => !line.startsWith('hint:'))
    .map((line) =>
      line
        .replace(/^(fatal|error): /, '')
        .replace(/\p{Cc}/gu, ' ')
        .trim(),
    )
    .filter((line) => line !== '');
  const text = [...new Set(lines)].slice(-MAX_LINES).join('; ').slice(-MAX_LENGTH);
  return text.replace(/\.$/, '') || 'git gave no reason';
}
