import { oneLine, plainText } from '../../../shared/plain-text';
import type { ConversationView } from '../../../shared/protocol/pairing';
import { ago } from '../../../shared/time-text';
import { indent, paint } from '../output/style';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

export const conversationsCommand: Register = (program, action) => {
  program
    .command('conversations')
    .description('list the pairings that had no task, or read one')
    .argument('[number]')
    .action(
      action((session, number: string | undefined) =>
        number === undefined ? list(session) : read(session, number),
      ),
    );
};

async function list(session: Session): Promise<void> {
  const items = await (await session.connect()).all('lazy/conversations/list', {});
  await session.print(
    items,
    () => items.map(heading).join('\n') || 'No conversations. Begin one with: lazy pair --host',
  );
}

async function read(session: Session, number: string): Promise<void> {
  if (!/^[1-9]\d{0,14}$/.test(number)) {
    throw new UsageError(`"${number}" is not a conversation's number.`, {
      next: 'Look it up.',
      command: 'lazy conversations',
    });
  }
  const conversation = await session.call('lazy/conversations/get', { id: Number(number) });
  const names = { human: oneLine(conversation.actorName ?? 'Person'), agent: 'Agent' };
  await session.print(conversation, () =>
    [
      heading(conversation),
      ...conversation.messages.map(
        ({ role, text }) => `${paint('bold', names[role])}\n${indent(plainText(text))}`,
      ),
    ].join('\n\n'),
  );
}

function heading({ id, title, at }: ConversationView): string {
  return `${paint('bold', `${id}. ${oneLine(title)}`)} ${paint('dim', `(${ago(at)})`)}`;
}
