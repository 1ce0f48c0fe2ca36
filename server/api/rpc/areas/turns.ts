import type { TaskSummary } from '../../../../shared/protocol/tasks';
import type { turnMethods } from '../../../../shared/protocol/turns';
import { startTask } from '../../../merge/follow-through/start-dependents';
import type { Task } from '../../../store/task-table';
import { findTask } from '../../../tasks/find-task';
import { summarize } from '../../../tasks/summary';
import { listTurns } from '../../../turns/history';
import { requestTurn } from '../../../turns/request-turn';
import { watchOutput } from '../../../turns/watch';
import type { AreaHandlers } from '../dispatcher';

export const turnHandlers: AreaHandlers<typeof turnMethods> = (services, streams) => {
  const { store, layout } = services;
  const summary = async (task: Task | Promise<Task>): Promise<TaskSummary> =>
    summarize(layout, await task);

  return {
    'lazy/turns/start': (params, call) => summary(startTask(services, params, call)),
    'lazy/turns/unblock': (params, call) => summary(requestTurn(services, 'unblock', params, call)),
    'lazy/turns/resume': (params, call) => summary(requestTurn(services, 'resume', params, call)),
    'lazy/turns/list': (params) => listTurns(store, params),
    'lazy/turns/watch': async ({ task: name, until, from: wanted }) => {
      const task = findTask(store, name);
      const from = await services.outputLogs.locate(task.id, wanted);
      const source = (signal: AbortSignal): AsyncGenerator<Buffer> =>
        watchOutput(services, task, { until, from }, signal);
      return { ...streams.add(source), from };
    },
  };
};
