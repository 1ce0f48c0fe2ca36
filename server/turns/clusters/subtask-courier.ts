import { progressText } from '../../../shared/cluster';
import type { TaskId } from '../../../shared/ids';
import type { Masker } from '../../../shared/masker';
import { oneLine } from '../../../shared/plain-text';
import { isOverOwnBudget } from '../../../shared/task-status';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { chargesOf } from '../../tasks/clusters/subtasks';
import type { Courier } from '../cargo';
import { fill } from '../compose-prompt';
import template from '../prompts/subtasks.md?raw';
import { needOf } from './need';

interface Collaborators {
  store: Store;
  maskerOf: (task: TaskId) => Masker;
}

const SUBTASKS_LISTED = 100;

/** Tells a cluster's agent where its subtasks stand. */
export function subtaskCourier({ store, maskerOf }: Collaborators): Courier {
  return ({ task }) => {
    if (task.cluster === null || store.tasks.children(task.code, 1).length === 0) {
      return Promise.resolve(null);
    }
    const { running, back, unstarted } = chargesOf(store, task);
    const line = (each: Task, standing: string): string =>
      `- \`${each.code}\` ${standing}: ${oneLine(maskerOf(each.id).text(each.goal))}`;
    const lines = [
      ...back.map((each) => line(each, needOf(each).standing)),
      ...running.map((each) => line(each, 'is running')),
      ...unstarted.map((each) => line(each, needOf(each).standing)),
    ];
    return Promise.resolve({
      section: fill(template, {
        progress: progressText(task.cluster),
        subtasks: lines.slice(0, SUBTASKS_LISTED).join('\n') || 'None is left to see to.',
      }),
      onLaunch() {
        for (const { id, turnCount } of back.slice(0, SUBTASKS_LISTED)) {
          // It may have been set going again while this turn was prepared.
          const now = store.tasks.get(id);
          const isStillBack = now.status !== 'working' || isOverOwnBudget(now);
          if (now.turnCount === turnCount && isStillBack) store.tasks.markReported(id);
        }
      },
    });
  };
}
