import { counted } from '../../../shared/plain-text';
import type { AwaitingTask } from '../../../shared/protocol/tasks';
import { ago } from '../../../shared/time-text';
import { taskRow } from '../tasks/task-row';
import type { Row } from '../tree/row';

type Compare = (one: AwaitingTask, other: AwaitingTask) => number;

const newestFirst: Compare = (one, other) => other.since.localeCompare(one.since);

/** Trouble, then decisions, then finished work, then the rest. */
function urgency({ problem, status, blockingItems, final }: AwaitingTask): number {
  if (problem !== null || status === 'interrupted') return 3;
  if (status === 'conflict' || blockingItems > 0) return 2;
  return final === null ? 0 : 1;
}

export const QUEUE_ORDERS = {
  newest: { title: 'Newest First', compare: newestFirst },
  oldest: { title: 'Longest Waiting First', compare: (one, other) => newestFirst(other, one) },
  urgency: {
    title: 'Failures and Decisions First',
    compare: (one, other) => urgency(other) - urgency(one),
  },
  subtasks: {
    title: 'Most Subtasks First',
    compare: (one, other) => other.descendants - one.descendants,
  },
  name: {
    title: 'By Name',
    compare: (one, other) => one.code.localeCompare(other.code, 'en', { numeric: true }),
  },
} satisfies Record<string, { title: string; compare: Compare }>;
export type QueueOrder = keyof typeof QUEUE_ORDERS;

/** What was stored may be from a version with other orders. */
export function queueOrderFrom(stored: unknown): QueueOrder {
  return typeof stored === 'string' && Object.hasOwn(QUEUE_ORDERS, stored)
    ? (stored as QueueOrder)
    : 'newest';
}

export function queueRows(root: string, tasks: AwaitingTask[], order: QueueOrder): Row[] {
  const { compare } = QUEUE_ORDERS[order];
  return tasks
    .toSorted((one, other) => compare(one, other) || newestFirst(one, other))
    .map((task) => {
      const { since, blockingItems, queuedComments, descendants } = task;
      const remarks = [
        blockingItems > 0 && counted(blockingItems, 'question'),
        queuedComments > 0 && counted(queuedComments, 'queued comment'),
        descendants > 0 && counted(descendants, 'subtask'),
        ago(since),
      ];
      return taskRow(root, task, { remarks });
    });
}
