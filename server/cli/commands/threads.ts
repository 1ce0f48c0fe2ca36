import { Option } from 'commander';
import { Refusal } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import { deliver } from '../long-text';
import { paragraphs, withNextSteps } from '../output/task-text';
import { endingText, notesText, threadsText } from '../output/thread-text';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';
import { commentCommands, printAnswer, wordsFor } from './comment';
import { wholeNumber } from './numbers';

interface ThreadsOptions {
  open?: boolean;
  notes?: boolean;
  edit?: number;
  message?: string;
  withdraw?: number;
  resend?: number;
  promote?: number;
  peer?: boolean;
  goal?: string;
  code?: string;
  prompt?: string;
}

const MODES = ['open', 'notes', 'edit', 'withdraw', 'resend', 'promote'];

/** Flags that mean something only beside another. */
const DETAILS = [
  ['message', 'edit'],
  ['peer', 'promote'],
  ['goal', 'promote'],
  ['code', 'promote'],
  ['prompt', 'promote'],
] as const;

export const threadsCommands: Register = (program, action, bundles) => {
  commentCommands(program, action, bundles);
  const mode = (flags: string, description: string): Option => {
    const option = new Option(flags, description);
    option.conflicts(MODES.filter((name) => name !== option.name()));
    return option.required ? option.argParser(wholeNumber) : option;
  };
  program
    .command('threads')
    .description("list a task's comments, questions and notes, or act on one")
    .argument('<task>')
    .addOption(mode('--open', 'leave out the threads of reviews that have ended'))
    .addOption(mode('--notes', 'list only the notes'))
    .addOption(mode('--edit <message>', 'reword a message that the agent has yet to take'))
    .option('-m, --message <text>', 'with --edit: the new words; otherwise stdin or $EDITOR')
    .addOption(mode('--withdraw <message>', 'take back a message that the agent has yet to take'))
    .addOption(mode('--resend <message>', 'send a failed question again, and print the answer'))
    .addOption(mode('--promote <thread>', 'make a backlog subtask of an answered thread'))
    .option('--peer', 'with --promote: beside this task, not under it')
    .option('--goal <text>', "with --promote: in place of the question's first sentence")
    .option('--code <code>', "with --promote: the new task's code")
    .option('--prompt <text>', 'with --promote: in place of the exchange')
    .action(action(threads));
};

async function threads(session: Session, task: string, options: ThreadsOptions): Promise<void> {
  for (const [detail, mode] of DETAILS) {
    if (options[detail] === undefined || options[mode] !== undefined) continue;
    throw new UsageError(`--${detail} goes with --${mode}.`, {
      next: 'See how it is used.',
      command: 'lazy threads --help',
    });
  }
  const { edit, withdraw, resend, promote } = options;
  if (edit !== undefined) return reword(session, task, edit, options.message);
  if (withdraw !== undefined) {
    const message = await session.call('lazy/threads/withdraw', { task, message: withdraw });
    return session.print(message, () => `Withdrew message ${withdraw}.`);
  }
  if (resend !== undefined) {
    const ask = await session.call('lazy/threads/retry', { task, message: resend });
    return printAnswer(session, task, ask);
  }
  if (promote !== undefined) {
    const { goal, code, prompt } = options;
    const relation = options.peer ? 'peer' : 'subtask';
    const params = { task, thread: promote, relation, goal, code, prompt } as const;
    const made = await session.call('lazy/threads/promote', params);
    return session.print(made, () => withNextSteps(`Thread ${promote} is now ${made.code}.`, made));
  }
  if (options.notes) {
    const notes = await session.all('lazy/notes/list', { task });
    return session.print(notes, () => notesText(notes) || `${task} has no notes.`);
  }
  const items = await session.all('lazy/threads/list', {
    task,
    ...(options.open && { filed: false }),
  });
  return session.print(items, async () => {
    const notes = await session.all('lazy/notes/list', { task });
    const shown = options.open ? notes.filter(({ state }) => state === 'queued') : notes;
    const none = `${task} has no ${options.open ? 'open ' : ''}threads.`;
    const detail = await session.call('lazy/tasks/get', { task });
    const standing = { hasEnded: ENDED.includes(detail.status) };
    const written = paragraphs(threadsText(items, standing), notesText(shown)) || none;
    return paragraphs(written, endingText(detail));
  });
}

async function reword(session: Session, task: string, id: number, flag?: string): Promise<void> {
  const words = await wordsFor(session, flag, async () => {
    const messages = (await session.all('lazy/threads/list', { task })).flatMap(
      (thread) => thread.messages,
    );
    const message = messages.find((candidate) => candidate.id === id);
    if (message === undefined) {
      throw new Refusal('message_not_found', `${task} has no message ${id}.`, {
        next: "Look up the message's number.",
        command: `lazy threads ${task}`,
      });
    }
    if (message.refusals.edit !== undefined) throw Refusal.from(message.refusals.edit);
    return message.body;
  });
  const edited = await deliver(words, () =>
    session.call('lazy/threads/edit', { task, message: id, body: words.text }),
  );
  await session.print(edited, () => `Reworded message ${id}.`);
}
