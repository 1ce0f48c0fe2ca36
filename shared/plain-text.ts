/* oxlint-disable no-control-regex -- finding control characters is this file's job */
const ESCAPE_SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Untrusted text without anything that could drive a terminal or reorder what it shows. */
export function plainText(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '').replace(CONTROL, '');
}

export function oneLine(text: string): string {
  return plainText(text).replace(/\s+/g, ' ').trim();
}

/** Like `plainText`, but shows each such character as an escape, since a reviewer must see it. */
export function revealControls(text: string): string {
  return text.replace(
    CONTROL,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** An agent chooses file names, and one line has to stay one line. */
export function fileName(path: string): string {
  return revealControls(path).replaceAll('\n', '\\n').replaceAll('\t', '\\t');
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** At most `length` characters, with a mark where more followed. */
export function cutTo(text: string, length: number): string {
  if (text.length <= length) return text;
  // Half of a surrogate pair is more than some JSON parsers take.
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
