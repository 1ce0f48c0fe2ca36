import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option } from 'commander';
import { CUT_NOTICE, importSummary } from '../../../shared/conversation-wording';
import { counted, oneLine } from '../../../shared/plain-text';
import type { Importable } from '../../../shared/protocol/conversations';
import type { Input, Result } from '../../../shared/protocol/methods';
import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import { ago } from '../../../shared/time-text';
import { claudeVariables } from '../../client/claude-variables';
import { renderTable } from '../output/table';
import { chooseSeveral } from '../questions';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';
import { conversationLine } from './conversations';

type Source = Input<'lazy/conversations/import'>['source'];

interface Options {
  all?: boolean;
  list?: boolean;
}

const NONE = 'Claude Code has kept no conversation in this project.';

export const importConversationCommand: Register = (program, action) => {
  program
    .command('import-conversation')
    .description('add conversations that you had with Claude Code, so that they can be searched')
    .argument(
      '[file-or-session...]',
      "a .jsonl file or a session id (default: choose among this project's)",
    )
    .addOption(new Option('--all', "all of this project's").conflicts('list'))
    .option('--list', "list this project's, and import none")
    .action(action(run));
};

async function run(session: Session, names: string[], options: Options): Promise<void> {
  session.requireLocal('that daemon cannot read the conversations on this machine');
  if (names.length > 0) {
    if (options.all === true || options.list === true) {
      throw new UsageError('--all and --list take no file or session.', {
        next: 'Leave out one or the other.',
      });
    }
    return importEach(
      session,
      names.map((name) => sourceOf(session, name)),
    );
  }
  const variables = claudeVariables(process.env);
  const found = await session.all('lazy/conversations/importable', { variables });
  if (options.list === true || found.length === 0) {
    return session.print(found, () => (found.length === 0 ? NONE : tableOf(found)));
  }
  const files =
    options.all === true || session.yes
      ? found.map(({ file }) => file)
      : await choose(session, found);
  return importEach(
    session,
    files.toReversed().map((file) => ({ file })),
  );
}

function sourceOf({ folder }: Session, name: string): Source {
  const file = resolve(folder, name);
  const isFile = /[/.]/.test(name) || statSync(file, { throwIfNoEntry: false })?.isFile() === true;
  return isFile ? { file } : { session: name, variables: claudeVariables(process.env) };
}

function choose(session: Session, found: Importable[]): Promise<string[]> {
  if (!session.isInteractive) {
    throw new UsageError(
      `Claude Code has ${counted(found.length, 'conversation')} in this project.`,
      {
        next: 'Name a session or a file, or pass --all.',
        command: 'lazy import-conversation --list',
      },
    );
  }
  return chooseSeveral(
    'Which conversations? Space chooses one, and "a" all.',
    found.map(({ file, title, at, conversation }) => ({
      value: file,
      label: `${oneLine(title)} (${ago(at)}${conversation === null ? '' : ', imported'})`,
    })),
  );
}

function tableOf(found: Importable[]): Promise<string> {
  return renderTable(
    ['SESSION', 'WRITTEN', 'IMPORTED', 'TITLE'],
    found.map(({ session, at, conversation, title }) => [
      session,
      ago(at),
      conversation === null ? '' : `as ${conversation}`,
      title,
    ]),
    ['WRITTEN'],
  );
}

/** One that fails does not hold up the rest. */
async function importEach(session: Session, sources: Source[]): Promise<void> {
  const results: Result<'lazy/conversations/import'>[] = [];
  const problems: Problem[] = [];
  for (const source of sources) {
    try {
      results.push(await session.call('lazy/conversations/import', { source }));
    } catch (error) {
      if (sources.length === 1 || problemOf(error).code === 'connection_lost') throw error;
      problems.push(problemOf(error));
    }
  }
  const [first] = problems;
  if (first !== undefined) {
    const causes = problems.map(({ message }) => message);
    throw new Refusal(first.code, [...causes, importSummary(results)].join('\n'), first.remedy);
  }
  const lines = results
    .filter(({ outcome }) => outcome !== 'unchanged' || results.length === 1)
    .map((each) => `${conversationLine(each)}${each.isCut ? ` ${CUT_NOTICE}` : ''}`);
  await session.print(results, () => [...lines, importSummary(results)].join('\n'));
}
