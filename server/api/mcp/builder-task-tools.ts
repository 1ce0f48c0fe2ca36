import { z } from 'zod';
import { longText, shortText, taskName } from '../../../shared/protocol/method';
import { raisedMethods } from '../../../shared/protocol/raised';
import { linkSource } from '../../../shared/protocol/derive';
import { linkTask } from '../../forge/link/link';
import { cloneTask } from '../../merge/derive/clone';
import { draftRedo, redoTask } from '../../merge/derive/redo';
import { checkMove, requestMove } from '../../merge/trees/request-move';
import { decideRaised, requireUndecided } from '../../review/raised/decide';
import { findRaised } from '../../review/raised/describe';
import { findTask } from '../../tasks/find-task';
import { checkReopen, reopenTask } from '../../tasks/reopen';
import { uncommittedFiles } from '../../tasks/uncommitted';
import { act, standing } from './acting';
import { confirmationField } from './confirmation/confirm';
import { confirmEnding, confirmMove, confirmPromotion, confirmReopen } from './confirmation/losses';
import { taskField, taskFields } from './task-fields';
import type { RegisterTools } from './tool-kit';

const parent = taskName.describe(
  'The task that it is a subtask of, or the branch that it lands on.',
);
const newTaskFields = { ...taskFields, parent: parent.optional() };

/** What rearranges the project's tasks is left to the builder, which sees all of them. */
export const builderTaskTools: RegisterTools = (kit) => {
  if (kit.turn !== null || !kit.mayAct) return;
  const { server, services } = kit;
  const { store } = services;
  const confirmable = { task_id: taskField(kit), ...confirmationField(kit) };

  server.registerTool(
    'lazy_clone',
    {
      description:
        'Adds a backlog task with the goal, prompt, type, agent, tags, attachments and parent of another, but none of its work. What you give overrides those. The original stays as it is.',
      inputSchema: { task_id: taskField(kit), ...newTaskFields },
    },
    ({ task_id: task, ...wish }, extra) =>
      act(kit, extra, async (call) => standing(await cloneTask(services, { task, ...wish }, call))),
  );

  server.registerTool(
    'lazy_redo',
    {
      description:
        "Closes a task and adds a backlog task in its place, which starts afresh from the target and is told of the first attempt. Use it when the work is beyond feedback. What you give overrides the old task's settings.",
      annotations: { destructiveHint: true },
      inputSchema: {
        ...confirmable,
        ...newTaskFields,
        reason: longText.optional().describe('Why. It is kept with the old task.'),
      },
    },
    ({ task_id: name, confirmation_code: code, reason, ...wish }, extra) =>
      act(kit, extra, async (call) => {
        const params = { task: name, reason, ...wish };
        const { old } = await draftRedo(services, params, call);
        if (old.status !== 'abandoned') {
          const uncommitted = (await uncommittedFiles(services, old)).length;
          await confirmEnding(kit, 'redo', old, { uncommitted, wish }, code);
        }
        const { task, replaced } = await redoTask(services, params, call);
        return { ...standing(task), replaced: replaced.code };
      }),
  );

  server.registerTool(
    'lazy_reparent',
    {
      description:
        'Moves a task that is not working, with only its own work, under another task or onto a branch. Its subtasks follow it.',
      inputSchema: {
        ...confirmable,
        parent,
        resolve: z
          .boolean()
          .optional()
          .describe('On a conflict, move it anyway and have its agent resolve the conflict.'),
      },
    },
    ({ task_id: name, parent: named, resolve = false, confirmation_code: code }, extra) =>
      act(kit, extra, async (call) => {
        const params = { task: name, parent: named, resolve };
        const place = await checkMove(services, params);
        await confirmMove(kit, findTask(store, name), { target: place.target, resolve }, code);
        const { task, outcome } = await requestMove(services, params, call);
        return { ...standing(task), outcome };
      }),
  );

  server.registerTool(
    'lazy_reopen',
    {
      description:
        'Brings an accepted, rejected or closed task back, with its commits and uncommitted files. It starts no turn, and takes back nothing that has landed.',
      inputSchema: { ...confirmable, reason: longText.optional().describe('Why.') },
    },
    ({ task_id: name, reason, confirmation_code: code }, extra) =>
      act(kit, extra, async (call) => {
        confirmReopen(kit, checkReopen(store, name), code);
        return standing(await reopenTask(services, { task: name, reason }, call));
      }),
  );

  server.registerTool(
    'lazy_link',
    {
      description:
        'Makes a task, ready for review, of an existing branch or an open pull request. The task gets a branch of its own. What it adds is pushed to the pull request, if there is one and it is not from a fork.',
      inputSchema: {
        branch: linkSource.describe(
          "Such as fix-login, origin/fix-login, or a pull request's URL.",
        ),
        ...newTaskFields,
      },
    },
    (params, extra) =>
      act(kit, extra, async (call) => standing(await linkTask(services, params, call))),
  );

  server.registerTool(
    'lazy_raised_promote',
    {
      description:
        'Makes a backlog task of an undecided item that an agent raised, and marks the item as decided. lazy_raised_items lists them.',
      inputSchema: {
        item_id: raisedMethods['lazy/raised/get'].params.shape.id.describe("The item's id."),
        as: z
          .enum(['peer', 'subtask'])
          .optional()
          .describe('Beside the task that raised it, which is the default, or under that task.'),
        goal: shortText.optional().describe("By default it is the item's first sentence."),
        code: shortText.optional().describe('By default it is the one that the agent proposed.'),
        note: longText.optional().describe("Added to the new task's prompt."),
        ...confirmationField(kit),
      },
    },
    ({ item_id: id, as = 'peer', goal, code, note: text = '', confirmation_code }, extra) =>
      act(kit, extra, (call) => {
        const item = findRaised(store, id);
        requireUndecided(item);
        confirmPromotion(kit, item, { as, goal, code }, confirmation_code);
        const decision = `promote_${as}` as const;
        decideRaised(store, { id, decision, text, goal, code, now: true }, call);
        const { promotedTo } = findRaised(store, id);
        if (promotedTo === null) throw new Error(`Promoting item ${id} made no task.`);
        return standing(findTask(store, promotedTo));
      }),
  );
};
