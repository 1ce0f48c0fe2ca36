import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { TASK_TYPES, type TaskType } from '../../../shared/task-type';
import { REVIEW_MODES, type ReviewMode } from '../../../shared/turn';
import {
  type AttachOptions,
  readFiles,
  sendFiles,
  uploadAttachments,
  withAttachOption,
} from '../attachments';
import {
  deliver,
  fromEditor,
  fromFile,
  fromFlag,
  fromStdin,
  gaveUpOnStdin,
  type Words,
} from '../long-text';
import { withNextSteps } from '../output/task-text';
import { askLine } from '../questions';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';
import { agentChoice, type AgentOptions, withAgentOptions } from './agent-options';
import { launchTurn } from './launch-turn';

interface TaskOptions extends AgentOptions {
  goal?: string;
  prompt?: string;
  promptFile?: string;
  type?: TaskType;
  review?: ReviewMode;
}

interface CreateOptions extends TaskOptions, AttachOptions {
  code?: string;
  parent?: string;
}

const CREATE_EXAMPLES = `
Examples:
  lazy create --goal "Add a health check" --code health --prompt "Serve it at /healthz."
  lazy create --goal "Port the parser" --parent rel/1 --start < plan.md`;

export const createCommands: Register = (program, action) => {
  withCreateOptions(program.command('create'))
    .description('add a task to the backlog')
    .option('--start', 'start it at once')
    .allowExcessArguments()
    .addHelpText('after', CREATE_EXAMPLES)
    .action(
      action(async (session, options: CreateOptions & { start?: boolean }, { args }: Command) => {
        if (args.length > 0) throw goalWithoutFlag('create', args.join(' '));
        const task = await create(session, options);
        if (options.start) return startCreated(session, task);
        await session.print(task, () =>
          withNextSteps(`Created ${task.code}, to land on ${task.target}.`, task),
        );
      }),
    );

  withCreateOptions(program.command('start'))
    .description('start a task, or create one and start it')
    .argument('[task]', 'a task in the backlog; leave out to create one')
    .action(
      action(async (session, task: string | undefined, options: CreateOptions) => {
        if (task === undefined) return startCreated(session, await create(session, options));
        if (/\s/.test(task)) throw goalWithoutFlag('start', task);
        const { goal, prompt, promptFile, type, code, parent } = options;
        if ((goal ?? prompt ?? promptFile ?? type ?? code ?? parent) !== undefined) {
          throw new UsageError('Name a task, or describe a new one, but not both.', {
            next: `To change ${task} first, edit it.`,
            command: 'lazy edit --help',
          });
        }
        await uploadAttachments(session, task, options.attach);
        await launchTurn(session, 'lazy/turns/start', {
          task,
          review: options.review,
          ...agentChoice(options),
        });
      }),
    );

  withTaskOptions(program.command('edit'))
    .description("change a task's goal, prompt, type or agent")
    .argument('<task>')
    .addHelpText('after', '\nWith no option, the prompt comes from stdin or opens in $EDITOR.')
    .action(action(edit));
};

function goalWithoutFlag(verb: string, text: string): UsageError {
  return new UsageError('The goal of a new task goes after --goal.', {
    next: 'In quotes, if it has spaces:',
    command: `lazy ${verb} --goal ${shellQuote(text)}`,
  });
}

function withTaskOptions(command: Command): Command {
  return withAgentOptions(
    command
      .option('--goal <text>', 'what is to be achieved, in one line')
      .addOption(new Option('--prompt <text>', 'instructions in full').conflicts('promptFile'))
      .option('--prompt-file <file>', 'read the instructions from a file, or from stdin with -')
      .addOption(new Option('--type <type>', 'the kind of work').choices(TASK_TYPES))
      .addOption(
        new Option('--review <mode>', 'how an agent reviews the work').choices(REVIEW_MODES),
      ),
  );
}

function withCreateOptions(command: Command): Command {
  return withAttachOption(withTaskOptions(command))
    .option('--code <code>', "the task's short name; by default made from the goal")
    .option(
      '--parent <task-or-branch>',
      'what to start from and land on; a task makes this its subtask',
    );
}

async function create(session: Session, options: CreateOptions): Promise<TaskSummary> {
  if (options.goal === undefined && !session.isInteractive) {
    throw new UsageError('A new task needs --goal.', {
      next: 'Say in one line what is to be achieved.',
      command: 'lazy create --goal "…"',
    });
  }
  const words = (await givenPrompt(session, options)) ?? (await promptOnStdin(session));
  return deliver(words, async () => {
    // Read first, so that a mistyped path leaves no task behind.
    const files = await readFiles(session, options.attach);
    await session.connect();
    const goal = options.goal ?? (await askLine('What is the goal, in one line?'));
    const { code, parent, type, review } = options;
    const params = {
      goal,
      code,
      parent,
      type,
      review,
      prompt: words?.text,
      ...agentChoice(options),
    };
    const task = await session.call('lazy/tasks/create', params);
    await sendFiles(session, { task: task.code, attach: true }, files);
    return task;
  });
}

/** Says so, since inside a `while read` loop this takes the rest of the loop's input. */
async function promptOnStdin(session: Session): Promise<Words | null> {
  const waiting = setTimeout(() => {
    const message = 'Waiting for the prompt on stdin. To go without one, give --prompt "".';
    session.progress.show({ kind: 'notice', message });
  }, 1000);
  const words = await fromStdin(session).finally(() => clearTimeout(waiting));
  const message =
    words === null
      ? 'The task has a goal and no prompt. To wait for one on stdin, use --prompt-file -.'
      : 'The prompt was read from stdin.';
  if (words !== null || gaveUpOnStdin()) session.progress.show({ kind: 'notice', message });
  return words;
}

async function startCreated(session: Session, { code }: TaskSummary): Promise<void> {
  try {
    await launchTurn(session, 'lazy/turns/start', { task: code });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const next = `${error.remedy.next} The task was created; start it with "lazy start ${code}".`;
    throw new Refusal(error.code, error.message, { ...error.remedy, next });
  }
}

async function edit(session: Session, name: string, options: TaskOptions): Promise<void> {
  const { goal, type, review } = options;
  const changes = { goal, type, review, ...agentChoice(options) };
  let words = await givenPrompt(session, options);
  if (words === null && Object.values(changes).every((value) => value === undefined)) {
    words = session.isInteractive
      ? fromEditor(session, (await session.call('lazy/tasks/get', { task: name })).prompt)
      : await fromStdin(session);
    if (words === null) {
      throw new UsageError('There is nothing to change.', {
        next: 'Give --goal, --prompt, --prompt-file, --type, --review, --agent, --model or --effort.',
      });
    }
  }
  const params = { task: name, prompt: words?.text, ...changes };
  const task = await deliver(words, () => session.call('lazy/tasks/edit', params));
  const reach = task.status === 'backlog' ? '' : ' The change applies from its next turn.';
  await session.print(task, () => `Edited ${task.code}.${reach}`);
}

async function givenPrompt(
  session: Session,
  { prompt, promptFile }: TaskOptions,
): Promise<Words | null> {
  if (prompt !== undefined) return fromFlag(prompt);
  if (promptFile === undefined) return null;
  const words = await fromFile(session, promptFile, resolve(session.folder, promptFile));
  if (words.text.trim() === '')
    session.progress.show({ kind: 'notice', message: 'The prompt is empty.' });
  return words;
}
