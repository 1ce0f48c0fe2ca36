import { fileName } from '../../../shared/plain-text';
import type { RaisedItem } from '../../../shared/protocol/raised';
import type { ReviewView } from '../../../shared/protocol/reviews';
import { raisedBody } from '../output/raised-text';
import type { Session } from '../session';
import type { ProseCard } from './cards';

/** What agents have said about a task that nobody has dealt with yet. */
export interface OpenPoints {
  raised: RaisedItem[];
  findings: ReviewView['findings'];
}

export async function loadOpenPoints(session: Session, task: string): Promise<OpenPoints> {
  const client = await session.connect();
  const [items, reviews] = await Promise.all([
    client.all('lazy/raised/list', { task }),
    client.all('lazy/reviews/list', { task }),
  ]);
  return {
    raised: items.filter(({ state }) => state === 'open'),
    findings: reviews.find(({ open }) => open)?.findings ?? [],
  };
}

export function raisedCard(item: RaisedItem): ProseCard {
  const title = `Raised item ${item.id} (${item.blocking ? 'blocking' : 'FYI'})`;
  return { kind: 'prose', title, text: raisedBody(item), raised: item };
}

export function findingCards(findings: OpenPoints['findings']): ProseCard[] {
  return findings.map(({ severity, file, line, body }, index) => ({
    kind: 'prose',
    title: `Review finding ${index + 1} of ${findings.length} (${severity})`,
    text: `${fileName(file)}${line === null ? '' : `:${line}`}\n${body}`,
  }));
}
