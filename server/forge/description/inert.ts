import { fenced } from '../../../shared/markdown-blocks';
import { oneLine, plainText } from '../../../shared/plain-text';

/** A zero-width space. The text reads the same with it, and a forge's patterns no longer match. */
const BREAK = '\u200b';

const MENTION = /(?<![A-Za-z0-9])@(?=\S)/g;
const CLOSING_KEYWORD =
  /(clo(?=s(?:e[sd]?|ing))|fi(?=x)|res(?=olv)|imp(?=lement)|reo(?=pen))(?=[a-z]{1,8}[^a-z\d]{0,200}(?:issues?[^a-z\d]{0,200})?(?:\S{0,300}[#!]\d|[a-z][\w-]{0,50}-\d|https?:))/gi;
const QUICK_ACTION = /^([ \t]*)(?=\/\w+(?:\s|$))/gm;
const MARKER = /<!--(?=\s*lazy:)/gi;
/** HTML, entities, images, and whatever could open a block that swallows the fence after it. */
const MARKUP = /<(?=\S)|&(?=#|\w+;)|!(?=\[)|`(?=``)|~(?=~~)|\$(?=\$)|>(?=>>)/g;
const OPENING_FENCE = /^( *)(`{3,}(?=[^`]*$)|~{3,})\s*(\w*)/;

/**
 * An agent's Markdown, changed so that it only displays: it mentions nobody, closes no issue, runs
 * no quick action, loads no image and holds none of lazy's markers.
 */
export function inertMarkdown(text: string): string {
  const lines = plainText(text).split('\n');
  const blocks: string[] = [];
  let prose: string[] = [];
  const endProse = (): void => {
    const block = prose.join('\n').replace(MARKUP, `$&${BREAK}`).replace(MENTION, `@${BREAK}`);
    blocks.push(block.trim());
    prose = [];
  };

  for (let index = 0; index < lines.length; index += 1) {
    const [, indent = '', fence, language] = OPENING_FENCE.exec(lines[index] ?? '') ?? [];
    if (fence === undefined) {
      prose.push(lines[index] ?? '');
      continue;
    }
    // Code keeps its characters, so that it can be copied. It gets a fence that lazy can vouch for.
    const code: string[] = [];
    for (index += 1; index < lines.length && !closes(fence, lines[index] ?? ''); index += 1) {
      const line = lines[index] ?? '';
      code.push(line.startsWith(indent) ? line.slice(indent.length) : line);
    }
    endProse();
    blocks.push(fenced(code.join('\n'), language));
  }
  endProse();

  // Forges look for these in the raw text, code included.
  return blocks
    .filter((block) => block !== '')
    .join('\n\n')
    .replace(CLOSING_KEYWORD, `$1${BREAK}`)
    .replace(QUICK_ACTION, `$1${BREAK}`)
    .replace(MARKER, `<${BREAK}!--`);
}

export function inertTitle(text: string): string {
  return oneLine(text).replace(MENTION, `@${BREAK}`).replace(CLOSING_KEYWORD, `$1${BREAK}`);
}

function closes(fence: string, line: string): boolean {
  return /^(`+|~+)$/.test(line.trim()) && line.trim().startsWith(fence);
}
