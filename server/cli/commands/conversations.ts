import { CUT_NOTICE, KIND_TITLES, speakersOf } from '../../../shared/conversation-wording';
import { counted, oneLine, plainText } from '../../../shared/plain-text';
import type { ConversationView } from '../../../shared/protocol/conversations';
import { ago } from '../../../shared/time-text';
import { indent, paint } from '../output/style';
import { cancelled, confirm } from '../questions';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

const NONE =
  'No conversations. Begin one with "lazy builder" or "lazy pair --host", or add Claude Code\'s with "lazy import-conversation".';

export const conversationsCommand: Register = (program, action) => {
  program
    .command('conversations')
    .description("list the builder's, imported and other conversations without a task, or read one")
    .argument('[number]')
    .option('--remove', 'delete that conversation, so that nobody can read or search it')
    .action(
      action((session, number: string | undefined, options: { remove?: boolean }) => {
        if (options.remove) return remove(session, idOf(number));
        return number === undefined ? list(session) : read(session, idOf(number));
      }),
    );
};

async function list(session: Session): Promise<void> {
  const items = await session.all('lazy/conversations/list', {});
  await session.print(items, () => items.map(conversationLine).join('\n') || NONE);
}

function idOf(number: string | undefined): number {
  if (/^[1-9]\d{0,14}$/.test(number ?? '')) return Number(number);
  const message =
    number === undefined
      ? "--remove needs a conversation's number."
      : `"${number}" is not a conversation's number.`;
  throw new UsageError(message, { next: 'Look it up.', command: 'lazy conversations' });
}

async function remove(session: Session, id: number): Promise<void> {
  // With --yes it is not read first, since one whose removal failed halfway cannot be.
  if (!session.yes) await confirmRemoval(session, id);
  const removed = await session.call('lazy/conversations/remove', { id });
  await session.print(removed, () => `Removed conversation ${id}.`);
}

async function confirmRemoval(session: Session, id: number): Promise<void> {
  const { title } = await session.call('lazy/conversations/get', { id, limit: 1 });
  if (!session.isInteractive) {
    throw new UsageError('Removing a conversation cannot be undone, so it needs --yes.', {
      next: 'To go ahead:',
      command: `lazy conversations ${id} --remove --yes`,
    });
  }
  if (!(await confirm(`Remove "${oneLine(title)}" for good?`))) throw cancelled();
}

async function read(session: Session, id: number): Promise<void> {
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
