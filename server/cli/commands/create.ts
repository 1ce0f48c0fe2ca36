import type { Command } from 'commander';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { readFiles, sendFiles, uploadAttachments } from '../attachments';
import { deliver, fromEditor, fromStdin } from '../long-text';
import { askLine } from '../questions';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';
import { agentChoice } from './agent-options';
import { type AttemptOptions, launchAttempts, requireAgents, withAgentsOption } from './attempts';
import { announceNewTask, launchTurn } from './launch-turn';
import { notePriorWork } from './prior-work';
import {
  type CreateOptions,
  givenPrompt,
  newTaskParams,
  promptOnStdin,
  type StartOptions,
  type TaskOptions,
  withAfterOption,
  withCreateOptions,
  withStartOptions,
  withTaskOptions,
} from './task-options';

type Options = CreateOptions & StartOptions & AttemptOptions;

const CREATE_EXAMPLES = `
Examples:
  lazy create --goal "Add a health check" --code health --prompt "Serve it at /healthz."
  lazy create --goal "Port the parser" --parent rel/1 --start < plan.md
  lazy create --goal "Document the health check" --after health --tag docs`;

const TYPED_VERBS = [
  ['fix', 'add a task that reproduces a fault before it fixes it'],
  ['refactor', 'add a task that changes structure in small steps, and keeps behaviour'],
  ['document', 'add a task that may change only documentation'],
] as const;

export const createCommands: Register = (program, action) => {
  withStartOptions(withCreateOptions(program.command('create')))
    .description('add a task to the backlog')
    .allowExcessArguments()
    .addHelpText('after', CREATE_EXAMPLES)
    .action(
      action(async (session, options: CreateOptions & StartOptions, { args }: Command) => {
        if (args.length > 0) throw goalWithoutFlag('create', args.join(' '));
        await create(session, options);
      }),
    );

  withAgentsOption(withAfterOption(withCreateOptions(program.command('start'))))
    .description('start a task, or create one and start it')
    .argument('[task]', 'a task in the backlog; leave out to create one')
    .action(
      action(async (session, task: string | undefined, options: Options) => {
        if (task === undefined) return create(session, { ...options, start: true });
        if (/\s/.test(task)) throw goalWithoutFlag('start', task);
        const { goal, prompt, promptFile, type, code, parent } = options;
        if ((goal ?? prompt ?? promptFile ?? type ?? code ?? parent) !== undefined) {
          throw new UsageError('Name a task, or describe a new one, but not both.', {
            next: `To change ${task} first, edit it.`,
            command: 'lazy edit --help',
          });
        }
        const { agents, after, effort, review } = options;
        if (agents) await requireAgents(session, agents);
        if (options.tag) await session.call('lazy/tags/add', { task, tags: options.tag });
        await uploadAttachments(session, task, options.attach);
        if (agents) return launchAttempts(session, { task, agents, after, effort, review });
        await launchTurn(session, 'lazy/turns/start', {
          task,
          after,
          review,
          ...agentChoice(options),
        });
      }),
    );

  for (const [type, description] of TYPED_VERBS) {
    const command = withStartOptions(withCreateOptions(program.command(type)));
    command.options
      .find(({ long }) => long === '--type')
      ?.choices([type])
      .hideHelp();
    command
      .description(description)
      .allowExcessArguments()
      .action(
        action(async (session, options: CreateOptions & StartOptions, { args }: Command) => {
          if (args.length > 0) throw goalWithoutFlag(type, args.join(' '));
          await create(session, { ...options, type });
        }),
      );
  }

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

async function create(session: Session, options: Options): Promise<void> {
  if (options.goal === undefined && !session.isInteractive) {
    throw new UsageError('A new task needs --goal.', {
      next: 'Say in one line what is to be achieved.',
      command: 'lazy create --goal "…"',
    });
  }
  const words = (await givenPrompt(session, options)) ?? (await promptOnStdin(session));
  const { after, agents } = options;
  // A task that may start at once needs its attachments and its agents first.
  const timing = (options.attach ?? agents) === undefined ? { after } : { beside: after };
  const task = await deliver(words, async () => {
    // Read first, so that a mistyped path leaves no task behind.
    const files = await readFiles(session, options.attach);
    await session.connect();
    if (agents) await requireAgents(session, agents);
    const goal = options.goal ?? (await askLine('What is the goal, in one line?'));
    const params = { ...newTaskParams(options, words), goal, ...timing };
    const created = await session.call('lazy/tasks/create', params);
    await sendFiles(session, { task: created.code, attach: true }, files);
    return created;
  });
  if (process.stderr.isTTY && !session.json) await notePriorWork(session, task.code);
  if (agents) {
    return launchAttempts(session, { task: task.code, agents, after }).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      const next = `${error.remedy.next} The task was created, as ${task.code}.`;
      throw new Refusal(error.code, error.message, { ...error.remedy, next });
    });
  }
  const remaining = timing.after === undefined ? options : {};
  await announceNewTask(session, task, `Created ${task.code}`, remaining);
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
