/** A word joiner, which shows as nothing. */
const GUARD = '\u2060';

/** Any one word after a slash, since each version of GitLab has new actions. A longer path is none. */
const ACTION = /^([ \t]*)(?=\/[^\s/]+(?!\S))/gm;
const GUARDED = new RegExp(`^([ \\t]*)${GUARD}(?=/)`, 'gm');

/**
 * GitLab runs a line such as `/merge` in a description, as the token's user. Code blocks are guarded
 * too, because its versions disagree on where one ends.
 */
export function disarmQuickActions(text: string): string {
  // GitLab would drop these itself, which could bring a slash to the start of a line.
  return text.replaceAll('\r', '').replaceAll('\0', '').replace(ACTION, `$1${GUARD}`);
}

/** A description as it was given, so that an unchanged one compares equal. */
export function withoutGuards(text: string): string {
  return text.replace(GUARDED, '$1');
}
