import { once } from 'node:events';
import { StringDecoder } from 'node:string_decoder';
import { plainText } from '../../../shared/plain-text';
import { Silence } from '../../../shared/silence';
import { READING_KINDS } from '../../../shared/turn';
import { renderGates } from '../output/gate-text';
import { indent } from '../output/style';
import { nextSteps, paragraphs, taskHeader, withNextSteps } from '../output/task-text';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';
import { agentChoice, type AgentOptions, withAgentOptions } from './agent-options';
import { launchTurn } from './launch-turn';
import { seconds } from './numbers';

/** How much of the output `watch --json` keeps for its one value. */
const JSON_OUTPUT_CHARACTERS = 1_000_000;

export const turnCommands: Register = (program, action) => {
  program
    .command('wait')
    .description('wait until a task needs you or has ended')
    .argument('[tasks...]', 'the first of these to get there ends the wait')
    .option('--next', 'wait for whichever running task gets there first')
    .option('--timeout <seconds>', 'give up after this long, and exit 1', seconds)
    .action(action(wait));

  program
    .command('watch')
    .description("follow a task's output until its turn ends")
    .argument('<task>')
    .action(action(watch));

  program
    .command('stop')
    .description(
      "end a task's running turn, ask, review, pairing, chat or member's terminals; its work so far stays",
    )
    .argument('<task>')
    .option('--reason <text>', 'why; the agent is told when it next runs')
    .action(
      action(async (session, name: string, { reason }: { reason?: string }) => {
        const task = await session.call('lazy/tasks/stop', { task: name, reason });
        await session.print(task, () => withNextSteps(`Stopped ${task.code}.`, task));
      }),
    );

  withAgentOptions(program.command('resume'))
    .description('have the agent carry on after a stop, a failure or an interruption')
    .argument('<task>')
    .action(
      action((session, task: string, options: AgentOptions) =>
        launchTurn(session, 'lazy/turns/resume', { task, ...agentChoice(options) }),
      ),
    );
};

async function wait(
  session: Session,
  tasks: string[],
  options: { next?: boolean; timeout?: number },
): Promise<void> {
  if ((tasks.length === 0) !== (options.next ?? false)) {
    throw new UsageError('Name the tasks to wait for, or give --next, but not both.', {
      next: 'To wait for whichever running task is first:',
      command: 'lazy wait --next',
    });
  }
  const task = await session.call('lazy/tasks/wait', { tasks, timeoutSeconds: options.timeout });
  await session.print(task, async () => {
    const isAtRest = task.actions.includes('accept');
    const entries = isAtRest ? await session.all('lazy/turns/list', { task: task.id }) : [];
    // The last work turn's reply, and what the agent added when it was nudged or revised its work.
    const replies = entries
      .slice(
        Math.max(
          entries.findLastIndex(({ kind }) => kind === 'work'),
          0,
        ),
      )
      .filter(({ role, kind }) => role === 'agent' && !READING_KINDS.includes(kind))
      .map(({ content }) => indent(plainText(content).trim()));
    // A task that failed, or only asked a question, has said what comes next.
    const found =
      isAtRest && task.problem === null
        ? await session.call('lazy/merge/gates', { task: task.id })
        : null;
    const gates = found?.gates.filter(({ code }) => code !== 'no_changes') ?? [];
    const inTheWay = found === null ? '' : renderGates({ ...found, gates });
    return paragraphs(taskHeader(task), ...replies, inTheWay, nextSteps(task, found?.gates));
  });
}

async function watch(session: Session, name: string): Promise<void> {
  const client = await session.connect();
  const { stream } = await client.call('lazy/turns/watch', { task: name });
  const decoder = new StringDecoder('utf8');
  let output = '';
  let isMidLine = false;
  const silence = new Silence((message) => {
    // In a terminal a notice takes the place of the line that the cursor is on.
    if (isMidLine && process.stderr.isTTY) process.stderr.write('\n');
    isMidLine = false;
    session.notice(message);
  });
  try {
    silence.restart();
    for await (const chunk of client.read(stream)) {
      silence.stop();
      const text = plainText(decoder.write(chunk));
      if (text !== '') isMidLine = !session.json && !text.endsWith('\n');
      if (session.json) output = (output + text).slice(-JSON_OUTPUT_CHARACTERS);
      else if (!process.stdout.write(text)) await once(process.stdout, 'drain');
      silence.restart();
    }
  } finally {
    silence.stop();
  }
  const task = await client.call('lazy/tasks/get', { task: name });
  await session.print(
    { ...task, output },
    () => `\n${paragraphs(taskHeader(task), nextSteps(task))}`,
  );
}
