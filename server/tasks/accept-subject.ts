import type { TaskId } from '../../shared/ids';

/** Of the system message about an accept that failed. It lasts until the task lands or is closed. */
export function acceptSubject({ id }: { id: TaskId }): string {
  return `accept:${id}`;
}
