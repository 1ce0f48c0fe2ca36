import { Refusal } from './refusal';

export const TAGS_PER_TASK = 50;

const TAG = /^(?=.{1,63}$)[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}._/-]*[\p{L}\p{M}\p{N}])?$/u;

/** The stored forms, each once. `#Bug` and `bug` are the same tag, as they are in a search. */
export function tagsFrom(names: readonly string[]): string[] {
  return [...new Set(names.map(tagFrom))];
}

function tagFrom(name: string): string {
  const tag = name.trim().replace(/^#/, '').toLowerCase().normalize('NFC');
  if (TAG.test(tag)) return tag;
  throw new Refusal('invalid_tag', `${JSON.stringify(name)} is not a tag.`, {
    next: 'Use 1 to 63 letters and digits, with only - _ . or / between them.',
  });
}
