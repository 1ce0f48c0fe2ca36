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
  await session.connect('adopt');
  const wantsSetup = options.setup && (session.yes || (await agreesToSetup(session)));
  const result = await session.call('lazy/config/init', {
    setup: wantsSetup ? 'proposed' : 'none',
  });
  const { credentials } = await session.call('lazy/auth/list', {});
  const next = [
    ...(credentials.some(({ name }) => name === 'anthropic') ? [] : ['lazy auth set anthropic']),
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
  const { exists, setup } = await session.call('lazy/config/detect', {});
  // One whose tools the image lacks is written as a comment, so there is nothing to agree to.
  if (exists || setup === null || setup.needsTools.length > 0) return true;
  const proposal = `run "${setup.command}" in each task's container before its first turn`;
  if (session.isInteractive) return confirm(`Shall lazy ${proposal}?`);
  throw new UsageError(`lazy proposes to ${proposal}, and has no terminal to ask in.`, {
    next: 'Agree with --yes, or decline with --no-setup.',
    command: 'lazy init --yes',
  });
}

function summary({
  path,
  defaultBranch,
  remote,
  engine,
  setup,
}: Result<'lazy/config/init'>): string {
  const lacking = setup?.needsTools.length
    ? ` (commented out: the image lacks ${setup.needsTools.join(', ')})`
    : '';
  const facts = {
    'Default branch': defaultBranch,
    Remote: remote ?? 'none',
    Engine: engine ?? 'none found',
    'Set-up': setup === null ? 'none' : setup.command + lacking,
  };
  const lines = Object.entries(facts).map(
    ([name, value]) => `  ${paint('dim', name.padEnd(15))} ${value}`,
  );
  return [`Wrote ${path}.`, ...lines].join('\n');
}
