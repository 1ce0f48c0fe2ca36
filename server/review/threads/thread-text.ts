import type { AnchorPosition, LineAnchor } from '../../../shared/anchor';
import { fenced, quoted } from '../../../shared/markdown-blocks';
import { memberName } from '../../../shared/member-name';
import type { Message, Thread } from '../../store/thread-table';

type Said = Pick<Message, 'id' | 'intent' | 'state' | 'body'> & Partial<Pick<Message, 'actor'>>;

export interface ThreadFacts {
  thread: Pick<Thread, 'lines' | 'prose'>;
  position: AnchorPosition | undefined;
  messages: readonly Said[];
  /** What this prompt delivers. Other messages appear only if the agent has had them before. */
  sending: readonly Said[];
}

/** In characters, for what is only context. The words being sent are never cut. */
const CONTEXT_LENGTH = 8000;

const LABELS = {
  comment: "The reviewer's comment",
  ask: "The reviewer's question",
  answer: 'Your answer',
} as const;

/** A thread as Markdown for the agent: where it is, what was said in it, and what is new. */
export function describeThread({ thread, position, messages, sending }: ThreadFacts): string {
  const isNew = ({ id }: Said): boolean => sending.some((message) => message.id === id);
  const earlier = messages.filter((message) => !isNew(message) && wasExchanged(message));
  return [
    ...describePlace(thread, position),
    ...earlier.map((said) => `${labelOf(said)}, earlier:\n\n${quoted(cut(said.body))}`),
    ...sending.map((said) => `${labelOf(said)}, new:\n\n${quoted(said.body)}`),
  ].join('\n\n');
}

function labelOf({ intent, actor }: Said): string {
  const name = memberName(actor);
  if (name !== null) return `${name}'s ${intent === 'ask' ? 'question' : 'comment'}`;
  return actor?.kind === 'forge' ? `From ${String(actor.name)}` : LABELS[intent];
}

function describePlace(
  { lines, prose }: ThreadFacts['thread'],
  position: AnchorPosition | undefined,
): string[] {
  if (lines !== null) return describeLines(lines, position);
  if (prose === null) return ['### On the task as a whole'];
  const what = prose.section === 'how_to_verify' ? 'verification step' : 'passage';
  return [`### On this ${what} of yours`, quoted(prose.quote)];
}

function wasExchanged({ state }: Said): boolean {
  return state === 'delivered' || state === 'answered';
}

function describeLines(lines: LineAnchor, now: AnchorPosition | undefined): string[] {
  const side = lines.side === 'old' ? 'old side: before your change' : 'new side';
  const snippet = fenced(cut(lines.snippet));
  if (now?.line != null) {
    return [`### On ${place(now.file, now.line, now.endLine ?? now.line)} (${side})`, snippet];
  }
  const title = `### On what was ${place(lines.file, lines.line, lines.endLine)} (${side})`;
  const since = now?.replacement
    ? ['That has since become:', fenced(cut(now.replacement))]
    : ['That has since changed or gone.'];
  return [title, snippet, ...since];
}

function place(file: string, line: number, endLine: number): string {
  // A file's name may hold a line break.
  const name = JSON.stringify(file).slice(1, -1);
  return line === endLine ? `${name}, line ${line}` : `${name}, lines ${line}-${endLine}`;
}

function cut(text: string): string {
  return text.length > CONTEXT_LENGTH ? `${text.slice(0, CONTEXT_LENGTH)}\n[cut]` : text;
}
