import { detectedFacts, setupProposal } from '../../../shared/detection-text';
import type { Result } from '../../../shared/protocol/methods';
import { renderProblem } from '../output/failure';
import { paint } from '../output/style';
import { paragraphs } from '../output/task-text';
import { confirm } from '../questions';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

export const initCommand: Register = (program, action) => {
  program
    .command('init')
    .description('set lazy up in this repository by writing lazy.toml')
    .option('--no-setup', 'leave out the set-up command that the lock file suggests')
    .action(action(init));
};

async function init(session: Session, options: { setup: boolean }): Promise<void> {
  session.requireLocal('the project is set up there already', {
    next: 'To have a daemon of your own in this folder, log out first.',
    command: 'lazy logout',
  });
  await session.connect('adopt');
  const wantsSetup = options.setup && (session.yes || (await agreesToSetup(session)));
  const result = await session.call('lazy/config/init', {
    setup: wantsSetup ? 'proposed' : 'none',
  });
  const { credentials } = await session.call('lazy/auth/list', {});
  const next = [
    ...(credentials.some(({ name }) => name === 'anthropic') ? [] : ['lazy auth set anthropic']),
    ...(result.forge?.driver ? ['lazy doctor'] : []),
    'lazy start --goal "…"',
  ];
  await session.print(result, () =>
    result.written
      ? paragraphs(
          summary(result),
          ...result.problems.map(
            (problem) => `${paint('yellow', '!')} ${renderProblem(problem, paint)}`,
          ),
          paint('dim', `Next: ${next.join(', then ')}`),
        )
      : `${result.path} is there already, and was left as it is. Check it with "lazy doctor".`,
  );
}

async function agreesToSetup(session: Session): Promise<boolean> {
  const found = await session.call('lazy/config/detect', {});
  const proposal = setupProposal(found);
  if (found.exists || proposal === null) return true;
  if (session.isInteractive) return confirm(`Shall lazy ${proposal}?`);
  throw new UsageError(`lazy proposes to ${proposal}, and has no terminal to ask in.`, {
    next: 'Agree with --yes, or decline with --no-setup.',
    command: 'lazy init --yes',
  });
}

function summary(result: Result<'lazy/config/init'>): string {
  const lines = Object.entries(detectedFacts(result)).map(
    ([name, value]) => `  ${paint('dim', name.padEnd(15))} ${value}`,
  );
  return [`Wrote ${result.path}.`, ...lines].join('\n');
}
