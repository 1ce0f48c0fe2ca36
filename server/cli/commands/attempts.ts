import { type Command, InvalidArgumentError, Option } from 'commander';
import { MOST_ATTEMPTS } from '../../../shared/attempt';
import type { Entrant } from '../../../shared/protocol/attempts';
import type { Input } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { renderComparison } from '../output/comparison-text';
import { reportFailure } from '../output/failure';
import { paint } from '../output/style';
import { renderTable } from '../output/table';
import { standing } from '../output/task-text';
import type { Register, Session } from '../session';
import { offerOwnCredential } from './launch-turn';

export interface AttemptOptions {
  agents?: Entrant[];
}

export const compareCommand: Register = (program, action) => {
  program
    .command('compare')
    .description('compare the attempts of a task that was started with --agents')
    .argument('<task>', 'any of the attempts')
    .action(action(compare));
};

export function withAgentsOption(command: Command): Command {
  return command.addOption(
    new Option(
      '--agents <profiles>',
      'run one attempt with each, as in a,b:MODEL,b; accepting one closes the others',
    )
      .argParser(entrantsIn)
      .conflicts(['agent', 'model']),
  );
}

/** Call it before anything is created or changed. */
export async function requireAgents(session: Session, agents: Entrant[]): Promise<void> {
  for (let stored = 0; ; stored += 1) {
    const { refusal } = await session.call('lazy/attempts/check', { agents });
    if (refusal === null) return;
    if (stored === agents.length) throw Refusal.from(refusal);
    await offerOwnCredential(session, Refusal.from(refusal));
  }
}

export async function launchAttempts(
  session: Session,
  params: Input<'lazy/attempts/start'>,
): Promise<void> {
  session.onInterrupt(`The attempts go on starting. To see them: lazy compare ${params.task}`);
  const { attempts } = await session.call('lazy/attempts/start', params);
  const failures = attempts.flatMap(({ task: { code }, refusal }) => {
    if (refusal === null) return [];
    const next = `${refusal.remedy.next} Then "lazy start ${code}" tries it again.`;
    const message = `${code} did not launch. ${refusal.message}`;
    return { ...refusal, message, remedy: { ...refusal.remedy, next } };
  });
  const [error] = failures;
  await session.print({ attempts, ...(error && { error }) }, async () => {
    const rows = attempts.map(({ task }) => [
      { text: task.code, colour: 'bold' as const },
      [task.agent, task.model].filter(Boolean).join(' · '),
      standing(task),
    ]);
    const next = paint('dim', `Next: lazy compare ${attempts[0]?.task.code ?? params.task}`);
    return `${await renderTable(['ATTEMPT', 'AGENT', 'STATUS'], rows)}\n${next}`;
  });
  if (!session.json) for (const failure of failures) reportFailure(Refusal.from(failure), 'text');
  if (error !== undefined) process.exitCode = 1;
}

async function compare(session: Session, task: string): Promise<void> {
  const comparison = await session.call('lazy/attempts/compare', { task });
  if (comparison.attempts.length === 0) {
    throw new Refusal('not_an_attempt', `${task} was not started with several agents.`, {
      next: 'To get attempts to compare, start a task from the backlog with --agents.',
      command: 'lazy start --help',
    });
  }
  await session.print(comparison, () => renderComparison(comparison.attempts));
}

function entrantsIn(list: string, earlier: Entrant[] | undefined): Entrant[] {
  if (earlier !== undefined) throw new InvalidArgumentError('Give it once, with commas.');
  const entrants = list.split(',').map((entry) => {
    // A model's name may have colons of its own.
    const [agent = '', ...rest] = entry.split(':').map((part) => part.trim());
    const model = rest.length === 0 ? undefined : rest.join(':');
    if (agent !== '' && model !== '') return { agent, model };
    throw new InvalidArgumentError('Each entry is PROFILE or PROFILE:MODEL.');
  });
  if (entrants.length >= 2 && entrants.length <= MOST_ATTEMPTS) return entrants;
  throw new InvalidArgumentError(
    `Name 2 to ${MOST_ATTEMPTS} profiles, with commas between. For one, use --agent.`,
  );
}
