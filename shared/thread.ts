/** A comment waits for the next unblock. An ask is answered now, and an answer is the agent's. */
export const MESSAGE_INTENTS = ['comment', 'ask', 'answer'] as const;
export type MessageIntent = (typeof MESSAGE_INTENTS)[number];

/**
 * A comment goes from `pending` to `delivered`. An ask goes from `pending` through `asking` to
 * `answered` or `failed`. An answer is always `delivered`.
 */
export const MESSAGE_STATES = [
  'pending',
  'delivered',
  'asking',
  'answered',
  'failed',
  'withdrawn',
] as const;
export type MessageState = (typeof MESSAGE_STATES)[number];

/** Who answers an ask: the session that did the work, or a new agent given the task's record. */
export const ANSWER_SOURCES = ['session', 'record'] as const;
export type AnswerSource = (typeof ANSWER_SOURCES)[number];
