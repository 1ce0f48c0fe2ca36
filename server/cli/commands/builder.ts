import { InvalidArgumentError, Option } from 'commander';
import { oneLine } from '../../../shared/plain-text';
import type { Input } from '../../../shared/protocol/methods';
import type { TerminalEnd } from '../../../shared/protocol/terminals';
import { Refusal } from '../../../shared/refusal';
import { DAEMON_RESTARTING } from '../../../shared/terminal';
import { EFFORTS } from '../../../shared/turn';
import { awaitSuccessor } from '../../client/await-successor';
import { askLine } from '../questions';
import { joinTerminal, requireConversation } from '../run-terminal';
import type { Register, Session } from '../session';
import { agentChoice, type AgentOptions } from './agent-options';

interface Options extends AgentOptions {
  resume?: number | true;
  autonomous: boolean;
}

export const builderCommand: Register = (program, action) => {
  program
    .command('builder')
    .description('plan work with an agent that directs tasks, and cannot change the code itself')
    .option('--resume [id]', "go on with a conversation (default: the builder's last)", parseId)
    .option('--no-autonomous', "keep the agent's permission prompts")
    .option('--agent <profile>', "the agent profile (default: the project's)")
    .option('--model <model>', "the model (default: the profile's)")
    .addOption(new Option('--effort <level>', 'how hard the model thinks').choices(EFFORTS))
    .action(action(builder));
};

async function builder(session: Session, options: Options): Promise<void> {
  requireConversation(session, 'builder', {
    next: "A program gets the builder's tools over MCP.",
    command: 'lazy mcp',
  });
  const wish = { ...agentChoice(options), autonomous: options.autonomous };
  const { posture, resumes } = await session.call('lazy/builder/plan', {
    ...wish,
    resume: options.resume === true ? 'latest' : options.resume,
  });
  const heading = resumes && `Resuming conversation ${resumes.id}: ${resumes.title}`;
  const lines = [...(heading === null ? [] : [heading]), ...posture];
  process.stderr.write(`${lines.map((line) => oneLine(line)).join('\n')}\n`);
  if (options.autonomous && !session.yes) await requireYes();

  const { code, problem, conversation } = await converse(session, { ...wish, resume: resumes?.id });
  if (problem !== null) throw Refusal.from(problem);
  await session.print(null, () =>
    typeof conversation === 'number'
      ? `The conversation is kept. Go on with it: lazy builder --resume ${conversation}`
      : 'Nothing was said, so nothing was recorded.',
  );
  process.exitCode = code;
}

/** Goes on in this terminal when the daemon is restarted or upgraded. */
async function converse(session: Session, wish: Input<'lazy/builder/plan'>): Promise<TerminalEnd> {
  const end = await joinTerminal(session, (size) =>
    session.call('lazy/builder/open', { ...wish, size }),
  );
  if (end.problem?.code !== DAEMON_RESTARTING || session.login !== null) return end;
  process.stderr.write('\nThe daemon is restarting. The builder resumes here when it is back.\n');
  session.disconnect();
  await awaitSuccessor(session.project().layout);
  return converse(session, { ...wish, resume: end.conversation ?? undefined });
}

async function requireYes(): Promise<void> {
  if ((await askLine('Type "yes" to start it')).trim().toLowerCase() === 'yes') return;
  throw new Refusal('cancelled', 'The builder was not started.', {
    next: "Answer yes, or keep the agent's permission prompts.",
    command: 'lazy builder --no-autonomous',
  });
}

function parseId(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give the number that "lazy conversations" shows.');
}
