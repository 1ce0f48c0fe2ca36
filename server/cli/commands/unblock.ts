import { counted } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { type AttachOptions, readFiles, sendFiles, withAttachOption } from '../attachments';
import { fromEditedReply } from '../edited-reply';
import { deliver, fromFlag, fromStdin, type Words } from '../long-text';
import { confirm } from '../questions';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';
import { agentChoice, type AgentOptions, withAgentOptions } from './agent-options';
import { launchTurn } from './launch-turn';

type UnblockOptions = AgentOptions & AttachOptions & { message?: string };

const HELP = `
Queued comments go along. Without -m, the feedback comes from stdin, or $EDITOR
opens on the agent's last reply and your edits are sent. If comments are queued,
they can go with no message.`;

export const unblockCommand: Register = (program, action) => {
  const command = program.command('unblock').option('-m, --message <text>', 'the feedback');
  withAttachOption(withAgentOptions(command))
    .description('send feedback, and have the agent act on it')
    .argument('<task>')
    .addHelpText('after', HELP)
    .action(action(unblock));
};

async function unblock(session: Session, task: string, options: UnblockOptions): Promise<void> {
  // A slip in a file's name is caught before anything is typed.
  const files = await readFiles(session, options.attach);
  const words = await feedbackFor(session, task, options.message);
  await deliver(words, async () => {
    await sendFiles(session, { task, attach: true }, files);
    const params = { task, message: words?.text, ...agentChoice(options) };
    await launchTurn(session, 'lazy/turns/unblock', params);
  });
}

/** Null sends the queued comments alone. */
async function feedbackFor(
  session: Session,
  task: string,
  message?: string,
): Promise<Words | null> {
  if (message !== undefined) return fromFlag(message);
  const piped = session.isInteractive ? null : await fromStdin(session);
  if (piped !== null) return piped;

  const { pendingComments } = await session.call('lazy/threads/list', { task, filed: false });
  if (!session.isInteractive) {
    if (pendingComments > 0) return null;
    throw new UsageError('There is no feedback to send.', {
      next: 'Give it with --message, or on stdin.',
      command: `lazy unblock ${task} -m "…"`,
    });
  }
  // Nobody should write a page of feedback only to hear that the task cannot take it.
  const { refusals } = await session.call('lazy/tasks/get', { task });
  if (refusals.unblock !== undefined) throw Refusal.from(refusals.unblock);
  const question = `Send the ${counted(pendingComments, 'queued comment')} with no message?`;
  if (pendingComments > 0 && (session.yes || (await confirm(question)))) return null;
  return fromEditedReply(session, task);
}
