import { capitalized, oneLine, plainText } from '../../shared/plain-text';
import type { ReportSection } from '../../shared/protocol/reports';
import type { ThreadView } from '../../shared/protocol/threads';

/** Something that the agent wrote. `section` is null for a reply. */
export interface Passage {
  section: ReportSection['kind'] | null;
  turn: number;
  body: string;
}

export interface ConversationFacts {
  task: { code: string; goal: string };
  /** Those that are in no diff. */
  threads: readonly ThreadView[];
  hasNotes: boolean;
  passages: readonly Passage[];
}

interface Span {
  line: number;
  endLine: number;
}

/** A page for the threads that have no line of a diff. Lines count from 1. */
export interface Conversation {
  text: string;
  /** Where a new message on the task as a whole goes. */
  taskLine: number;
  notesLine: number | null;
  /** `hasWords` if those lines are the passage that the thread quotes. */
  threads: Map<number, Span & { hasWords: boolean }>;
  passages: (Span & Pick<Passage, 'section'>)[];
}

const TITLE_CHARACTERS = 70;

export function layOutConversation(facts: ConversationFacts): Conversation {
  const lines: string[] = [];
  const add = (text: string): Span => {
    const line = lines.length + 1;
    for (const part of text.split('\n')) lines.push(part);
    return { line, endLine: lines.push('') - 1 };
  };
  const threads: Conversation['threads'] = new Map();
  const list = (listed: readonly ThreadView[]): void => {
    for (const thread of listed)
      threads.set(thread.id, { ...add(titleOf(thread)), hasWords: false });
  };

  add(`# ${facts.task.code}: ${oneLine(facts.task.goal)}`);
  add('## The task as a whole');
  const taskLine = add('Ask a question or leave a note with the + beside this line.').line;
  const notesLine = facts.hasNotes ? add('Notes for the agent').line : null;
  list(facts.threads.filter(({ on }) => on === 'task'));

  const passages: Conversation['passages'] = [];
  for (const { section, turn, body } of facts.passages) {
    const name = section === null ? "The agent's reply" : capitalized(section.replaceAll('_', ' '));
    add(`## ${name} (turn ${turn})`);
    const text = plainText(body).trim();
    const span = add(text);
    passages.push({ ...span, section });
    for (const { id, prose } of facts.threads) {
      if (prose === null || threads.has(id) || (prose.section ?? section) !== section) continue;
      const found = findQuote(text, plainText(prose.quote).trim(), span.line);
      if (found !== null) threads.set(id, { ...found, hasWords: true });
    }
  }

  for (const [on, heading] of [
    ['prose', '## Earlier passages'],
    ['line', '## Files that the change does not hold'],
  ] as const) {
    const rest = facts.threads.filter((thread) => thread.on === on && !threads.has(thread.id));
    if (rest.length > 0) add(heading);
    list(rest);
  }
  return { text: lines.join('\n'), taskLine, notesLine, threads, passages };
}

/** What a new comment on these lines quotes. Null outside the agent's words, and on blank lines. */
export function passageAt(
  { text, passages }: Conversation,
  { line, endLine }: Span,
): { quote: string; section?: string } | null {
  const passage = passages.find((span) => span.line <= line && endLine <= span.endLine);
  const quote = text
    .split('\n')
    .slice(line - 1, endLine)
    .join('\n')
    .trim();
  if (passage === undefined || quote === '') return null;
  return passage.section === null ? { quote } : { quote, section: passage.section };
}

/** The lines that take a new comment: the task's own, and each paragraph of the agent's. */
export function commentableSpans({ text, taskLine, passages }: Conversation): Span[] {
  const lines = text.split('\n');
  const spans = [{ line: taskLine, endLine: taskLine }];
  for (const passage of passages) {
    for (let line = passage.line; line <= passage.endLine; line += 1) {
      if (lines[line - 1]?.trim() === '') continue;
      const last = spans.at(-1);
      if (last?.endLine === line - 1) last.endLine = line;
      else spans.push({ line, endLine: line });
    }
  }
  return spans;
}

function findQuote(text: string, quote: string, firstLine: number): Span | null {
  const start = text.indexOf(quote);
  if (start < 0) return null;
  const lineAt = (index: number): number => firstLine + text.slice(0, index).split('\n').length - 1;
  return { line: lineAt(start), endLine: lineAt(start + quote.length) };
}

function titleOf({ id, original, file, line, prose, messages }: ThreadView): string {
  if (original !== null) {
    return `Thread ${id}: ${oneLine(file ?? original.file)}, line ${line ?? original.line}`;
  }
  const words = oneLine(prose?.quote ?? messages[0]?.body ?? '');
  const cut = words.length > TITLE_CHARACTERS ? `${words.slice(0, TITLE_CHARACTERS)}…` : words;
  return `Thread ${id}: ${cut.toWellFormed()}`;
}
