import { Option } from 'commander';
import { oneLine, plainText } from '../../../shared/plain-text';
import type { JournalEntryView } from '../../../shared/protocol/journal';
import { ago } from '../../../shared/time-text';
import { deliver } from '../long-text';
import { indent, paint } from '../output/style';
import { paragraphs } from '../output/task-text';
import type { Register, Session } from '../session';
import { wordsFor } from './comment';

export const journalCommand: Register = (program, action) => {
  const add = new Option('--add', 'add an entry from stdin or $EDITOR');
  program
    .command('journal')
    .description("read or add to a task's journal, which enters no prompt")
    .argument('<task>')
    .option('-m, --message <text>', 'add this entry')
    .addOption(add)
    .addHelpText(
      'after',
      '\nA journal is for remembering. To instruct the agent, use lazy comment.',
    )
    .action(action(journal));
};

async function journal(
  session: Session,
  task: string,
  { message, add }: { message?: string; add?: boolean },
): Promise<void> {
  if (message === undefined && !add) return list(session, task);
  const words = await wordsFor(session, message, async () => {
    await session.call('lazy/tasks/get', { task });
    return '';
  });
  const entry = await deliver(words, () =>
    session.call('lazy/journal/add', { task, body: words.text }),
  );
  await session.print(entry, () => `Added to the journal of ${task}. It enters no prompt.`);
}

async function list(session: Session, task: string): Promise<void> {
  const entries = await session.all('lazy/journal/list', { task });
  await session.print(entries, () =>
    entries.length === 0
      ? `The journal of ${task} is empty. Add to it with: lazy journal ${task} --add`
      : paragraphs(...entries.map(render)),
  );
}

function render({ actor, actorName, at, body }: JournalEntryView): string {
  const heading = `${paint('bold', oneLine(actorName ?? actor))} ${paint('dim', `(${ago(at)})`)}`;
  return `${heading}\n${indent(plainText(body).trimEnd())}`;
}
