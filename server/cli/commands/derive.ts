import type { Command } from 'commander';
import { counted } from '../../../shared/plain-text';
import type { NewTaskParams, TaskSummary } from '../../../shared/protocol/tasks';
import { linkedName } from '../../../shared/task-origin';
import { readFiles, sendFiles } from '../attachments';
import { deliver, fromEditor, type Words } from '../long-text';
import type { Register, Session } from '../session';
import { announceNewTask } from './launch-turn';
import {
  type CreateOptions,
  givenPrompt,
  newTaskParams,
  promptOnStdin,
  type StartOptions,
  withCreateOptions,
  withStartOptions,
} from './task-options';

type Options = CreateOptions & StartOptions;

const OVERRIDES = "\nWhatever no option names is the old task's. --tag replaces its tags.";

const LINK_HELP = `
The task gets a branch of its own, so yours stays as it is, wherever it is checked out.
"lazy sync" brings in the commits that you add to it later.
With an open pull request, the task follows it, and what the task adds is pushed to its
branch: only as a fast-forward, and never to a fork.

Examples:
  lazy link feature/login
  lazy link https://github.com/OWNER/REPOSITORY/pull/42
  lazy link origin/fix-42 --parent rel/1 --code fix-42`;

export const deriveCommands: Register = (program, action) => {
  const fromTask = (name: string, description: string): Command =>
    withStartOptions(withCreateOptions(program.command(name)))
      .description(description)
      .argument('<task>')
      .addHelpText('after', OVERRIDES);

  fromTask('clone', 'add a copy of a task to the backlog, without its work').action(action(clone));
  fromTask('redo', "close a task, and add one that does it afresh from its target's tip")
    .option('--reason <text>', 'why; it is kept with the old task')
    .action(action(redo));
  fromTask('rework', 'add a follow-up to an accepted task, with that task as context').action(
    action(rework),
  );
  withCreateOptions(program.command('link'))
    .description('make a task of a branch or a pull request, ready for review')
    .argument('<branch>', "a local branch, one on the remote, or a pull request's URL")
    .addHelpText('after', LINK_HELP)
    .action(action(link));
};

async function clone(session: Session, task: string, options: Options): Promise<void> {
  const made = await make(session, options, await givenPrompt(session, options), (params) =>
    session.call('lazy/tasks/clone', { ...params, task }),
  );
  await announceNewTask(
    session,
    made,
    `Created ${made.code}, a clone of ${sourceOf(made)}`,
    options,
  );
}

async function redo(
  session: Session,
  task: string,
  { reason, ...options }: Options & { reason?: string },
): Promise<void> {
  const made = await make(session, options, await givenPrompt(session, options), async (params) => {
    const result = await session.call('lazy/tasks/redo', { ...params, task, reason });
    const { replaced, keptFiles } = result;
    const files =
      keptFiles.length === 0 ? '' : `, with ${counted(keptFiles.length, 'uncommitted file')},`;
    const kept =
      replaced.head === null
        ? ''
        : ` Its work${files} is kept: "lazy reopen ${replaced.code}" brings it back.`;
    session.notice(`${replaced.code} is closed.${kept}`);
    return result.task;
  });
  await announceNewTask(
    session,
    made,
    `Created ${made.code} in place of ${sourceOf(made)}`,
    options,
  );
}

async function rework(session: Session, task: string, options: Options): Promise<void> {
  let words = await givenPrompt(session, options);
  if (words === null && !session.isInteractive) words = await promptOnStdin(session);
  else if (words === null && options.goal === undefined) {
    // Asked first, so that nobody writes for a task that cannot be reworked.
    const { actions } = await session.call('lazy/tasks/get', { task });
    if (actions.includes('rework')) words = fromEditor(session, '');
  }
  const made = await make(session, options, words, (params) =>
    session.call('lazy/tasks/rework', { ...params, task }),
  );
  await announceNewTask(
    session,
    made,
    `Created ${made.code}, a rework of ${sourceOf(made)}`,
    options,
  );
}

async function link(session: Session, branch: string, options: CreateOptions): Promise<void> {
  const made = await make(session, options, await givenPrompt(session, options), (params) =>
    session.call('lazy/tasks/link', { ...params, branch }),
  );
  await announceNewTask(session, made, `Linked ${sourceOf(made)} as ${made.code}`, {});
}

function make(
  session: Session,
  options: Options,
  prompt: Words | null,
  request: (params: NewTaskParams) => Promise<TaskSummary>,
): Promise<TaskSummary> {
  return deliver(prompt, async () => {
    // Both first, so that a mistyped name leaves no task behind.
    const files = await readFiles(session, options.attach);
    if (options.after !== undefined) await session.call('lazy/tasks/get', { task: options.after });
    const task = await request(newTaskParams(options, prompt));
    await sendFiles(session, { task: task.code, attach: true }, files);
    return task;
  });
}

function sourceOf({ origin }: TaskSummary): string {
  if (origin === null) return '';
  return origin.kind === 'link' ? linkedName(origin) : origin.task;
}
