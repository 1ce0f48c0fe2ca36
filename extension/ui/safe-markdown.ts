import MarkdownIt from 'markdown-it';
import { oneLine, plainText } from '../../shared/plain-text';

// A Markdown preview renders raw HTML and fetches images, which a `MarkdownString` can refuse to.
const renderer = new MarkdownIt({ html: false, breaks: true }).disable(['image']);
renderer.validateLink = (url) => /^https?:\/\//i.test(url);

/**
 * Untrusted Markdown as a block of a previewed page: formatted, with no HTML of its own, no image,
 * and no link but to the web. It is one line of HTML, so nothing in it can reach past its end.
 */
export function safeBlock(text: string): string {
  const html = renderer
    .render(plainText(text))
    .replace(/<(\/?)h[1-6]>/g, '<$1h4>')
    .replaceAll('\n', '&#10;');
  return `<div>${html}</div>`;
}

/** Untrusted text within a line of a previewed page, shown as it is. */
export function safeInline(text: string): string {
  return oneLine(text).replace(/[!-/:-@[-`{-~]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/**
 * Breaks whatever any Markdown parser could take for an image. That needs an address later in its
 * paragraph, or a definition, so code such as `vec![1]` is left fit to copy.
 */
export function withoutImages(text: string): string {
  const hasDefinitions = text.includes(']:');
  return text
    .split(/(\n[ \t]*\n)/)
    .map((paragraph) => {
      const end = hasDefinitions ? paragraph.length : Math.max(0, paragraph.lastIndexOf(']('));
      return paragraph.slice(0, end).replaceAll('![', '!\u200b[') + paragraph.slice(end);
    })
    .join('');
}
