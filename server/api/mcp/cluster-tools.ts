import { deferralReason } from '../../../shared/protocol/clusters';
import { taskName } from '../../../shared/protocol/method';
import { deferTask, undeferTask } from '../../tasks/clusters/defer';
import { taskToActOn } from './scope';
import type { RegisterTools } from './tool-kit';

export const clusterTools: RegisterTools = (kit) => {
  const { server, answer, services, call } = kit;
  if (!kit.mayAct) return;
  const taskId = taskName.describe("The subtask's code or id.");

  server.registerTool(
    'lazy_defer',
    {
      description:
        'Sets a subtask aside for later, so that its cluster can finish without it. It keeps its work, stays open for a person, and moves up when the cluster is accepted. Stop it first if it is running. Use lazy_close for one that is not wanted at all.',
      inputSchema: {
        task_id: taskId,
        reason: deferralReason
          .min(1, 'must not be blank')
          .describe('Why, and what it would take to go on. A person reads this.'),
      },
    },
    ({ task_id: name, reason }, extra) =>
      answer(() => {
        const { code: task } = taskToActOn(kit, name, 'subtasks');
        return { deferred: deferTask(services.store, { task, reason }, call(extra)).code };
      }),
  );

  server.registerTool(
    'lazy_undefer',
    {
      description:
        'Has a deferred subtask count for its cluster again, without running it. Starting, unblocking or resuming it does that too.',
      inputSchema: { task_id: taskId },
    },
    ({ task_id: name }, extra) =>
      answer(() => {
        const { code: task } = taskToActOn(kit, name, 'subtasks');
        return { undeferred: undeferTask(services.store, { task }, call(extra)).code };
      }),
  );
};
