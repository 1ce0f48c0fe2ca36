import type { FileChange } from '../../../shared/file-change';
import { fileKey } from '../../../shared/file-key';
import { oneLine } from '../../../shared/plain-text';
import type { Region, Report } from '../../../shared/protocol/reports';
import type { TaskDetail } from '../../../shared/protocol/tasks';
import { lastReply } from '../edited-reply';
import type { Session } from '../session';
import { sectionTitle } from './card-text';
import type { Card, Hunk, ProseCard } from './cards';
import { findingCards, loadOpenPoints, type OpenPoints, raisedCard } from './open-points';

/** A task's report and change, as they were at one head. */
export interface Review extends OpenPoints {
  task: TaskDetail;
  /** Every later read names it, so a new commit cannot shift what is shown. */
  range: { from: string; to: string };
  report: Report | null;
  /** The agent's last reply, unless the report is from the same piece of work. */
  reply: string | null;
  /** Each file is in one part only. Without regions there is one part. */
  parts: { region: Region | null; files: FileChange[] }[];
}

export async function loadReview(session: Session, name: string): Promise<Review> {
  const client = await session.connect();
  const first = await client.call('lazy/diff/files', { task: name });
  const range = { from: first.from, to: first.to };
  const [task, files, { report }, { regions }, reply, points] = await Promise.all([
    client.call('lazy/tasks/get', { task: name }),
    first.next === null ? first.items : client.all('lazy/diff/files', { task: name, range }),
    client.call('lazy/reports/get', { task: name }),
    client.call('lazy/reports/regions', { task: name }),
    lastReply(session, name),
    loadOpenPoints(session, name),
  ]);

  const unplaced = new Map(files.map((file) => [fileKey(file), file]));
  const parts: Review['parts'] = [];
  const isDivided = Boolean(report?.groups.length) || regions.some(({ owner }) => owner !== null);
  for (const region of isDivided ? regions : []) {
    const listed = await client.all('lazy/diff/files', { task: name, range, region: region.id });
    const own = listed.filter((file) => unplaced.delete(fileKey(file)));
    parts.push({ region, files: own });
  }
  if (unplaced.size > 0) parts.push({ region: null, files: [...unplaced.values()] });

  const isReported = report !== null && report.sections.length > 0 && report.turn >= reply.turn;
  const shownReply = isReported || reply.text === '' ? null : reply.text;
  return { task, range, report, reply: shownReply, parts, ...points };
}

export async function hunksOf(session: Session, review: Review, file: FileChange): Promise<Hunk[]> {
  return session.all('lazy/diff/hunks', {
    task: review.task.id,
    range: review.range,
    file: file.path,
    pathBase64: file.pathBase64,
  });
}

/** A blocking item comes first, since the agent may have stopped for it. */
export function allCards(review: Review): Card[] {
  return [
    ...review.raised.filter(({ blocking }) => blocking).map(raisedCard),
    ...reportCards(review),
    ...review.raised.filter(({ blocking }) => !blocking).map(raisedCard),
    ...findingCards(review.findings),
    ...changeCards(review),
  ];
}

function reportCards({ report, reply }: Review): ProseCard[] {
  const cards: ProseCard[] = [];
  if (reply !== null) cards.push({ kind: 'prose', title: 'Last reply', text: reply });
  if (report === null) return cards;

  const { steps, turn } = report;
  const age = reply === null ? '' : ` (reported in turn ${turn})`;
  for (const { kind: section, body } of report.sections) {
    if (section === 'how_to_verify' && steps.length > 0) continue;
    cards.push({ kind: 'prose', title: sectionTitle(section) + age, section, text: body });
  }
  for (const [index, { text }] of steps.entries()) {
    const title = `How to verify, step ${index + 1} of ${steps.length}`;
    cards.push({ kind: 'prose', title, section: 'how_to_verify', step: text, text });
  }
  if (report.screenshots.length > 0) {
    const text = report.screenshots.map(({ name, caption }) => `- ${name}: ${caption}`).join('\n');
    cards.push({ kind: 'prose', title: 'Screenshots (see "lazy artifact")', text });
  }
  return cards;
}

/** Each region's words, then its files, folded until they are reached. */
export function changeCards({ parts, report }: Review): Card[] {
  return parts.flatMap(({ region, files }): Card[] => {
    const title = region === null ? null : oneLine(region.title);
    const fileCards = files.map((file): Card => ({
      kind: 'file',
      region: title,
      file,
      lines: [],
      isOpen: false,
    }));
    const items = report?.groups.find(({ id }) => id === region?.id)?.items ?? [];
    const remarks = items.map((item) => {
      if (item.kind === 'prose') return item.body;
      return item.note ? `${item.file}: ${item.note}` : '';
    });
    const text = [region?.summary ?? '', ...remarks].filter((part) => part.trim()).join('\n\n');
    if (title === null || text === '') return fileCards;
    return [{ kind: 'prose', title, text }, ...fileCards];
  });
}
