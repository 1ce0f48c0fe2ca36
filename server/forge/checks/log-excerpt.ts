import type { Masker } from '../../../shared/masker';
import { cutTo, plainText } from '../../../shared/plain-text';

const LINES = { before: 3, after: 8, tail: 30 };
const LONGEST_LINE = 400;
const LONGEST_EXCERPT = 12_000;
/** Stands for the marker that a kept line may bring with it. */
const GAP_ROOM = 30;

/** GitLab adds the number of the stream to its time. */
const TIMESTAMP = /^\ufeff?\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?Z?\]?( \d\d[OE]\+?)? ?/;
const SECTION = /^section_(start|end):\d+:\S+|^##\[(end)?group\]/;
const ERROR =
  /(error|exception)\b|\b(fail(s|ed|ure|ing)?|fatal|panic(ked)?|traceback|not ok)\b|\bERR!|[✗✘×]/i;
const NO_ERROR = /\b(0|no) (errors?|fail(ed|ures?))\b/gi;
const CREDENTIAL =
  /\b(gh[pousr]_|github_pat_|gl[a-z]{2,4}-)[\w.-]{20,}|(?<=\b(Bearer|Basic) )[\w.+/=-]{16,}|(?<=:\/\/)[^\s/:@]+:[^\s/@]+(?=@)/g;

/** The part of a CI log that says why it failed: its end, and the lines around its errors. */
export function logExcerpt(log: string, masker: Pick<Masker, 'text'>): string {
  // Masked before any cut, which could leave the start of a secret.
  const lines = masker
    .text(log.split('\n').map(readable).join('\n'))
    .replace(CREDENTIAL, '[masked]')
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => cutTo(line, LONGEST_LINE));

  const kept = new Set<number>();
  let size = 0;
  const keep = (index: number, room: number): void => {
    const line = lines[index];
    if (line === undefined || kept.has(index)) return;
    const cost = line.length + 1 + (kept.has(index - 1) || kept.has(index + 1) ? 0 : GAP_ROOM);
    if (size + cost > room) return;
    kept.add(index);
    size += cost;
  };
  for (let back = 1; back <= LINES.tail; back += 1) keep(lines.length - back, LONGEST_EXCERPT / 3);
  // From the top, since the first error is usually the cause of the others.
  lines.forEach((line, index) => {
    if (!ERROR.test(line.replace(NO_ERROR, ''))) return;
    keep(index, LONGEST_EXCERPT);
    for (let near = index - LINES.before; near <= index + LINES.after; near += 1) {
      keep(near, LONGEST_EXCERPT);
    }
  });

  const indexes = [...kept].sort((one, other) => one - other);
  return indexes
    .flatMap((index, place) => {
      const skipped = index - (indexes[place - 1] ?? -1) - 1;
      return [...(skipped > 0 ? [`[… ${skipped} left out]`] : []), lines[index]];
    })
    .join('\n');
}

/** A line as a terminal would leave it, where a progress bar writes over itself. */
function readable(line: string): string {
  const last = line.replace(TIMESTAMP, '').trimEnd().split('\r').at(-1) ?? '';
  return plainText(last).replace(TIMESTAMP, '').replace(SECTION, '');
}
