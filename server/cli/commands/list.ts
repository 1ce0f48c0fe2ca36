import type { Params } from '../../../shared/protocol/methods';
import { taskTable } from '../output/task-text';
import type { Register, Session } from '../session';

type Filter = Params<'lazy/tasks/list'>['filter'];

const WHEN_EMPTY: Record<Filter, string> = {
  open: 'No open tasks. Add one with: lazy create --goal "…"',
  all: 'No tasks yet. Add one with: lazy create --goal "…"',
  active: 'No task is running.',
  blocked: 'No task is waiting for you.',
};

export const listCommands: Register = (program, action) => {
  program
    .command('list')
    .description('list the open tasks')
    .option('--all', 'include accepted and abandoned ones')
    .action(action((session, { all }: { all?: boolean }) => list(session, all ? 'all' : 'open')));
  program
    .command('active')
    .description('list the tasks that lazy is working on')
    .action(action((session) => list(session, 'active')));
  program
    .command('blocked')
    .description('list the tasks that are waiting for you')
    .action(action((session) => list(session, 'blocked')));
};

async function list(session: Session, filter: Filter): Promise<void> {
  const tasks = await (await session.connect()).all('lazy/tasks/list', { filter });
  await session.print(tasks, () => (tasks.length === 0 ? WHEN_EMPTY[filter] : taskTable(tasks)));
}
