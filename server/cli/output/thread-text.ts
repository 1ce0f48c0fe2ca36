import { originText, webUrl } from '../../../shared/forge-wording';
import { fileName, oneLine, plainText, revealControls } from '../../../shared/plain-text';
import type { TaskDetail } from '../../../shared/protocol/tasks';
import type { NoteView, ThreadMessageView, ThreadView } from '../../../shared/protocol/threads';
import { ENDED } from '../../../shared/task-status';
import { ago } from '../../../shared/time-text';
import { deliveryText, editedText, excerptLines } from '../../../shared/thread-wording';
import { renderProblem } from './failure';
import { indent, paint } from './style';

/** What the wording needs to know about the threads' task. */
interface Standing {
  hasEnded: boolean;
}

/** Open threads come last, next to the prompt. */
export function threadsText(threads: ThreadView[], task: Standing): string {
  const ordered = threads.toSorted((a, b) => Number(b.filed) - Number(a.filed));
  return ordered.map((thread) => threadText(thread, task)).join('\n\n');
}

export function notesText(notes: NoteView[]): string {
  if (notes.length === 0) return '';
  const entries = notes.map((note) => {
    const state = note.turn === null ? paint('yellow', 'queued') : `seen in turn ${note.turn}`;
    return `${byline(note)} · ${state}\n${indent([plainText(note.body).trimEnd(), ...originLine(note)].join('\n'))}`;
  });
  return `${paint('bold', 'Notes')}\n${indent(entries.join('\n'))}`;
}

/** Empty for a task that is open. */
export function endingText({ code, status, history }: TaskDetail): string {
  const ending = history.at(-1);
  if (!ENDED.includes(status) || ending === undefined) return '';
  const heading = `${paint('bold', `${code} is ${status}`)} · ${byline(ending)}`;
  return ending.reason ? `${heading}\n${indent(plainText(ending.reason).trimEnd())}` : heading;
}

function threadText(thread: ThreadView, task: Standing): string {
  const { id, filed, promotedTo, original, prose, replacement } = thread;
  const title = [paint('bold', `Thread ${id}`), placeText(thread)];
  if (filed) title.push('filed');
  if (promotedTo !== null) title.push(`promoted to ${promotedTo}`);
  const subject = original?.snippet ?? prose?.quote;
  const parts = [
    ...(subject === undefined ? [] : [excerpt(subject)]),
    ...(replacement ? ['now:', excerpt(replacement)] : []),
    ...thread.messages.map((message) => messageText(message, task)),
  ];
  return `${title.join(' · ')}\n${indent(parts.join('\n'))}`;
}

function placeText({ on, original, file, line, endLine, anchor }: ThreadView): string {
  if (original === null) return on === 'prose' ? 'on a passage' : 'on the task';
  const side = original.side === 'old' ? ' (old side)' : '';
  const was = span(original.file, original.line, original.endLine);
  if (file === null || line === null) return `${paint('yellow', 'outdated')}, was ${was}${side}`;
  const now = `${span(file, line, endLine ?? line)}${side}`;
  return anchor === 'moved' ? `${now}, moved from ${was}` : now;
}

function span(file: string, line: number, endLine: number): string {
  return `${fileName(file)}:${line}${endLine === line ? '' : `-${endLine}`}`;
}

function excerpt(text: string): string {
  return excerptLines(text)
    .map((line) => paint('dim', `│ ${revealControls(line)}`))
    .join('\n');
}

function messageText(message: ThreadMessageView, task: Standing): string {
  const { id, intent, state, problem } = message;
  const facts = [`Message ${id}`, `${intent} by ${byline(message)}`];
  if (intent !== 'answer') facts.push(stateText(message, task));
  const edited = editedText(message);
  if (edited !== null) facts.push(edited);
  const lines = [plainText(message.body).trimEnd(), ...originLine(message)];
  if (state === 'failed' && problem !== null) lines.push(renderProblem(problem, paint));
  return `${facts.join(' · ')}\n${indent(lines.join('\n'))}`;
}

function stateText(message: ThreadMessageView, task: Standing): string {
  const text = deliveryText(message, task);
  if (message.state === 'failed') return paint('red', text);
  return message.state === 'pending' || message.state === 'asking' ? paint('yellow', text) : text;
}

function byline({ actor, actorName, at }: Pick<NoteView, 'actor' | 'actorName' | 'at'>): string {
  return `${oneLine(actorName ?? actor)}, ${ago(at)}`;
}

function originLine({ forge }: NoteView | ThreadMessageView): string[] {
  if (forge === undefined) return [];
  return [paint('dim', [originText(forge), webUrl(forge.url)].filter(Boolean).join(': '))];
}
