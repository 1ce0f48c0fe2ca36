import { oneLine } from './plain-text';

const SUMMARY_CHARACTERS = 200;

/** The start of the first line that says something. */
export function summaryOf(text: string): string {
  const line = oneLine(/\S.{0,1000}/.exec(text)?.[0] ?? '').replace(/^#+ /, '');
  const characters = Array.from(line);
  return characters.length > SUMMARY_CHARACTERS
    ? `${characters.slice(0, SUMMARY_CHARACTERS - 1).join('')}…`
    : line;
}
