import { longText, words } from '../../../shared/protocol/method';
import { requestSync } from '../../merge/sync/request-sync';
import { requireNotStoppedByPerson, stopTask } from '../../tasks/stop';
import { requestTurn } from '../../turns/request-turn';
import { act, standing } from './acting';
import { taskToActOn } from './scope';
import { taskField } from './task-fields';
import type { RegisterTools } from './tool-kit';

const RETURNS = 'It returns once the agent has launched or is queued; lazy_wait waits for the end.';

/** The tools that set another task's agent going, and stop it. */
export const turnTools: RegisterTools = (kit) => {
  if (!kit.mayAct) return;
  const { server, services } = kit;
  const named = { task_id: taskField(kit) };
  const codeOf = (name: string): string => taskToActOn(kit, name, 'subtasks').code;
  const toSetGoing = (name: string): string => {
    const task = taskToActOn(kit, name, 'subtasks');
    if (kit.turn !== null) requireNotStoppedByPerson(services.store, task);
    return task.code;
  };

  server.registerTool(
    'lazy_start',
    {
      description: `Starts a task that is in the backlog. A subtask starts from its parent's last commit, without uncommitted files. ${RETURNS}`,
      inputSchema: named,
    },
    ({ task_id: name }, extra) =>
      act(kit, extra, async (call) =>
        standing(await requestTurn(services, 'start', { task: toSetGoing(name) }, call)),
      ),
  );

  server.registerTool(
    'lazy_unblock',
    {
      description: `Sends feedback to a task whose turn has ended, and has its agent work on it. Prefer this to rejecting work that is not right yet. ${RETURNS}`,
      inputSchema: {
        ...named,
        feedback: words.describe('What is to change and why, or the answer to its question.'),
      },
    },
    ({ task_id: name, feedback: message }, extra) =>
      act(kit, extra, async (call) =>
        standing(await requestTurn(services, 'unblock', { task: toSetGoing(name), message }, call)),
      ),
  );

  server.registerTool(
    'lazy_resume',
    {
      description: `Has a stopped or interrupted task carry on, with no new feedback. ${RETURNS}`,
      inputSchema: named,
    },
    ({ task_id: name }, extra) =>
      act(kit, extra, async (call) =>
        standing(await requestTurn(services, 'resume', { task: toSetGoing(name) }, call)),
      ),
  );

  server.registerTool(
    'lazy_stop',
    {
      description:
        "Ends a task's running turn, or cancels the one that is queued. Its files and commits stay. Use it for a task that has gone down the wrong path.",
      inputSchema: {
        ...named,
        reason: longText.optional().describe('Why. Its agent is told with its next turn.'),
      },
    },
    ({ task_id: name, reason }, extra) =>
      act(kit, extra, async (call) =>
        standing(await stopTask(services, { task: codeOf(name), reason }, call)),
      ),
  );

  server.registerTool(
    'lazy_sync',
    {
      description:
        "Merges the commits that a task's parent or target has gained into the task, whose turn must have ended. On a conflict the outcome is `resolving`: its agent gets a turn to resolve it, which lazy_wait waits for.",
      inputSchema: named,
    },
    ({ task_id: name }, extra) =>
      act(kit, extra, async (call) => {
        const { task, outcome, unfinished } = await requestSync(
          services,
          { task: toSetGoing(name) },
          call,
        );
        const conflicts = unfinished?.conflicts.map(({ path }) => path);
        return { ...standing(task), outcome, conflicts };
      }),
  );
};
