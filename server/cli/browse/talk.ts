import { counted, fileName } from '../../../shared/plain-text';
import type { Input } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import { deliver } from '../long-text';
import { paint } from '../output/style';
import type { Session } from '../session';
import { prose } from './card-text';
import { type Card, changedSpan } from './cards';
import { say, screenSize } from './keyboard';
import { askWords } from './prompts';

/** What some words are about, as the daemon takes it and as a person reads it. */
export interface Subject {
  name: string;
  place: Pick<Input<'lazy/threads/post'>, 'lines' | 'prose'>;
}

export const WHOLE_TASK: Subject = { name: 'the task', place: {} };

export function subjectOf(card: Card, head: string | undefined): Subject {
  if (card.kind === 'prose') {
    return { name: 'this passage', place: { prose: { quote: card.text, section: card.section } } };
  }
  const { path, oldPath } = card.file;
  const span = card.file.kind === 'text' ? changedSpan(card.lines) : null;
  if (span === null) {
    return { name: fileName(path), place: { prose: { quote: `The change to ${path}` } } };
  }
  const file = span.side === 'old' ? (oldPath ?? path) : path;
  const lines = span.line === span.endLine ? span.line : `${span.line}-${span.endLine}`;
  return {
    name: `${fileName(file)}:${lines}${span.side === 'old' ? ' (old side)' : ''}`,
    place: { lines: { file, ...span, head } },
  };
}

export async function comment(session: Session, task: string, about: Subject): Promise<void> {
  const title = `Comment on ${about.name}`;
  const words = await askWords(session, { title, bareEnter: 'goes back' });
  if (typeof words === 'string') return;
  const params = { task, intent: 'comment', body: words.text, ...about.place } as const;
  await deliver(words, () => session.call('lazy/threads/post', params));
  const { status } = await session.call('lazy/tasks/get', { task });
  if (ENDED.includes(status)) {
    say(`${paint('green', '✓')} Saved. It waits until ${task} is reopened.`);
    return;
  }
  const queued = counted(await queuedComments(session, task), 'comment');
  say(`${paint('green', '✓')} Saved. The next unblock carries ${queued}.`);
}

export async function ask(session: Session, task: string, about: Subject): Promise<void> {
  const { problem } = await session.call('lazy/threads/route', { task });
  if (problem !== null) throw Refusal.from(problem);
  // An answer from the record says so itself, which leaves only the wait to be announced.
  if ((await session.call('lazy/tasks/get', { task })).status === 'working') {
    const message = `${task} is working, so a question waits its turn.`;
    session.notice(message);
  }

  const title = `Ask about ${about.name}`;
  const words = await askWords(session, { title, bareEnter: 'goes back' });
  if (typeof words === 'string') return;
  const params = { task, intent: 'ask', body: words.text, ...about.place } as const;
  // Its only progress is a notice that would repeat those.
  const { id } = await deliver(words, async () =>
    (await session.connect()).call('lazy/threads/post', params),
  );

  session.progress.show({ kind: 'step', step: 'ask', message: 'Asking the agent' });
  const { ask: asked, answer } = await session.call('lazy/threads/wait', { task, message: id });
  if (asked.problem !== null) throw Refusal.from(asked.problem);
  if (answer === null) say('The question was withdrawn.');
  else say(prose(answer.body, screenSize().columns));
}

export async function queuedComments(session: Session, task: string): Promise<number> {
  return (await session.call('lazy/threads/list', { task, filed: false })).pendingComments;
}
