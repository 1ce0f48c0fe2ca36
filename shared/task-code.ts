const MAX_LENGTH = 63;
const DERIVED_LENGTH = 32;

/** Latin letters that Unicode does not take apart into a plain one and a mark. */
const SPELLED_OUT: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
};

export function isTaskCode(text: string): boolean {
  return text.length <= MAX_LENGTH && /^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?$/.test(text);
}

/** A readable code from any text. A text with no Latin letter or digit gives `task`. */
export function codeFrom(text: string): string {
  const words =
    text
      .normalize('NFKD')
      .replace(/\p{M}|['’]/gu, '')
      .toLowerCase()
      .replace(/[ßæœøłđðþı]/g, (letter) => SPELLED_OUT[letter] ?? letter)
      .match(/[a-z0-9]+/g) ?? [];
  let code = words[0]?.slice(0, DERIVED_LENGTH) ?? 'task';
  for (const word of words.slice(1)) {
    if (code.length + 1 + word.length > DERIVED_LENGTH) break;
    code += `-${word}`;
  }
  return code;
}

/** The first of `code`, `code-2`, `code-3`… that is free. */
export function firstFreeCode(code: string, isTaken: (code: string) => boolean): string {
  let candidate = code;
  for (let number = 2; isTaken(candidate); number += 1) {
    const suffix = `-${number}`;
    candidate = code.slice(0, MAX_LENGTH - suffix.length) + suffix;
  }
  return candidate;
}

/** `code-profile`. If that is too long, the end of `code` goes, since the profile tells them apart. */
export function attemptCode(code: string, profile: string): string {
  const suffix = codeFrom(profile);
  // Leaves room for the number that a profile gets when it is named again.
  const room = MAX_LENGTH - '-10'.length - suffix.length - 1;
  return `${code.slice(0, room).replace(/-+$/, '')}-${suffix}`;
}

/** `code-suffix`, cut to be a code. A code that ends so already, numbered or not, gets no second one. */
export function withSuffix(code: string, suffix: string): string {
  const stem = code.replace(new RegExp(`-${suffix}(?:-\\d+)?$`), '');
  return `${stem.slice(0, MAX_LENGTH - suffix.length - 1).replace(/-+$/, '')}-${suffix}`;
}
