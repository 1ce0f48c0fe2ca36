import type { TaskId } from './ids';

const BUILDER_PREFIX = 'builder:';
const SUMMARY_PREFIX = 'summary:';

/** Named after its conversation. No task's id or code has a colon. */
export type BuilderId = `${typeof BUILDER_PREFIX}${number}`;

/** One run of an agent that writes a summary. */
export type SummaryId = `${typeof SUMMARY_PREFIX}${string}`;

/** Whose environment and traffic something is. The last two stand where a task otherwise does. */
export type OwnerId = TaskId | BuilderId | SummaryId;

export function builderId(conversation: number): BuilderId {
  return `${BUILDER_PREFIX}${conversation}`;
}

export function isBuilder(owner: string): owner is BuilderId {
  return owner.startsWith(BUILDER_PREFIX);
}

export function summaryId(name: string): SummaryId {
  return `${SUMMARY_PREFIX}${name}`;
}

export function isSummary(owner: string): owner is SummaryId {
  return owner.startsWith(SUMMARY_PREFIX);
}

export function isTaskless(owner: string): owner is BuilderId | SummaryId {
  return isBuilder(owner) || isSummary(owner);
}
