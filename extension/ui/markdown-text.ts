import { webUrl } from '../../shared/forge-wording';
import { oneLine, plainText } from '../../shared/plain-text';
import type { Problem } from '../../shared/refusal';
import { safeBlock } from './safe-markdown';

const FILES_SHOWN = 10;

/** Text that Markdown shows as it is, on one line. */
export function literal(text: string): string {
  return escaped(oneLine(text));
}

/** The same, keeping its lines. */
export function literalLines(text: string): string {
  return plainText(text).trim().split('\n').map(literal).join('  \n');
}

/** Someone's Markdown for a preview, in a quote that marks where it ends. */
export function blockquote(text: string): string {
  return text.trim() === '' ? '' : `<blockquote>${safeBlock(text)}</blockquote>`;
}

/** A link to an address that a forge gave, or only its words if that is not on the web. */
export function webLink(text: string, url: string | null): string {
  const href = webUrl(url);
  if (href === null) return literal(text);
  // A URL keeps a backslash in its query, and Markdown would read that as an escape.
  return `[${literal(text)}](<${href.replaceAll('\\', '%5C')}>)`;
}

export function blocks(...parts: (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function bullets(items: (string | null | undefined | false)[]): string {
  return items.flatMap((item) => (item ? `- ${item}` : [])).join('\n');
}

/** The first few of `count` files. */
export function fileBullets(files: readonly string[], count = files.length): string {
  const shown = files.slice(0, FILES_SHOWN);
  return bullets([
    ...shown.map(literal),
    count > shown.length && `and ${count - shown.length} more`,
  ]);
}

export function problemMarkdown({ message, remedy }: Problem): string {
  return blocks(literalLines(message), fileBullets(remedy.files ?? []), literalLines(remedy.next));
}

function escaped(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
}
