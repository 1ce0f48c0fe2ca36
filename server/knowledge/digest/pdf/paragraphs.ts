import MarkdownIt from 'markdown-it';

type Token = ReturnType<MarkdownIt['parse']>[number];

export interface Paragraph {
  text: string;
  /** How many lists it is in. */
  depth: number;
  /** The bullet or number, if it begins an item. */
  marker: string | null;
  isBold: boolean;
}

const parser = new MarkdownIt({ html: false }).disable('table');

/** Markdown as plain paragraphs. A link becomes its text and its address, and nothing is fetched. */
export function paragraphsOf(markdown: string): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let depth = 0;
  let marker: string | null = null;
  let isBold = false;
  for (const { type, info, content, children, nesting } of parser.parse(markdown, {})) {
    if (type.startsWith('list_item')) {
      depth += nesting;
      marker = nesting < 0 ? null : info === '' ? '•' : `${info}.`;
    } else if (type.startsWith('heading')) {
      isBold = nesting > 0;
    } else if (content !== '') {
      const text = children === null ? content.trimEnd() : textOf(children);
      paragraphs.push({ text, depth, marker, isBold });
      marker = null;
    }
  }
  return paragraphs;
}

function textOf(tokens: Token[]): string {
  let address = '';
  return tokens
    .map((token) => {
      if (token.type === 'link_open') address = token.attrGet('href') ?? '';
      if (token.type === 'link_close' && token.markup !== 'autolink') return ` (${address})`;
      return token.type.endsWith('break') ? '\n' : token.content;
    })
    .join('');
}
