import { renderLimits } from '../output/limits-text';
import { renderTokenStats, renderToolStats } from '../output/stats-text';
import type { Register, Session } from '../session';
import { addAuditVerbs } from './audit';
import { wholeNumber } from './numbers';
import { sinceOption } from './since-option';

const SUBTREE = 'include every task nested under it';

export const statsCommands: Register = (program, action) => {
  const stats = program.command('stats').description('see where tokens and time went');
  stats
    .command('tokens', { isDefault: true })
    .description("add up the tokens of the project's turns, or of one task's")
    .option('--task <task>', 'only this task, turn by turn')
    .option('--subtree', SUBTREE)
    .addOption(sinceOption())
    .option('--limit <rows>', 'the most rows in a table, up to 1000', wholeNumber, 20)
    .action(action(tokens));
  stats
    .command('tools')
    .description('show how often a task called each tool, and the size of what it returned')
    .argument('<task>')
    .option('--subtree', SUBTREE)
    .addOption(sinceOption())
    .action(action(tools));
  addAuditVerbs(stats, action);
  stats
    .command('limits')
    .description("show the slots and their queue, each account's usage windows, and the budgets")
    .option('--task <task>', "this task's budget, in place of those of the open tasks")
    .action(
      action(async (session, { task }: { task?: string }) => {
        const limits = await session.call('lazy/usage/limits', { task });
        await session.print(limits, () => renderLimits(limits));
      }),
    );
};

async function tokens(
  session: Session,
  options: { task?: string; subtree?: boolean; since?: string; limit: number },
): Promise<void> {
  const { task, subtree, since, limit } = options;
  const stats = await session.call('lazy/stats/tokens', { task, subtree, since, limit });
  const recent =
    task === undefined
      ? null
      : await session.call('lazy/stats/turns', { task, subtree, since, limit });
  const byTurn = recent?.items.toReversed() ?? null;
  await session.print({ ...stats, byTurn }, () => renderTokenStats(stats, byTurn));
}

async function tools(
  session: Session,
  task: string,
  { subtree, since }: { subtree?: boolean; since?: string },
): Promise<void> {
  const stats = await session.call('lazy/stats/tools', { task, subtree, since });
  await session.print(stats, () => renderToolStats(stats));
}
