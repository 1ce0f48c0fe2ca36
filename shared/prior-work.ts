import type { RelatedTask } from './protocol/prior-work';

/** How much of a goal or a prompt is read to tell what a task is about. */
export const ABOUT_CHARACTERS = 2000;

const OUTCOMES: Record<RelatedTask['outcome'], string> = {
  backlog: 'not started',
  open: 'in progress',
  accepted: 'accepted',
  reverted: 'accepted, then reverted',
  rejected: 'rejected',
  closed: 'closed',
};

export function outcomeText({ outcome }: RelatedTask): string {
  return OUTCOMES[outcome];
}
