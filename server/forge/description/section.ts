import type { ForgeKind } from '../../../shared/forge';
import { cutTo } from '../../../shared/plain-text';
import { inertMarkdown } from './inert';

const START = '<!-- lazy:start (lazy rewrites what is between these two lines) -->';
const END = '<!-- lazy:end -->';
const MARKER_LINE = /^[ \t]*<!-- lazy:(start|end)\b[^\r\n]*?-->(?=[ \t]*\r?$)/gm;

/** In characters. Gitea sets none of its own. */
const DESCRIPTION_LIMITS: Record<ForgeKind, number> = {
  github: 65_536,
  gitlab: 1_048_576,
  gitea: 1_048_576,
};

/** Leaves people room to write, even on GitHub. */
export const SECTION_CHARACTERS = 40_000;

/**
 * `body` with lazy's section set to `text`, which is untrusted Markdown. Everything outside the
 * markers stays as it is. If they are gone the section is added at the end, where there is room.
 */
export function withSection(kind: ForgeKind, body: string, text: string): string {
  const [before, after] = aroundSection(body);
  const frame = (section: string): string => `${before}${START}\n\n${section}\n\n${END}${after}`;
  const room = Math.min(DESCRIPTION_LIMITS[kind] - frame('').length, SECTION_CHARACTERS);
  // It is cut before it is made inert, since a cut afterwards could leave a fence open.
  for (let length = room; length > 0; length = Math.floor(length * 0.8)) {
    const section = inertMarkdown(cutTo(text, length));
    if (section.length <= room) return frame(section);
  }
  return body;
}

/** A repository's template as the start of a description. */
export function fromTemplate(kind: ForgeKind, template: string): string {
  const text = template.replace(MARKER_LINE, '').trim();
  return text === '' ? '' : cutTo(text, DESCRIPTION_LIMITS[kind] / 2);
}

/** Only a start that is directly followed by an end counts, so a lone marker takes no text with it. */
function aroundSection(body: string): [before: string, after: string] {
  const markers = [...body.matchAll(MARKER_LINE)];
  const last = markers.findLastIndex(
    ([, side], index) => side === 'end' && markers[index - 1]?.[1] === 'start',
  );
  const [start, end] = [markers[last - 1], markers[last]];
  if (start === undefined || end === undefined) return [body === '' ? '' : `${body}\n\n`, ''];
  return [body.slice(0, start.index), body.slice(end.index + end[0].length)];
}
