import type { DigestEntry, DigestOutline } from './digest-outline';

export function digestMarkdown(outline: DigestOutline): string {
  const { title, period, totals, overview, sections } = outline;
  const lead =
    overview === null
      ? []
      : [`## ${overview.title}`, literal(overview.credit), quoted(overview.text, '')];
  const blocks = sections.flatMap((section) => [
    `## ${section.title}`,
    ...(section.notice === null ? [] : [section.notice]),
    ...section.groups.flatMap((group) => [
      ...(group.title === null ? [] : [`### ${literal(group.title)}`]),
      group.entries.map(item).join('\n').trimEnd(),
    ]),
  ]);
  return [`# ${literal(title)}`, literal(period), totals, ...lead, ...blocks].join('\n\n');
}

function item({ name, title, facts, notes }: DigestEntry): string {
  const head = `- **${name}**: ${literal(title)} (${literal(facts)})`;
  if (notes.length === 0) return head;
  return `${[head, ...notes.map(({ label, text }) => `  ${label}:\n\n${quoted(text, '  ')}`)].join('\n\n')}\n`;
}

function literal(text: string): string {
  return text.replace(/[\\`*[\]<]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&');
}

/** The quote shows where an agent's words end. A zero-width space breaks its HTML and images. */
function quoted(text: string, indent: string): string {
  return text
    .replace(/<(?=[a-z/!?])|!(?=\[)/gi, '$&\u200b')
    .split('\n')
    .map((line) => `${indent}> ${line}`.trimEnd())
    .join('\n');
}
