import { counted, oneLine } from '../../../shared/plain-text';
import type { SystemMessage } from '../../../shared/protocol/messages';
import { Refusal } from '../../../shared/refusal';
import { ago } from '../../../shared/time-text';
import { renderProblem } from '../output/failure';
import { indent, paint } from '../output/style';
import { paragraphs } from '../output/task-text';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

export const messageCommands: Register = (program, action) => {
  const messages = program.command('messages').description('read what lazy needs you to know');
  messages
    .command('list', { isDefault: true })
    .description('list the unread messages, newest first')
    .argument('[numbers...]', 'only these, whether or not they are read')
    .option('--all', 'include those that are read or resolved')
    .action(action(list));
  messages
    .command('read')
    .description('mark messages as read')
    .argument('[numbers...]', 'all of them, unless some are named')
    .action(action(markRead));
};

async function list(
  session: Session,
  numbers: string[],
  { all }: { all?: boolean },
): Promise<void> {
  const ids = idsOf(numbers);
  const client = await session.connect();
  const found = await client.all('lazy/messages/list', { filter: all || ids ? 'all' : 'unread' });
  const items = ids?.map((id) => numbered(found, id)) ?? found;
  const hasUnread = items.some(({ state }) => state === 'unread');
  await session.print(items, () =>
    items.length === 0
      ? `No ${all ? '' : 'unread '}messages.`
      : paragraphs(
          ...items.map(render),
          hasUnread ? 'Mark them as read with: lazy messages read' : '',
        ),
  );
}

function render(message: SystemMessage): string {
  const { id, title, state, at } = message;
  const facts = state === 'unread' ? ago(at) : `${ago(at)}, ${state}`;
  const heading = `${paint('bold', `${id}. ${oneLine(title)}`)} ${paint('dim', `(${facts})`)}`;
  return `${heading}\n${indent(renderProblem(message, paint))}`;
}

function numbered(messages: SystemMessage[], id: number): SystemMessage {
  const message = messages.find((each) => each.id === id);
  if (message !== undefined) return message;
  throw new Refusal('message_not_found', `There is no message ${id}.`, {
    next: 'Look its number up.',
    command: 'lazy messages --all',
  });
}

function idsOf(numbers: string[]): number[] | undefined {
  const wrong = numbers.find((number) => !/^[1-9]\d{0,14}$/.test(number));
  if (wrong !== undefined) {
    throw new UsageError(`"${wrong}" is not a message's number.`, {
      next: 'Look it up.',
      command: 'lazy messages',
    });
  }
  return numbers.length === 0 ? undefined : numbers.map(Number);
}

async function markRead(session: Session, numbers: string[]): Promise<void> {
  const result = await session.call('lazy/messages/read', { ids: idsOf(numbers) });
  await session.print(result, () => `Marked ${counted(result.marked, 'message')} as read.`);
}
