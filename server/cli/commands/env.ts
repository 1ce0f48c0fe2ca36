import { describeSet, requireKeeper, requireSettableName } from '../../../shared/variable-rules';
import { pipedText } from '../long-text';
import { renderTable } from '../output/table';
import { askSecret } from '../questions';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

interface Options {
  project?: boolean;
}

const PROJECT = "the project's, which every task gets";

const HELP = `
  lazy env set payments STRIPE_API_KEY          asks for the value, without showing it
  lazy env set --project NPM_TOKEN < token.txt  takes it from stdin, less one final line break

A task's agent, set-up, hooks, terminals and accept check get its variables and the project's. A
task's own are deleted when it ends. Nothing prints a value back.`;

export const envCommands: Register = (program, action) => {
  const env = program
    .command('env')
    .description('give environment variables to one task, or to all')
    .configureHelp({
      subcommandTerm: (command) =>
        [
          command.name(),
          ...(command.options.length > 0 ? ['[options]'] : []),
          command.usage(),
        ].join(' '),
    })
    .addHelpText('after', HELP);
  env
    .command('set')
    .description('set a variable, from a hidden prompt or stdin')
    .usage('(<task> | --project) <name>')
    // Counted by `subjectOf`, which does not quote a value that was typed here.
    .argument('[words...]')
    .option('--project', PROJECT)
    .addHelpText('after', HELP)
    .action(action(set));
  env
    .command('unset')
    .description('remove a variable')
    .usage('(<task> | --project) <name>')
    .argument('[words...]')
    .option('--project', PROJECT)
    .action(action(unset));
  env
    .command('list')
    .description("name a task's variables or the project's, never their values")
    .usage('[<task> | --project]')
    .argument('[task]')
    .option('--project', PROJECT)
    .action(action(list));
};

async function set(session: Session, words: string[], options: Options): Promise<void> {
  const { task, name } = subjectOf('set', words, options);
  // Before the question, so that nobody fetches a secret only to be refused.
  if (task !== null) requireKeeper(await session.call('lazy/tasks/get', { task }));
  requireSettableName(name);
  const value = await valueFor(session, task, name);
  const result = await session.call('lazy/env/set', { task, name, value });
  await session.print(result, () => describeSet(result));
}

async function unset(session: Session, words: string[], options: Options): Promise<void> {
  const result = await session.call('lazy/env/unset', subjectOf('unset', words, options));
  await session.print(result, () => `Removed ${result.name} from ${result.task ?? 'the project'}.`);
}

async function list(session: Session, task: string | undefined, options: Options): Promise<void> {
  if (task !== undefined && options.project) {
    throw new UsageError('Give a task or --project, not both.', {
      next: "A task's list has the project's variables too.",
      command: 'lazy env list --help',
    });
  }
  const { variables } = await session.call('lazy/env/list', { task: task ?? null });
  await session.print(variables, () =>
    variables.length === 0
      ? `No variable is set. Set one with: lazy env set ${task ?? '--project'} NAME`
      : renderTable(
          ['NAME', 'SCOPE'],
          variables.map(({ name, scope }) => [name, scope]),
        ),
  );
}

function subjectOf(
  verb: 'set' | 'unset',
  words: string[],
  { project }: Options,
): { task: string | null; name: string } {
  const task = project ? null : words[0];
  const [name, ...more] = words.slice(project ? 0 : 1);
  const command = `lazy env ${verb} --help`;
  if (verb === 'set' && (more.length > 0 || words.some((word) => word.includes('=')))) {
    throw new UsageError('Give a task or --project, and a name. A value is never an argument.', {
      next: "If you typed one, remove it from your shell's history. Type it when you are asked, or pipe it in.",
      command,
    });
  }
  if (task === undefined || name === undefined || more.length > 0) {
    throw new UsageError('Give a task or --project, and then one name.', {
      next: 'See how it is used.',
      command,
    });
  }
  return { task, name };
}

async function valueFor(session: Session, task: string | null, name: string): Promise<string> {
  if (session.isInteractive) return askSecret(`Value of ${name}`);
  const piped = await pipedText();
  if (piped !== null) return piped.replace(/\r?\n$/, '');
  throw new UsageError('No value came on stdin, and there is no terminal to ask in.', {
    next: 'Pipe it in, so that it stays out of your shell history.',
    command: `lazy env set ${task ?? '--project'} ${name} < value.txt`,
  });
}
