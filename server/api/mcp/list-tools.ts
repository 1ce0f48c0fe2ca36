import { z } from 'zod';
import { progressText } from '../../../shared/cluster';
import { cursor, taskName } from '../../../shared/protocol/method';
import { tagNames } from '../../../shared/protocol/tasks';
import {
  isActive,
  needsPerson,
  OPEN,
  TASK_STATUSES,
  type TaskStatus,
} from '../../../shared/task-status';
import { tagsFrom } from '../../../shared/task-tag';
import type { Task } from '../../store/task-table';
import { findTask } from '../../tasks/find-task';
import { summarize } from '../../tasks/summary';
import type { Services } from '../services';
import { maskAnswer } from './mask-answer';
import { clipped, fitting, NEXT_OF_LAST, onward } from './paging';
import type { RegisterTools } from './tool-kit';

/** Per call, so that a filter which matches little cannot hold up the daemon. */
const TASKS_LOOKED_AT = 2000;
const LINE_BYTES = 300;

const narrowing = z.object({
  parent: taskName.optional().describe('Only the direct subtasks of this task.'),
  tags: tagNames.optional().describe('Only tasks that have all of these tags.'),
  limit: z.int().min(1).max(200).default(50),
  cursor: cursor.optional().describe(NEXT_OF_LAST),
});

interface Query extends z.output<typeof narrowing> {
  statuses: readonly TaskStatus[] | null;
  keeps?: (task: Task) => boolean;
}

export const listTools: RegisterTools = ({ server, answer, services }) => {
  const annotations = { readOnlyHint: true };
  server.registerTool(
    'lazy_list',
    {
      description:
        "Lists the project's open tasks, oldest first, a few fields each. Look here for overlapping work before you create a task. lazy_show has the rest of a task, and lazy_search finds tasks by their words.",
      inputSchema: {
        all: z.boolean().default(false).describe('Include complete and abandoned tasks.'),
        status: z.enum(TASK_STATUSES).optional().describe('Only tasks in this status.'),
        ...narrowing.shape,
      },
      annotations,
    },
    ({ all, status, ...rest }) =>
      answer(() => list(services, { ...rest, statuses: status ? [status] : all ? null : OPEN })),
  );

  server.registerTool(
    'lazy_active',
    {
      description:
        'Lists the tasks that are running or will go on by themselves, with what each is doing or waiting for. To wait for one, call lazy_wait rather than this in a loop.',
      inputSchema: narrowing.shape,
      annotations,
    },
    (request) => answer(() => list(services, { ...request, statuses: OPEN, keeps: isActive })),
  );

  server.registerTool(
    'lazy_blocked',
    {
      description:
        'Lists the tasks that have stopped and need a review or a decision. "final" says that the agent declared its work done, and "problem" why it could not go on.',
      inputSchema: narrowing.shape,
      annotations,
    },
    (request) => answer(() => list(services, { ...request, statuses: OPEN, keeps: needsPerson })),
  );
};

function list(services: Services, query: Query): object {
  const found = candidates(services, query);
  const looked = found.slice(0, TASKS_LOOKED_AT);
  const kept = looked.filter(query.keeps ?? (() => true));
  const items = fitting(kept.slice(0, query.limit).map((task) => briefOf(services, task)));
  const unseen = found.length > looked.length ? looked.at(-1) : undefined;
  const last = items.length < kept.length ? kept[items.length - 1] : unseen;
  return { items, ...onward(last === undefined ? null : String(last.seq)) };
}

function candidates({ store }: Services, query: Query): Task[] {
  const { statuses, parent, keeps, limit } = query;
  const after = Number(query.cursor ?? 0);
  const tags = tagsFrom(query.tags ?? []);
  if (parent === undefined) {
    return store.tasks.list(statuses, after, (keeps ? TASKS_LOOKED_AT : limit) + 1, tags);
  }
  return store.tasks
    .children(findTask(store, parent).code)
    .filter(({ seq, status }) => seq > after && (statuses?.includes(status) ?? true))
    .filter((task) => tags.every((tag) => task.tags.includes(tag)));
}

/** What is empty is left out, since a list is paid for by the row. */
function briefOf({ store, layout, maskerOf }: Services, task: Task): object {
  const summary = maskAnswer(summarize(layout, task), maskerOf(task.id));
  const { id, code, goal, status, type, parent, tags, waiting, progress, problem } = summary;
  const blockingItems = store.raised.openBlocking(task.id).length;
  return {
    id,
    code,
    goal,
    status,
    type,
    turns: summary.turnCount,
    ...(parent !== null && { parent }),
    ...(tags.length > 0 && { tags }),
    ...(waiting !== null && { waiting }),
    ...(progress !== null && { progress: clipped(progress, LINE_BYTES) }),
    ...(summary.cluster !== null && { cluster: progressText(summary.cluster) }),
    ...(summary.deferred !== null && { deferred: true }),
    ...(summary.final !== null && { final: true }),
    ...(problem !== null && { problem: clipped(problem.message, LINE_BYTES) }),
    ...(blockingItems > 0 && { blockingItems }),
  };
}
