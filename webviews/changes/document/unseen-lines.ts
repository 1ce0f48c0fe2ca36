import type { MarkdownNode } from '../../markdown/markdown-tree';
import type { DiffLine } from '../lines/diff-lines';

const WORD = /[\p{L}\p{N}]+/gu;
const LIST_NUMBERS = /^(?:[\s>*+-]|\d+[.)]\s)+/;

/**
 * The added lines with words that the rendered `nodes` leave out, such as a reference that serves
 * as a comment, or a cell beyond a table's header. `lines` are the whole source of the nodes.
 */
export function unseenLines(
  nodes: readonly MarkdownNode[],
  lines: readonly DiffLine[],
): DiffLine[] {
  const wordsOf = ({ text }: DiffLine): string[] =>
    text.replace(LIST_NUMBERS, '').match(WORD) ?? [];
  const missing = new Map<string, number>();
  for (const word of lines.flatMap(wordsOf)) missing.set(word, (missing.get(word) ?? 0) + 1);
  for (const word of nodes.map(shownText).join(' ').match(WORD) ?? [])
    missing.set(word, (missing.get(word) ?? 0) - 1);
  return lines.filter(
    (line) =>
      line.kind === 'added' &&
      (line.truncated === true || wordsOf(line).some((word) => (missing.get(word) ?? 0) > 0)),
  );
}

/** With the address of a link or an image, which shows on hover, and a code block's language. */
function shownText({ token, children }: MarkdownNode): string {
  const address =
    token.markup === 'linkify' || token.markup === 'autolink'
      ? null
      : (token.attrGet('href') ?? token.attrGet('src'));
  const language = token.type === 'fence' ? token.info.trim().split(/\s/)[0] : null;
  return [
    address,
    language,
    children.length === 0 ? token.content : children.map(shownText).join(' '),
  ].join(' ');
}
