import { oneLine, plainText } from '../../../shared/plain-text';
import type { QueueRow, RaisedBrief, RaisedItem } from '../../../shared/protocol/raised';
import { DECISION_WORDS, isPromotion } from '../../../shared/raised';
import { ago } from '../../../shared/time-text';
import { indent, paint } from './style';
import { type Cell, renderTable } from './table';

const EXCERPT_CHARACTERS = 160;

export function raisedTable(rows: (RaisedBrief & Partial<QueueRow>)[]): Promise<string> {
  return renderTable(
    ['ID', 'KIND', 'STATE', 'TASK', 'RAISED', 'ITEM'],
    rows.map((row) => [
      row.id,
      kindOf(row),
      row.state,
      row.task,
      ago(row.at),
      recurrence(row) + row.excerpt.slice(0, EXCERPT_CHARACTERS),
    ]),
    ['RAISED', 'STATE'],
  );
}

export function renderRaised(item: RaisedItem): string {
  const { id, task, turn, flaggedBy, decision } = item;
  const kind = item.blocking ? paint('yellow', 'blocking') : 'FYI';
  const flagged = flaggedBy === null ? '' : ` (set by ${nameOf(flaggedBy)})`;
  const lines = [
    `${paint('bold', id)}  ${kind}${flagged}  ${task}, turn ${turn}, ${ago(item.at)}`,
    indent(plainText(raisedBody(item))),
    decision === null ? '' : decisionLine(item),
    indent(plainText(decision?.text ?? '').trim()),
  ];
  return lines.filter((line) => line !== '').join('\n');
}

/** The agent's words and options, as it wrote them. */
export function raisedBody(item: RaisedItem): string {
  const { options, proposedCode, proposedPrompt } = item;
  const body = [
    item.content.trim(),
    options.map((option, index) => `${index + 1}. ${option}`).join('\n'),
    proposedCode === null ? '' : `Proposed code: ${proposedCode}`,
    proposedPrompt === null ? '' : `Proposed prompt:\n${indent(proposedPrompt.trim())}`,
    ...item.comments.map((comment) => `${nameOf(comment)} adds:\n${indent(comment.content)}`),
  ];
  return body.filter((part) => part !== '').join('\n\n');
}

/** What was decided, by whom, and how far it has got. */
export function decisionLine({ id, task, state, decision }: RaisedItem): string {
  if (decision === null) return `Item ${id} is open.`;
  const { kind, promotedTo, deliveredInTurn } = decision;
  const sentences = [`${DECISION_WORDS[kind]} by ${nameOf(decision)}.`];
  if (promotedTo !== null) sentences.push(`It is now ${promotedTo}.`);
  if (state === 'delivered') sentences.push(`Delivered in turn ${deliveredInTurn ?? '?'}.`);
  if (state === 'pending') sentences.push(`Pending: it rides the next unblock of ${task}.`);
  if (isPromotion(kind) && promotedTo === null) {
    sentences.push(
      state === 'pending'
        ? 'The task is made then, or at accept.'
        : `${task} ended first; make the task with "lazy raised promote ${id}".`,
    );
  }
  return sentences.join(' ');
}

function kindOf({ blocking }: RaisedBrief): Cell {
  return blocking ? { text: 'blocking', colour: 'yellow' } : 'FYI';
}

function recurrence({ recurring = 1, blockingInGroup = null }: Partial<QueueRow>): string {
  if (recurring === 1) return '';
  const isSplit = blockingInGroup !== null && blockingInGroup > 0 && blockingInGroup < recurring;
  return `[${recurring} times${isSplit ? `, ${blockingInGroup} blocking` : ''}] `;
}

function nameOf({ actor, actorName }: { actor: string; actorName: string | null }): string {
  return oneLine(actorName ?? actor);
}
