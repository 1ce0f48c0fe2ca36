import { type Command, InvalidArgumentError, Option } from 'commander';
import { plainText } from '../../../shared/plain-text';
import type { Input } from '../../../shared/protocol/methods';
import type { ThreadMessageView } from '../../../shared/protocol/threads';
import { Refusal } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import { checkedMessage, deliver, fromEditor, fromFlag, fromStdin, type Words } from '../long-text';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';
import { wholeNumber } from './numbers';

interface MessageOptions {
  message?: string;
  file?: string;
  line?: { line: number; endLine: number };
  side?: 'old' | 'new';
  quote?: string;
  reply?: number;
}

type Place = Pick<Input<'lazy/threads/post'>, 'lines' | 'prose' | 'thread'>;

const SOURCES = 'Without -m, the text comes from stdin or $EDITOR.';

export const commentCommands: Register = (program, action) => {
  withMessageOptions(program.command('comment'))
    .description('leave a comment for the next unblock, or a note on the task')
    .addHelpText('after', `\nWith no line, quote or thread, it is a note on the task.\n${SOURCES}`)
    .action(action(comment));

  withMessageOptions(program.command('ask'))
    .description('ask the agent a question, which it answers now without changing anything')
    .addHelpText('after', `\nThe answer goes to stdout, and stays in its thread.\n${SOURCES}`)
    .action(action(ask));
};

export async function printAnswer(
  session: Session,
  task: string,
  { id, thread }: ThreadMessageView,
): Promise<void> {
  session.onInterrupt(`The agent goes on answering. To read the answer: lazy threads ${task}`);
  session.progress.show({ kind: 'step', step: 'ask', message: `Asking in thread ${thread}` });
  const { ask, answer, sessionId } = await session.call('lazy/threads/wait', { task, message: id });
  if (answer !== null) {
    const { body, source, turn } = answer;
    const taskId = session.json ? (await session.call('lazy/tasks/get', { task })).id : null;
    const result = { taskId, thread, answer: body, source, sessionId, turn, turnNumber: turn };
    return session.print(result, () => plainText(body).trimEnd());
  }
  if (ask.state === 'failed' && ask.problem !== null) throw Refusal.from(ask.problem);
  throw new Refusal('message_withdrawn', 'The question was withdrawn before it was answered.', {
    next: 'Ask again if you still want the answer.',
    command: `lazy ask ${task} --reply ${thread}`,
  });
}

/** `draft` gives what the editor opens on, and refuses first if the words would be in vain. */
export async function wordsFor(
  session: Session,
  flag: string | undefined,
  draft: () => Promise<string>,
): Promise<Words> {
  if (flag !== undefined) return checkedMessage(fromFlag(flag));
  if (session.isInteractive) return checkedMessage(fromEditor(session, await draft()));
  const piped = await fromStdin(session);
  if (piped !== null) return checkedMessage(piped);
  throw new UsageError('No message was given.', {
    next: 'Give it with --message, or on stdin.',
  });
}

async function hasEnded(session: Session, task: string): Promise<boolean> {
  return ENDED.includes((await session.call('lazy/tasks/get', { task })).status);
}

async function comment(session: Session, task: string, options: MessageOptions): Promise<void> {
  const place = placeOf(options);
  const words = await wordsFor(session, options.message, async () => {
    await session.call('lazy/tasks/get', { task });
    return '';
  });
  const body = words.text;
  const fate = async (carrier: string): Promise<string> =>
    (await hasEnded(session, task))
      ? `It waits until ${task} is reopened.`
      : `It goes with ${carrier}.`;
  if (place === null) {
    const note = await deliver(words, () => session.call('lazy/notes/add', { task, body }));
    return session.print(note, async () => `Noted. ${await fate(`the next prompt of ${task}`)}`);
  }
  const posted = await deliver(words, () =>
    session.call('lazy/threads/post', { task, intent: 'comment', body, ...place }),
  );
  const saved = `Saved as message ${posted.id} in thread ${posted.thread}.`;
  return session.print(
    posted,
    async () => `${saved} ${await fate(`the next "lazy unblock ${task}"`)}`,
  );
}

async function ask(session: Session, task: string, options: MessageOptions): Promise<void> {
  const place = placeOf(options);
  const words = await wordsFor(session, options.message, async () => {
    const { problem } = await session.call('lazy/threads/route', { task });
    if (problem !== null) throw Refusal.from(problem);
    return '';
  });
  const posted = await deliver(words, () =>
    session.call('lazy/threads/post', { task, intent: 'ask', body: words.text, ...place }),
  );
  await printAnswer(session, task, posted);
}

function withMessageOptions(command: Command): Command {
  const onLines = ['file', 'line', 'side'];
  const side = new Option(
    '--side <side>',
    'which side of the diff numbers the line (default: new)',
  );
  const quote = new Option('--quote <text>', "a passage of the agent's reply or report");
  const reply = new Option('--reply <thread>', 'write in this thread');
  return command
    .argument('<task>')
    .option('-m, --message <text>', 'what to say')
    .option('--file <path>', "a file, from the repository's root")
    .option('--line <n[-m]>', 'a line of that file, or a range', lineRange)
    .addOption(side.choices(['old', 'new']))
    .addOption(quote.conflicts(onLines))
    .addOption(reply.argParser(wholeNumber).conflicts([...onLines, 'quote']));
}

function placeOf({ file, line, side, quote, reply }: MessageOptions): Place | null {
  if (reply !== undefined) return { thread: reply };
  if (quote !== undefined) return { prose: { quote } };
  if (file !== undefined && line !== undefined) {
    return { lines: { file, side, ...line } };
  }
  if ((file ?? line ?? side) === undefined) return null;
  throw new UsageError('A place in the diff needs both --file and --line.', {
    next: 'Give both, or leave them out to write about the task as a whole.',
  });
}

function lineRange(text: string): MessageOptions['line'] {
  const [, first, last = first] = /^([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?$/.exec(text) ?? [];
  if (first === undefined || Number(last) < Number(first)) {
    throw new InvalidArgumentError('It must be a line such as 12, or a range such as 12-15.');
  }
  return { line: Number(first), endLine: Number(last) };
}
