import { CUT_NOTICE, KIND_TITLES, speakersOf } from '../../../shared/conversation-wording';
import { counted, oneLine, plainText } from '../../../shared/plain-text';
import type { ConversationView } from '../../../shared/protocol/conversations';
import { ago } from '../../../shared/time-text';
import { indent, paint } from '../output/style';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

const NONE =
  'No conversations. Begin one with "lazy builder" or "lazy pair --host", or add Claude Code\'s with "lazy import-conversation".';

export const conversationsCommand: Register = (program, action) => {
  program
    .command('conversations')
    .description("list the builder's, imported and other conversations without a task, or read one")
    .argument('[number]')
    .action(
      action((session, number: string | undefined) =>
        number === undefined ? list(session) : read(session, number),
      ),
    );
};

async function list(session: Session): Promise<void> {
  const items = await (await session.connect()).all('lazy/conversations/list', {});
  await session.print(items, () => items.map(conversationLine).join('\n') || NONE);
}

async function read(session: Session, number: string): Promise<void> {
  if (!/^[1-9]\d{0,14}$/.test(number)) {
    throw new UsageError(`"${number}" is not a conversation's number.`, {
      next: 'Look it up.',
      command: 'lazy conversations',
    });
  }
  const id = Number(number);
  const conversation = await session.call('lazy/conversations/get', { id });
  while (conversation.next !== null) {
    const page = await session.call('lazy/conversations/get', { id, cursor: conversation.next });
    conversation.messages = conversation.messages.concat(page.messages);
    conversation.next = page.next;
  }
  const { messages, isCut, resume } = conversation;
  const names = speakersOf(conversation);
  await session.print(conversation, () =>
    [
      conversationLine(conversation),
      ...(resume === null ? [] : [paint('dim', `Go on with it: ${resume}`)]),
      ...(isCut ? [paint('dim', CUT_NOTICE)] : []),
      ...messages.map(
        ({ role, text }) => `${paint('bold', names[role])}\n${indent(plainText(text))}`,
      ),
    ].join('\n\n'),
  );
}

export function conversationLine(conversation: ConversationView): string {
  const { id, title, kind, messageCount, isOpen, saidAt } = conversation;
  const facts = [
    KIND_TITLES[kind],
    counted(messageCount, 'message'),
    isOpen ? 'open' : ago(saidAt),
  ];
  return `${paint('bold', `${id}. ${oneLine(title)}`)} ${paint('dim', `(${facts.join(', ')})`)}`;
}
