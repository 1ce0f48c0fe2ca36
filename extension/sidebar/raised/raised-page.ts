import type { Result } from '../../../shared/protocol/methods';
import type { RaisedItem } from '../../../shared/protocol/raised';
import { DECISION_WORDS } from '../../../shared/raised';
import { clockTime } from '../../../shared/time-text';
import { blocks, bullets, literal, literalLines, blockquote } from '../../ui/markdown-text';
import { dotted } from '../tree/row';

/** An item in full, as Markdown. */
export function raisedPage(item: Result<'lazy/raised/get'>): string {
  const { task, turn, at, blocking, options, proposedCode, proposedPrompt, decision, similar } =
    item;
  const kind = blocking ? `Blocking${decision === null ? ': it holds up accept' : ''}` : 'FYI';
  const flagged = item.flaggedBy && `flag set by ${nameOf(item.flaggedBy)}`;
  return blocks(
    `# Raised by ${literal(task)}`,
    literal(dotted(kind, flagged, `turn ${turn}`, clockTime(at))),
    blockquote(item.content),
    options.length > 0 && '## Options',
    options.map((option, index) => `${index + 1}. ${literalLines(option)}`).join('\n'),
    (proposedCode ?? proposedPrompt) !== null && '## Proposed task',
    proposedCode !== null && `Code: ${literal(proposedCode)}`,
    proposedPrompt !== null && blockquote(proposedPrompt),
    ...item.comments.map((comment) =>
      blocks(`## ${literal(nameOf(comment))} adds`, blockquote(comment.content)),
    ),
    decision && blocks('## Decision', literal(decisionSentence(item)), blockquote(decision.text)),
    similar.length > 0 && '## Items like it',
    bullets(similar.map((other) => literal(`${other.task} (${other.state}): ${other.excerpt}`))),
  );
}

/** What was decided, by whom, and how far it has got. */
export function decisionSentence({ task, state, decision }: RaisedItem): string {
  if (decision === null) return 'It is open.';
  return [
    `${DECISION_WORDS[decision.kind]} by ${nameOf(decision)}.`,
    decision.promotedTo !== null && `It is now ${decision.promotedTo}.`,
    state === 'pending' && `The agent reads this with the next turn of ${task}.`,
    state === 'settled' && `${task} ended before its agent read this.`,
    decision.deliveredInTurn !== null && `The agent read this in turn ${decision.deliveredInTurn}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function nameOf({ actor, actorName }: { actor: string; actorName: string | null }): string {
  return actorName ?? actor;
}
