import MarkdownIt from 'markdown-it';
import { shownMarkdown } from '../../shared/block-commands';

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

export function parseShown(text: string): MarkdownNode[] {
  return parseMarkdown(shownMarkdown(text));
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
