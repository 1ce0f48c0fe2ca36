import type { RaisedItem } from '../../../shared/protocol/raised';
import type { DecisionKind } from '../../../shared/raised';

/** Something that a person can do about a raised item. */
export type Move =
  | { kind: 'decide'; decision: DecisionKind; text?: string; now?: boolean }
  | { kind: 'write'; decision: DecisionKind }
  | { kind: 'promote'; decision: DecisionKind }
  | { kind: 'undo' }
  | { kind: 'flag'; blocking: boolean };

export interface Choice {
  icon: string;
  title: string;
  description?: string;
  move: Move;
}

export interface ChoiceGroup {
  title: string;
  choices: Choice[];
}

/** Empty once the agent has read the decision, or it has made a task. */
export function choicesFor({ options, decision, blocking, task }: RaisedItem): ChoiceGroup[] {
  if (decision?.canUndo === false) return [];
  const answers = options.map((text): Choice => ({
    icon: 'check',
    title: text,
    move: { kind: 'decide', decision: 'respond', text },
  }));
  const undo: Choice = { icon: 'discard', title: 'Undo Decision', move: { kind: 'undo' } };
  return [
    {
      title: 'answer',
      choices: [
        ...answers,
        { icon: 'reply', title: 'Respond…', move: { kind: 'write', decision: 'respond' } },
      ],
    },
    {
      title: 'make it a task',
      choices: [
        {
          icon: 'type-hierarchy-sub',
          title: 'Promote to Subtask…',
          description: `under ${task}`,
          move: { kind: 'promote', decision: 'promote_subtask' },
        },
        {
          icon: 'add',
          title: 'Promote to Task…',
          description: `beside ${task}`,
          move: { kind: 'promote', decision: 'promote_peer' },
        },
      ],
    },
    {
      title: 'set aside',
      choices: [
        {
          icon: 'thumbsup',
          title: 'Acknowledge',
          description: 'you have taken note',
          move: { kind: 'decide', decision: 'acknowledge' },
        },
        {
          icon: 'close',
          title: 'Dismiss',
          description: 'nothing is to be done',
          move: { kind: 'decide', decision: 'dismiss' },
        },
        {
          icon: 'comment',
          title: 'Dismiss with a Remark…',
          move: { kind: 'write', decision: 'dismiss' },
        },
      ],
    },
    {
      title: 'change',
      choices: [
        ...(decision === null ? [] : [undo]),
        {
          icon: blocking ? 'info' : 'question',
          title: blocking ? 'Mark as FYI' : 'Mark as Blocking',
          description: blocking
            ? 'it stops holding up accept'
            : 'it holds up accept while it is open',
          move: { kind: 'flag', blocking: !blocking },
        },
      ],
    },
  ];
}

export function promotionChoices(decision: DecisionKind): Choice[] {
  return [
    {
      icon: 'add',
      title: 'Make the Task Now',
      description: 'cannot be undone',
      move: { kind: 'decide', decision, now: true },
    },
    {
      icon: 'watch',
      title: 'Make It with the Next Turn or Accept',
      description: 'can be undone until then',
      move: { kind: 'decide', decision },
    },
    { icon: 'edit', title: 'Add Instructions, Then Make It…', move: { kind: 'write', decision } },
  ];
}
