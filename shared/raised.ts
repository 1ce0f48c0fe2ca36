export const DECISIONS = [
  'respond',
  'promote_subtask',
  'promote_peer',
  'dismiss',
  'acknowledge',
] as const;
export type DecisionKind = (typeof DECISIONS)[number];

export const DECISION_WORDS: Record<DecisionKind, string> = {
  respond: 'Answered',
  promote_subtask: 'Promoted to a subtask',
  promote_peer: 'Promoted to a task',
  dismiss: 'Dismissed',
  acknowledge: 'Acknowledged',
};

/** `pending` rides the next turn. `settled` was decided, and the task ended before it was read. */
export const RAISED_STATES = ['open', 'pending', 'delivered', 'settled'] as const;
export type RaisedState = (typeof RAISED_STATES)[number];

export function isPromotion(kind: DecisionKind | null): boolean {
  return kind === 'promote_subtask' || kind === 'promote_peer';
}
