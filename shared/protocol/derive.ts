import { z } from 'zod';
import { longText, method, nothing, PERSON, PERSON_OR_BUILDER, taskName } from './method';
import { newTask, tagNames, taskSummary } from './tasks';

/** A branch, or the URL or number of a pull request. */
export const linkSource = z.string().trim().min(1, 'must not be blank').max(2000);

const fromTask = newTask.extend({ task: taskName });
const tagChange = z.object({ task: taskName, tags: tagNames.min(1) });

export const deriveMethods = {
  'lazy/tasks/clone': method({
    summary:
      'Adds a backlog task with the goal, prompt, type, agent, tags, attachments and parent of another. What is given overrides those.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: fromTask,
    result: taskSummary,
  }),
  'lazy/tasks/redo': method({
    summary:
      'Closes a task, keeping its work, and adds a backlog task in its place that is told of the first attempt.',
    effect: 'write',
    callers: PERSON,
    params: fromTask.extend({ reason: longText.optional() }),
    result: z.object({ task: taskSummary, replaced: taskSummary, keptFiles: z.array(z.string()) }),
  }),
  'lazy/tasks/rework': method({
    summary:
      'Adds a backlog task that follows up on an accepted one. It needs a `goal` or a `prompt`.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: fromTask,
    result: taskSummary,
  }),
  'lazy/tasks/link': method({
    summary:
      'Makes a task, ready for review, of a branch or of the pull request whose URL is given as `branch`. A branch is only ever read, unless it has an open request: that one is fast-forwarded to what the task adds.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: newTask.extend({ branch: linkSource }),
    result: taskSummary,
  }),
  'lazy/tags/add': method({
    summary: 'Tags a task.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: tagChange,
    result: taskSummary,
  }),
  'lazy/tags/remove': method({
    summary: 'Takes tags off a task.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: tagChange,
    result: taskSummary,
  }),
  'lazy/tags/list': method({
    summary: 'Lists the tags in use, with how many tasks have each.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: nothing,
    result: z.object({ tags: z.array(z.object({ tag: z.string(), tasks: z.number() })) }),
  }),
};
