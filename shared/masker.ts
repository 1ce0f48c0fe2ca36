import type { TaskId } from './ids';
import { plainText } from './plain-text';
import { VARIABLE_LIMITS } from './variable-rules';

type Values = (readonly [name: string, value: string])[];

/** What another process needs to make any task's masker. */
export interface MaskedValues {
  /** For a task that has none of its own. */
  project: Values;
  tasks: Map<TaskId, Values>;
}

/** A text may end in this much of a value's start by chance. */
const MOST_BY_CHANCE = 3;

export function isMaskable(value: string): boolean {
  return value.trim().length >= VARIABLE_LIMITS.maskedCharacters;
}

/** Replaces the values of variables, as programs usually print them, with `[masked:NAME]`. */
export class Masker {
  static readonly NONE = new Masker([]);

  /** Longest first, so that a value wins over one that it begins with. */
  private readonly spellings: { text: string; mask: string }[];

  constructor(variables: Iterable<readonly [name: string, value: string]>) {
    const masks = new Map<string, string>();
    for (const [name, value] of variables) {
      for (const text of spellingsOf(value)) masks.set(text, `[masked:${name}]`);
    }
    this.spellings = [...masks]
      .map(([text, mask]) => ({ text, mask }))
      .sort((one, other) => other.text.length - one.text.length);
  }

  text(text: string): string {
    return this.maskUpTo(text, () => text.length).masked;
  }

  /** For a text that may have been cut, and then ends in an ellipsis, in the middle of a value. */
  excerpt(text: string): string {
    if (!text.endsWith('…')) return this.text(text);
    const { masked, held } = this.part(text.slice(0, -1));
    return `${masked}${held.length > MOST_BY_CHANCE ? '' : held}…`;
  }

  /** For a text that goes on: `held` is an ending that could be the start of a value. */
  part(text: string): { masked: string; held: string } {
    return this.maskUpTo(text, (from) =>
      this.spellings.reduce(
        (least, spelling) => Math.min(least, startOfPrefix(text, spelling.text, from)),
        text.length,
      ),
    );
  }

  private maskUpTo(
    text: string,
    endFrom: (from: number) => number,
  ): { masked: string; held: string } {
    if (this.spellings.length === 0) return { masked: text, held: '' };
    const { masked, held } = this.replace(text, endFrom);
    // Colour codes can break a value up, and taking them out for storage would join it again.
    const plain = plainText(masked);
    if (plain === masked) return { masked, held };
    const again = this.replace(plain, () => plain.length).masked;
    return { masked: again === plain ? masked : again, held };
  }

  private replace(
    text: string,
    endFrom: (from: number) => number,
  ): { masked: string; held: string } {
    let found = this.spellings.map((spelling) => ({ spelling, at: text.indexOf(spelling.text) }));
    let masked = '';
    let from = 0;
    let end = endFrom(0);
    for (;;) {
      found = found.filter(({ at }) => at !== -1);
      const at = found.reduce((least, each) => Math.min(least, each.at), end);
      const first = at < end ? found.find((each) => each.at === at)?.spelling : undefined;
      masked += text.slice(from, at);
      if (first === undefined) return { masked, held: text.slice(end) };
      masked += first.mask;
      from = at + first.text.length;
      if (from > end) end = endFrom(from);
      for (const each of found) {
        if (each.at < from) each.at = text.indexOf(each.spelling.text, from);
      }
    }
  }
}

/** For a text that belongs to no task, such as a conversation, and may quote the values of any. */
export function maskerOfAll({ project, tasks }: MaskedValues): Masker {
  // Each task repeats the project's.
  const names = new Map([project, ...tasks.values()].flat().map(([name, value]) => [value, name]));
  return new Masker([...names].map(([value, name]) => [name, value] as const));
}

/** Passes a text on masked, however it is cut into pieces. */
export class MaskedStream {
  private held = '';

  /** The masker is asked for each time, since a variable can be set while a process runs. */
  constructor(
    private readonly masker: () => Masker,
    private readonly take: (text: string) => void,
  ) {}

  write(text: string): void {
    const { masked, held } = this.masker().part(this.held + text);
    this.held = held;
    if (masked !== '') this.take(masked);
  }

  end(): void {
    if (this.held !== '') this.take(this.masker().text(this.held));
    this.held = '';
  }
}

/** Where the longest ending of `text` that `secret` starts with begins, at `from` or later. */
export function startOfPrefix(text: string, secret: string, from = 0): number {
  const first = secret.charAt(0);
  let start = text.indexOf(first, Math.max(from, text.length - secret.length + 1));
  while (start !== -1 && !secret.startsWith(text.slice(start))) {
    start = text.indexOf(first, start + 1);
  }
  return start === -1 ? text.length : start;
}

function spellingsOf(untrimmed: string): string[] {
  if (!isMaskable(untrimmed)) return [];
  const value = untrimmed.trim();
  const json = inJson(value);
  const escaped = (characters: RegExp): string =>
    json.replace(characters, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`);
  // A shell or a logger changes what stands between the lines of a key, and not the lines.
  const lines = value.split('\n').map((line) => line.trim());
  return [
    ...[value, json, inJson(json), encodeURIComponent(value)],
    // As PHP, Python and Go write JSON.
    ...[json.replaceAll('/', '\\/'), escaped(/[\u0080-\uffff]/g), escaped(/[<>&]/g)],
    ...lines.filter(isMaskable),
  ];
}

function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
