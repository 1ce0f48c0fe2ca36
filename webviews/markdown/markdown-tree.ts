import MarkdownIt from 'markdown-it';
import { revealControls } from '../../shared/plain-text';

export type Token = ReturnType<MarkdownIt['parse']>[number];

export interface MarkdownNode {
  token: Token;
  children: MarkdownNode[];
}

/** Without `html`, a tag in the text is only text. */
const parser = new MarkdownIt({ linkify: true });
// A file name such as `main.py` is no address.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

export function parseMarkdown(text: string): MarkdownNode[] {
  return nest(parser.parse(text, {}));
}

/** As a reviewer is shown it, with its control characters spelled out. */
export function parseShown(text: string): MarkdownNode[] {
  return parseMarkdown(revealControls(text.replaceAll('\r\n', '\n')));
}

/** Of a code block. `line` is where it begins, from 0. */
export function codeOf({ content, info, map }: Token): {
  code: string;
  language: string;
  line: number;
} {
  const language = info.trim().split(/\s/)[0] ?? '';
  return { code: content.replace(/\n$/, ''), language, line: map?.[0] ?? 0 };
}

/** The words of a node, without their markup. */
export function textOf({ token, children }: MarkdownNode): string {
  if (token.type === 'softbreak' || token.type === 'hardbreak') return ' ';
  if (children.length === 0) return token.content;
  const between =
    token.type === 'tr_open' ? ' | ' : /^t(able|head|body)_/.test(token.type) ? '\n' : '';
  return children.map(textOf).join(between);
}

/** Null for an address that could run something, or that means nothing outside the repository. */
export function safeHref(href: string): string | null {
  return /^(https?:\/\/|mailto:|#|\/tasks\/)/i.test(href) ? href : null;
}

export function slugOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');
}

function nest(tokens: readonly Token[]): MarkdownNode[] {
  const top: MarkdownNode[] = [];
  const open = [top];
  for (const token of tokens) {
    if (token.nesting === -1) {
      open.pop();
      continue;
    }
    const node = { token, children: nest(token.children ?? []) };
    open.at(-1)?.push(node);
    if (token.nesting === 1) open.push(node.children);
  }
  return top;
}
