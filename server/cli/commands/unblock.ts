import { Refusal } from '../../../shared/refusal';
import { deliver, fromEditor, fromFlag, fromStdin, type Words } from '../long-text';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';
import { agentChoice, type AgentOptions, withAgentOptions } from './agent-options';
import { launchTurn } from './launch-turn';

export const unblockCommand: Register = (program, action) => {
  withAgentOptions(program.command('unblock').option('-m, --message <text>', 'the feedback'))
    .description('send feedback, and have the agent act on it')
    .argument('<task>')
    .addHelpText('after', '\nWithout -m, the feedback comes from stdin or $EDITOR.')
    .action(
      action(async (session, task: string, options: AgentOptions & { message?: string }) => {
        const words = await feedbackFor(session, task, options.message);
        const params = { task, message: words.text, ...agentChoice(options) };
        await deliver(words, () => launchTurn(session, 'lazy/turns/unblock', params));
      }),
    );
};

async function feedbackFor(session: Session, task: string, message?: string): Promise<Words> {
  if (message !== undefined) return fromFlag(message);
  if (session.isInteractive) {
    // Nobody should write a page of feedback only to hear that the task cannot take it.
    const { refusals } = await session.call('lazy/tasks/get', { task });
    if (refusals.unblock !== undefined) throw Refusal.from(refusals.unblock);
    return fromEditor(session, '');
  }
  const piped = await fromStdin(session);
  if (piped !== null) return piped;
  throw new UsageError('There is no feedback to send.', {
    next: 'Give it with --message, or on stdin.',
    command: `lazy unblock ${task} -m "…"`,
  });
}
