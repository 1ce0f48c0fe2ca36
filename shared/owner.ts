import type { TaskId } from './ids';

const BUILDER_PREFIX = 'builder:';

/** Named after its conversation. No task's id or code has a colon. */
export type BuilderId = `${typeof BUILDER_PREFIX}${number}`;

/** Whose environment and traffic something is. A builder stands where a task otherwise does. */
export type OwnerId = TaskId | BuilderId;

export function builderId(conversation: number): BuilderId {
  return `${BUILDER_PREFIX}${conversation}`;
}

export function isBuilder(owner: string): owner is BuilderId {
  return owner.startsWith(BUILDER_PREFIX);
}
