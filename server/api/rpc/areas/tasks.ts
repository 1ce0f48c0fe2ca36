import type { taskMethods, TaskSummary } from '../../../../shared/protocol/tasks';
import { createAndFollow } from '../../../merge/follow-through/start-dependents';
import { listReviewQueue } from '../../../review/review-queue';
import type { Task } from '../../../store/task-table';
import { describeTask, listPrompts } from '../../../tasks/describe';
import { editTask } from '../../../tasks/edit';
import { listEndedTasks, listTasks } from '../../../tasks/list';
import { stopTask } from '../../../tasks/stop';
import { summarize } from '../../../tasks/summary';
import { throughput } from '../../../tasks/throughput';
import { waitForTask } from '../../../tasks/wait';
import type { AreaHandlers } from '../dispatcher';

export const taskHandlers: AreaHandlers<typeof taskMethods> = (services) => {
  const { store, layout } = services;
  const summary = async (task: Task | Promise<Task>): Promise<TaskSummary> =>
    summarize(layout, await task);

  return {
    'lazy/tasks/create': (params, call) => summary(createAndFollow(services, params, call)),
    'lazy/tasks/edit': (params, call) => summary(editTask(services, params, call)),
    'lazy/tasks/list': (params) => listTasks(services, params),
    'lazy/tasks/reviewQueue': (params) => listReviewQueue(services, params),
    'lazy/tasks/ended': (params) => listEndedTasks(services, params),
    'lazy/tasks/count': () => ({ counts: store.tasks.countByStatus() }),
    'lazy/tasks/throughput': (params) => throughput(store, params),
    'lazy/tasks/get': ({ task }) => describeTask(services, task),
    'lazy/tasks/prompts': (params) => listPrompts(store, params),
    'lazy/tasks/wait': (params, call) => summary(waitForTask(store, params, call)),
    'lazy/tasks/stop': (params, call) => summary(stopTask(services, params, call)),
  };
};
