import { plainText } from './plain-text';
import type { Place } from './refusal';

const CONTEXT = 30;
const WIDE =
  /[\p{scx=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u30fc\uff01-\uff60]/u;

/** For a fixed-width font: a line of the text around the place, and a line of carets under it. */
export function markedPlace({ text, start, end }: Place): string[] {
  if (text === '') return [];
  const before = Array.from(plainText(text.slice(0, start)));
  const lead = `${before.length > CONTEXT ? '…' : ''}${before.slice(-CONTEXT).join('')}`;
  const marked = shortened(text.slice(start, end));
  return [
    `${lead}${marked}${shortened(text.slice(end))}`,
    `${' '.repeat(widthOf(lead))}${'^'.repeat(Math.max(1, widthOf(marked)))}`,
  ];
}

function shortened(text: string): string {
  const characters = Array.from(plainText(text));
  return `${characters.slice(0, CONTEXT).join('')}${characters.length > CONTEXT ? '…' : ''}`;
}

function widthOf(text: string): number {
  const spacing = Array.from(text.replace(/\p{M}/gu, ''));
  return spacing.length + spacing.filter((character) => WIDE.test(character)).length;
}
