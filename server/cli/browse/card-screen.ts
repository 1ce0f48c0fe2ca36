import { byMember } from '../../../shared/member-name';
import { oneLine } from '../../../shared/plain-text';
import type { ProtectedFile } from '../../../shared/protocol/protected';
import type { RaisedItem } from '../../../shared/protocol/raised';
import type { ThreadView } from '../../../shared/protocol/threads';
import { decisionLine } from '../output/raised-text';
import { indent, paint } from '../output/style';
import { diffLines, fileFacts, fileTitle, prose, rule } from './card-text';
import type { Card, FileCard } from './cards';
import { screenSize } from './keyboard';
import type { Marks } from './marks';

const DECISION_COLOURS = { approved: 'green', rejected: 'red', undecided: 'yellow' } as const;

/** One card as it is shown on a walk: where it is, its content, and what has been said about it. */
export function cardScreen(
  card: Card,
  cards: readonly Card[],
  marks: Marks,
  threads: readonly ThreadView[],
): string {
  const { columns } = screenSize();
  const tick = (word: string): string[] => (marks.isTicked(card) ? [`✓ ${word}`] : []);
  const talk = threads.filter((thread) => isOn(thread, card)).map((on) => threadText(on, columns));

  if (card.kind === 'prose') {
    const siblings = cards.filter((other) => other.kind === 'prose' && other.title === card.title);
    const aside = [...tick('verified'), ...place('part', card, siblings)].join(' · ');
    const decided = card.raised ? decisionText(marks.current(card.raised), columns) : [];
    return [
      '',
      rule(card.title, columns, aside),
      prose(card.text, columns),
      ...decided,
      ...talk,
    ].join('\n');
  }

  const fileCards = cards.filter((other) => other.kind === 'file');
  const files = [...new Set(fileCards.map(({ file }) => file))];
  const hunks = fileCards.filter(({ file }) => file === card.file);
  const aside = [...place('file', card.file, files), ...place('hunk', card, hunks)].join(' · ');
  const facts = [card.region ?? [], fileFacts(card.file), tick('viewed')].flat().join(' · ');
  const protection = marks.protectionOf(card.file);
  return [
    '',
    rule(fileTitle(card.file), columns, aside),
    indent(paint('dim', facts)),
    ...(protection === null ? [] : [protectionText(protection, columns)]),
    ...(card.lines.length === 0 ? [] : [diffLines(card.lines)]),
    ...talk,
  ].join('\n');
}

function place<Item>(noun: string, item: Item, among: readonly Item[]): string[] {
  return among.length > 1 ? [`${noun} ${among.indexOf(item) + 1}/${among.length}`] : [];
}

function protectionText(file: ProtectedFile, columns: number): string {
  const { decision, decidedBy, justification } = file;
  const state = decision ?? 'undecided';
  const heading = indent(
    paint(DECISION_COLOURS[state], `Protected file, ${state}${byMember(decidedBy)}.`),
  );
  if (justification === null) return heading;
  return `${heading}\n${prose(`The agent's reason: ${justification}`, columns)}`;
}

function decisionText(item: RaisedItem, columns: number): string[] {
  if (item.decision === null) return [];
  return ['', prose(`${decisionLine(item)}\n${item.decision.text}`, columns)];
}

function isOn(thread: ThreadView, card: Card): boolean {
  if (card.kind === 'file') return isOnLines(thread, card);
  return thread.prose !== null && card.text.includes(thread.prose.quote.trim());
}

function isOnLines({ file, side, line, endLine }: ThreadView, card: FileCard): boolean {
  if (line === null || (file !== card.file.path && file !== card.file.oldPath)) return false;
  return card.lines.some(({ oldLine, newLine }) => {
    const number = side === 'old' ? oldLine : newLine;
    return number !== null && number >= line && number <= (endLine ?? line);
  });
}

function threadText({ messages, line, side }: ThreadView, columns: number): string {
  const where = line === null ? '' : ` on line ${line}${side === 'old' ? ' of the old side' : ''}`;
  return messages
    .map(({ intent, state, actor, actorName, body }) => {
      const facts = [intent + where];
      if (intent !== 'answer') facts.push(state);
      const heading = `${oneLine(actorName ?? actor)} (${facts.join(', ')})`;
      return `\n${indent(paint('magenta', heading))}\n${indent(prose(body, columns - 2))}`;
    })
    .join('');
}
