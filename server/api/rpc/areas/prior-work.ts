import type { priorWorkMethods } from '../../../../shared/protocol/prior-work';
import { relatedTasks } from '../../../knowledge/prior-work/related-tasks';
import { findTask } from '../../../tasks/find-task';
import type { AreaHandlers } from '../dispatcher';

export const priorWorkHandlers: AreaHandlers<typeof priorWorkMethods> = ({ store }) => ({
  'lazy/tasks/related': ({ task, ...text }) => ({
    tasks: relatedTasks(store, task === undefined ? null : findTask(store, task), text),
  }),
});
