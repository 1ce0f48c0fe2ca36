import { tagNames } from '../../../shared/protocol/tasks';
import { changeTags } from '../../tasks/tags';
import { taskToActOn } from './scope';
import { taskParameter } from './task-parameter';
import type { RegisterTools } from './tool-kit';

const TOOLS = [
  {
    name: 'lazy_tag',
    change: 'add',
    description:
      'Adds tags to a task, by which lazy_list and lazy_search find it. A tag is letters and digits, with - _ . or / between them.',
  },
  { name: 'lazy_untag', change: 'remove', description: 'Takes tags off a task.' },
] as const;

export const tagTools: RegisterTools = (kit) => {
  if (!kit.mayAct) return;

  for (const { name, change, description } of TOOLS) {
    kit.server.registerTool(
      name,
      {
        description,
        inputSchema: { task_id: taskParameter(kit), tags: tagNames.min(1) },
        annotations: { idempotentHint: true },
      },
      ({ task_id: wanted, tags }, extra) =>
        kit.answer(() => {
          const { code: task } = taskToActOn(kit, wanted, 'itself_or_subtasks');
          const changed = changeTags(kit.services.store, change, { task, tags }, kit.call(extra));
          return { task, tags: changed.tags };
        }),
    );
  }
};
